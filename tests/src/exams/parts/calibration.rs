//! From a fixed form with partial credit to an adaptive exam.

use rand::RngExt;
use thetabox::model::Model;
use thetabox::synthetic::{generator, normal};
use thetabox_core::ModelKind;

use super::fixtures::*;
use crate::exams::fixtures::fixed_length;
use crate::journal::fixtures::Exam;
use crate::support::Scratch;

const ITEMS: usize = 12;

/// Matches, gaps and several right options in turn. Each has three things to know, and is worth two marks.
fn table() -> String {
    let row = |item: usize| match item % 3 {
        0 => format!("q{item},match,{item} Pair.,1 -> x,2 -> y,3 -> z,-> w,,2\n"),
        1 => format!("q{item},gaps,{item} {{=x}} {{=y}} {{=z ~w}},,,,,,2\n"),
        _ => format!("q{item},multiple,{item} Which?,x,y,z,w,A B C,2\n"),
    };
    format!(
        "item,type,question,option_a,option_b,option_c,option_d,key,marks\n{}",
        String::from_iter((0..ITEMS).map(row))
    )
}

/// Sits the exam, knowing as many things of each item as `known` says. Returns the code, and those numbers.
fn sit_knowing(exam: &Exam, examinee: &str, mut known: impl FnMut(usize) -> usize) -> (String, Vec<u8>) {
    let (mut desk, mut counts) = (begun(exam, examinee, &[]), Vec::new());
    while desk.kiosk.is_asking() {
        let item: usize = desk.question().1.split(' ').next().unwrap().parse().unwrap();
        let count = known(item);
        let answers = match item % 3 {
            2 => ["w", "x", "x+y", "x+y+z"],
            _ => ["w;w;w", "x;w;w", "x;y;w", "x;y;z"],
        };
        answer(&mut desk, answers[count]);
        counts.push(count as u8);
    }
    (desk.code(1), counts)
}

/// A folder with the questions, the model of a trial in which later items are harder, and an adaptive `bank`.
fn calibrated() -> (Exam, Scratch) {
    let (trial, random) = (form("quiz.csv", &table(), ""), &mut generator(9, 0));
    let sitting = |number| {
        let theta = normal(random, 0.0, 1.0);
        let chance = |item: usize| 1.0 / (1.0 + (item as f32 / 4.0 - 1.4 - 1.2 * theta).exp());
        let known = |item| (0..3).filter(|_| random.random_bool(chance(item).into())).count();
        sit_knowing(&trial, &format!("s{number}"), known).0 + "\n"
    };
    let scratch = trial.scratch();
    scratch.write("trial", String::from_iter((0..300).map(sitting))).write("quiz.csv", table());
    scratch
        .write("exam.toml", fixed_length(5))
        .succeeds("collect bank trial --responses r.csv --choices c.csv");
    scratch.succeeds("train r.csv --model gpcm -o model");
    scratch.succeeds("pack model --items quiz.csv --exam exam.toml --unsealed --force -o bank");
    (unsealed(scratch.read("bank")), scratch)
}

#[test]
fn part_marks_train_a_gpcm_whose_exam_adapts_to_them() {
    let (exam, scratch) = calibrated();
    let model = Model::from_bytes(&scratch.read("model")).unwrap();
    assert_eq!((model.kind, exam.bank.items().len()), (ModelKind::Gpcm, ITEMS));
    assert!(exam.bank.items().all(|item| exam.bank.highest_score(item) == Some(3)));

    let [none, one, two, all] = [0, 1, 2, 3].map(|count| {
        let (code, counts) = sit_knowing(&exam, &format!("k{count}"), |_| count);
        let receipt = exam.receipt(&code);
        assert_eq!(Vec::from_iter(receipt.answers.iter().map(|it| it.score)), counts);
        let row = &scratch.write("result", &code).table("collect bank result --responses new.csv")[0];
        let scored = &scratch.table("score model new.csv")[0];
        for row in [row, scored] {
            assert!(
                (row.number("theta") - f64::from(receipt.outcome.estimate.theta)).abs() < 1e-3,
                "{row:?}"
            );
        }
        std::fs::remove_file(scratch.path("new.csv")).unwrap();
        let number = |item| exam.bank.name(item).unwrap()[1..].parse::<usize>().unwrap();
        (receipt.outcome.estimate.theta, receipt.answers.iter().map(|it| number(it.item)).sum::<usize>())
    });
    assert!([none.0, one.0, 0.0, two.0, all.0].is_sorted() && none.1 + 15 < all.1, "{none:?} {all:?}");

    scratch.succeeds("simulate bank");
    for table in ["r.csv", "c.csv"] {
        assert_eq!(
            scratch.succeeds(&format!("score model {table} --items quiz.csv")),
            scratch.succeeds("score model r.csv")
        );
    }
    scratch.succeeds("report model c.csv --items quiz.csv -o report.html");
}

#[test]
fn a_calibrated_key_may_only_come_to_accept_more() {
    let (_, scratch) = calibrated();
    scratch.write("exam.toml", fixed_length(ITEMS));
    scratch.succeeds("pack model --items quiz.csv --exam exam.toml --unsealed --force -o bank");
    let exam = unsealed(scratch.read("bank"));
    let theta = |options: &str| scratch.table(&format!("collect bank result {options}"))[0].number("theta");
    scratch.write("result", sit_knowing(&exam, "007", |item| if item == 1 { 2 } else { 1 }).0);
    let with_second_gap = theta("");

    scratch.write("result", sit_knowing(&exam, "007", |_| 1).0);
    assert!(theta("") < with_second_gap && theta("--items quiz.csv") == theta(""));
    scratch.write("wider.csv", table().replace("gaps,1 {=x} {=y}", "gaps,1 {=x} {=y =w}"));
    assert!((theta("--items wider.csv") - with_second_gap).abs() < 1e-3);
    scratch.write("other.csv", table().replacen("A B C", "A B", 1));
    scratch.refuses("collect bank result --items other.csv", &["q2", "calibrated"]);
}
