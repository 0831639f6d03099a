//! An exam office's year: forms in several files, last year's scale and grades, and an anchor that has leaked.

use std::ops::Range;

use thetabox::model::{Model, Parameters};

use super::{assert_near, bank, classes};
use crate::support::Scratch;

const THIS_YEAR: &str = "a.csv b.csv --map map.csv";

/// A wide table with ids from 0, headed by `heading(position, item)`.
fn sat(truth: &Model, mean: f32, items: Range<usize>, heading: fn(usize, usize) -> String) -> String {
    let header: String =
        items.clone().enumerate().map(|(at, item)| format!(",{}", heading(at + 1, item))).collect();
    let responses = classes(truth, 600, &[(mean, items.clone())], items.start as u64);
    let rows = responses.rows().enumerate().map(|(id, row)| {
        format!("\n{id}") + &row.iter().map(|(_, score)| format!(",{score}")).collect::<String>()
    });
    format!("id{header}{}\n", rows.collect::<String>())
}

/// Last year had m10 to m29. Forms `a` and `b` have 11 of those each, share two, and m12 has leaked.
fn office() -> Scratch {
    let (mut truth, scratch) = (bank(40, 3, |_| 0.0), Scratch::new());
    truth.items[12].parameters = Some(Parameters::two_pl(1.5, 1.0));
    scratch.write("old.csv", sat(&truth, 0.0, 10..30, |_, item| format!("m{item}")));
    truth.items[12].parameters = Some(Parameters::two_pl(1.5, -1.5));
    let mut map = "form,position,item\n".to_owned();
    for (form, items) in [("a", 0..21), ("b", 19..40)] {
        map.extend(items.clone().zip(1..).map(|(item, at)| format!("{form},{at},m{item}\n")));
        scratch.write(&format!("{form}.csv"), sat(&truth, 0.5, items, |at, _| format!("Q{at}")));
    }
    scratch.write("map.csv", map).succeeds("train old.csv -o old");
    scratch
}

fn flags_of_the_leak(scratch: &Scratch, model: &str) -> String {
    let items = scratch.table(&format!("items {model}"));
    items.iter().find(|row| row.text("item") == "m12").unwrap().text("flags").to_owned()
}

#[test]
fn a_leak_is_described_in_its_own_year_and_anchors_count_as_links() {
    let scratch = office();
    let output = scratch.run(&format!("train {THIS_YEAR} --anchors old -o new"), b"");
    let said = String::from_utf8(output.stderr).unwrap();
    let leak = said.lines().find(|line| line.starts_with("Item m12")).unwrap();
    assert!(leak.contains("examinees now get") && leak.contains("--withdraw"), "{said}");
    assert!(said.contains("a and the earlier model: 10 common items") && !said.contains("weak"), "{said}");
    for form in ["a", "b"] {
        let next = scratch.json(&format!("train {form}.csv --map map.csv --anchors new -o next"));
        assert_eq!(next["drifted"], serde_json::json!([]));
    }
}

#[test]
fn a_withdrawn_item_stays_out_of_later_models() {
    const OUT: &str = "kept out of exams: it was withdrawn";
    let scratch = office();
    scratch.refuses(&format!("train {THIS_YEAR} --withdraw m99 -o new"), &["no item `m99`"]);
    scratch.succeeds(&format!("train {THIS_YEAR} --anchors old --withdraw m12 -o new"));
    assert_eq!(scratch.table("score new a.csv --map map.csv")[0].number("answered"), 20.0);
    scratch.succeeds("items new -o table.csv");
    scratch.succeeds("import table.csv -o imported");
    scratch.succeeds(&format!("train {THIS_YEAR} --anchors imported -o next"));
    scratch.succeeds("link old new -o linked");
    scratch.succeeds("train b.csv --map map.csv --anchors old --withdraw m12 -o unseen");
    for model in ["new", "imported", "next", "linked", "unseen"] {
        assert_eq!(flags_of_the_leak(&scratch, model), OUT, "{model}");
    }
}

#[test]
fn words_in_the_flags_withdraw_an_item_or_are_refused() {
    let scratch = Scratch::new();
    for row in ["2,0,Kept out of exams (leaked)", "2,0,leaked so kept out of exams", ",,kept out of exams"] {
        scratch.write("t.csv", format!("item,a,b,flags\nm1,2,0,\nm12,{row}\n")).succeeds("import t.csv -o m");
        assert!(flags_of_the_leak(&scratch, "m").ends_with("withdrawn"), "{row}");
    }
    scratch.write("t.csv", "item,a,b,flags\nm1,2,0,\nm12,2,0,leaked\n");
    scratch.refuses("import t.csv -o m", &["row 3", "`leaked`", "kept out of exams"]);
}

#[test]
fn a_link_can_do_without_a_leaked_item() {
    let scratch = office();
    scratch.succeeds(&format!("train {THIS_YEAR} -o free"));
    let intercept =
        |options: &str| scratch.json(&format!("link free old -o linked{options}"))["intercept"].as_f64();
    let (pulled, sound) = (intercept("").unwrap(), intercept(" --ignore m12").unwrap());
    assert_near(sound, 0.5, 0.12, "the new cohort's mean");
    assert!(pulled > sound + 0.05, "{pulled} against {sound}");
    scratch.refuses("link free old -o linked --ignore m99", &["no item `m99`"]);
}

#[test]
fn paper_forms_get_scale_scores_and_grades_and_equal_ids_are_told_apart() {
    let scratch = office();
    scratch.write("exam.toml", "[scale]\nmean = 50\nsd = 10\n[grades]\npass = 45\nmerit = 60\n");
    scratch.succeeds(&format!("train {THIS_YEAR} --anchors old -o new"));
    let rows = scratch.table(&format!("score new {THIS_YEAR} --exam exam.toml"));
    assert_eq!([0, 600].map(|at| (rows[at].text("id"), rows[at].text("group"))), [("0", "a"), ("0", "b")]);
    for row in &rows {
        let score = row.number("score");
        assert_near(score, 50.0 + 10.0 * row.number("theta"), 0.001, "the scale score");
        assert_near(row.number("score_high") - score, 19.6 * row.number("se"), 0.002, "the interval");
        let grade = ["below pass", "pass", "merit"][usize::from(score >= 45.0) + usize::from(score >= 60.0)];
        assert_eq!(row.text("grade"), grade);
    }
    for options in [" --exam exam.toml", "", " --exam exam.toml"] {
        scratch.succeeds(&format!("score new {THIS_YEAR} -o scores.csv{options}"));
    }

    scratch.write("few.csv", "id,m10,m11\nfew,1,1\nabsent,NA,NA\n");
    let few = scratch.table("score old few.csv --exam exam.toml");
    assert!(few[0].number("score") > 50.0);
    assert_eq!([few[0].text("grade"), few[1].text("score")], ["", ""]);
    scratch.write("exam.toml", "[scoring]\nmethod = \"wle\"\n");
    assert_eq!(scratch.json("score old few.csv --exam exam.toml")["method"], "wle");
}

#[test]
fn a_file_of_named_items_joins_forms_that_need_a_map() {
    let scratch = office();
    scratch.refuses(&format!("train old.csv {THIS_YEAR} -o all"), &["no form `old`", "--item-names"]);
    let all = scratch.json(&format!("train old.csv {THIS_YEAR} --item-names -o all"));
    assert_eq!((all["examinees"].as_u64(), all["items"].as_u64()), (Some(1800), Some(40)));
}

#[test]
fn a_score_is_never_printed_as_a_cut_that_it_misses() {
    let scratch = Scratch::new();
    scratch.write("p.csv", "item,a,b\nq1,1.1,-1\nq2,0.7,0.2\nq3,1.6,1\n").succeeds("import p.csv -o m");
    let row = |id: u8| format!("{id},{},{},{}\n", id & 1, id >> 1 & 1, id >> 2);
    scratch.write("r.csv", format!("id,q1,q2,q3\n{}", (0..8).map(row).collect::<String>()));
    let scores = |cut: &str| {
        let rules = format!("scale = {{ mean = 50, sd = 10 }}\ngrades.pass = {cut}\nstop.min_items = 3");
        scratch.write("exam.toml", rules).table("score m r.csv --exam exam.toml")
    };
    for cut in scores("50") {
        for row in scores(cut.text("score")) {
            assert_eq!(row.text("grade") == "pass", row.number("score") >= cut.number("score"), "{row:?}");
        }
    }
}
