//! Declared forms, and that a skip never pays.

use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;
use thetabox::Progress;
use thetabox::score::score;
use thetabox::synthetic::{draw_score, generator, normal};
use thetabox::tables::{Blank, ReadOptions, Responses};
use thetabox_core::Method;

use super::{assert_refused, blank, grid, model, read, read_with, rows, scratch_with, wide};
use crate::support::Scratch;

/// A wide table with a further column.
fn labelled(heading: &str, rows: &[String], label: impl Fn(usize) -> String) -> String {
    let labels = [heading.to_owned()].into_iter().chain((0..).map(label));
    wide(rows).lines().zip(labels).map(|(line, label)| format!("{line},{label}\n")).collect()
}

/// Classes of `size` with these mean abilities on these of 40 items. A wrong answer is a skip at the rate `skipping`,
/// and the second table has it as 0.
fn classes(size: usize, classes: &[(f32, Range<usize>)], skipping: f64, seed: u64) -> [Vec<String>; 2] {
    let (truth, random) = (model(40), &mut generator(seed, 0));
    let row = |row: usize| {
        let (mean, form) = &classes[row / size];
        let theta = normal(random, *mean, 0.8);
        let mut cell = |item: usize| match draw_score(random, &truth.items[item].curve().unwrap(), theta) {
            _ if !form.contains(&item) => '_',
            0 if item > form.start && random.random_bool(skipping) => '?',
            score => char::from(b'0' + score),
        };
        (0..40).map(&mut cell).collect::<String>()
    };
    let rows: Vec<String> = (0..size * classes.len()).map(row).collect();
    ["_", "0"].map(|skip| rows.iter().map(|row| row.replace('?', skip)).collect())
}

fn expected(zeros: &[String]) -> Vec<String> {
    zeros.iter().map(|row| row.replace('_', ".")).collect()
}

#[test]
fn a_weak_class_s_blanks_are_wrong_when_the_user_says_so() {
    for seed in 0..60 {
        let (size, mean) = ([12, 30, 200][seed as usize % 3], -0.5 * (seed % 4) as f32);
        let [skips, zeros] = classes(size, &[(mean, 0..40), (mean * 0.5, 0..40)], 0.85, seed);
        let in_classes = labelled("group", &skips, |row| format!("class {}", row / 6));
        for table in [wide(&skips), in_classes] {
            assert_eq!(grid(&read_with(table, &blank(Blank::Wrong)).unwrap()), zeros, "seed {seed}");
        }
    }
}

#[test]
fn a_column_or_groups_declare_forms_with_skips_in_them() {
    let [skips, zeros] = classes(48, &[(-1.0, 0..16), (0.0, 12..28), (1.0, 24..40)], 0.6, 1);
    for (heading, size) in [("form", 48), ("Version", 48), ("booklet", 48), ("group", 48), ("group", 8)] {
        let table = labelled(heading, &skips, |row| format!("f{}", row / size));
        assert_refused(read(&table), &["--blank wrong"]);
        assert_eq!(grid(&read_with(&table, &blank(Blank::Wrong)).unwrap()), expected(&zeros), "{heading}");
    }
    let unusual = labelled("paper", &skips, |row| format!("paper {}", row / 48));
    let by_sex = labelled("group", &skips, |row| ["F", "M"][row % 2].into());
    for table in [&unusual, &by_sex] {
        assert_refused(read_with(table, &blank(Blank::Wrong)), &["--form"]);
    }
    let named = ReadOptions { form: Some("Paper".into()), ..blank(Blank::Wrong) };
    assert_eq!(grid(&read_with(&unusual, &named).unwrap()), expected(&zeros));
}

#[test]
fn stopping_where_a_shorter_form_ends_does_not_pay() {
    let [_, mut answers] = classes(100, &[(0.0, 0..28), (0.0, 0..40)], 0.0, 2);
    answers[100].replace_range(28.., &"_".repeat(12));
    let (scratch, form) = (Scratch::new(), |row: usize| ["short", "long"][row / 100].to_owned());
    scratch.write("bare.csv", wide(&answers)).refuses("train bare.csv --blank wrong -o m", &["--form"]);
    scratch
        .write("r.csv", labelled("form", &answers, form))
        .succeeds("train r.csv --blank wrong --no-priors -o m");
    let scores = scratch.table("score m r.csv");
    assert_eq!([scores[0].text("answered"), scores[100].text("answered")], ["28", "40"]);

    scratch.write("one.csv", labelled("form", &answers[100..=100], |_| "Long".into()));
    assert_eq!(scratch.table("score m one.csv")[0].text("theta"), scores[100].text("theta"));
    scratch
        .write("one.csv", wide(&answers[100..=100]))
        .refuses("score m one.csv", &["several forms", "--form"]);
}

#[test]
fn a_form_that_few_sat_does_not_lose_what_they_skipped() {
    let table = |second: Vec<String>| {
        let rows = [rows(10, |item| item < 18), second].concat();
        read_with(
            labelled("form", &rows, |row| ["A", "B"][usize::from(row >= 10)].into()),
            &blank(Blank::Wrong),
        )
    };
    assert_refused(table(rows(1, |item| item > 10)), &["row 12", "1 examinee of form `B`", "NA"]);
    assert_refused(table(rows(4, |item| item < 18 && item != 5)), &["4 examinees of form `B`"]);
}

#[test]
fn a_small_class_that_stops_early_has_no_shorter_form() {
    let answers = [rows(20, |_| true), rows(4, |item| item < 20)].concat();
    let options = ReadOptions { same_items: true, ..blank(Blank::Wrong) };
    let table = labelled("form", &answers, |row| ["6A", "6B"][row / 20].into());
    assert_refused(read_with(table, &options), &["4 examinees of form `6B`"]);
    let alone = labelled("form", &rows(30, |item| item < 20), |_| "short".into());
    scratch_with(&model(28))
        .write("r.csv", alone)
        .refuses("score m r.csv --blank wrong", &["nobody answered"]);
}

#[test]
fn a_column_with_one_value_declares_nothing() {
    let answers = [rows(30, |item| item < 18), rows(30, |item| item >= 10)].concat();
    let table = labelled("version", &answers, |_| "2026".into());
    assert_eq!(read_with(table, &blank(Blank::Wrong)).unwrap().count(), 60 * 18);
    let adaptive = "id,version,item,resp\na,2026,q1,1\nb,2026,q2,0\nc,2026,q3,1\n";
    assert_eq!(read_with(adaptive, &blank(Blank::Wrong)).unwrap().count(), 3);
}

#[test]
fn the_few_who_reach_a_common_question_are_on_their_own_form() {
    let answers =
        [rows(36, |item| item < 17), rows(4, |item| item < 18), rows(40, |item| item >= 10)].concat();
    let table = labelled("form", &answers, |row| ["A", "B"][row / 40].into());
    assert_eq!(read_with(table, &blank(Blank::Wrong)).unwrap().count(), 80 * 18);
}

#[test]
fn one_row_under_the_wrong_form_is_named() {
    let answers = [rows(30, |item| item < 18), rows(30, |item| item >= 10)].concat();
    let table =
        |last_of_a: usize| labelled("form", &answers, |row| ["A", "B"][usize::from(row > last_of_a)].into());
    assert_refused(read_with(table(30), &blank(Blank::Wrong)), &["row 32", "hardly anyone else"]);
    let mut model = model(28);
    model.reading = read_with(table(29), &blank(Blank::Wrong)).unwrap().reading().clone();
    scratch_with(&model).write("r.csv", table(30)).refuses("score m r.csv", &["row 32", "not on form `A`"]);
}

#[test]
fn a_column_of_forms_keeps_the_forms_that_the_model_found_without_one() {
    let trained = wide(&[rows(30, |item| item < 18), rows(30, |item| item >= 10)].concat());
    let mut model = model(28);
    model.reading = read_with(trained, &blank(Blank::Wrong)).unwrap().reading().clone();
    let answers = [rows(4, |item| item < 18), rows(4, |item| (10..26).contains(&item))].concat();
    let scratch = scratch_with(&model);
    scratch.write("r.csv", labelled("form", &answers, |row| ["A", "B"][row / 4].into()));
    assert_eq!(scratch.table("score m r.csv")[4].text("answered"), "18");
}

#[test]
fn a_map_declares_forms() {
    let scratch = Scratch::new();
    let places = |form: &str, items: Range<usize>| -> String {
        items.zip(1..).map(|(item, position)| format!("{form},{position},i{item}\n")).collect()
    };
    scratch.write("map.csv", format!("form,position,item\n{}{}", places("A", 0..2), places("B", 1..5)));
    let options = ReadOptions { map: Some(scratch.path("map.csv")), ..blank(Blank::Wrong) };
    let responses = read_with("id,version,Q1,Q2,Q3,Q4\nx,A,1,1,,\ny,B,1,1,,\n", &options).unwrap();
    assert_eq!(grid(&responses), ["11...", ".1100"]);
}

#[test]
fn versions_in_one_file_are_not_merged_by_position() {
    let [_, mut answers] = classes(100, &[(0.0, 0..40), (0.0, 0..40)], 0.0, 3);
    let table = |answers: &[String]| labelled("Key Version", answers, |row| ["A", "B"][row / 100].into());
    assert_refused(read(table(&answers)), &["`A`", "`B`", "--same-items", "--map"]);
    let mut each_lacks_one = answers.clone();
    each_lacks_one
        .iter_mut()
        .enumerate()
        .for_each(|(row, cells)| cells.replace_range(row / 100..=row / 100, "."));
    assert_refused(read(table(&each_lacks_one)), &["--same-items"]);
    let same =
        read_with(table(&answers), &ReadOptions { same_items: true, ..ReadOptions::default() }).unwrap();
    assert_eq!(grid(&same), answers);

    let mut remembering = model(40);
    let scratch = scratch_with(&remembering);
    scratch.write("r.csv", table(&answers)).refuses("score m r.csv", &["--same-items"]);
    remembering.reading = same.reading().clone();
    remembering.save(&scratch.path("m")).unwrap();
    scratch.succeeds("score m r.csv");

    answers[100..].iter_mut().for_each(|row| *row = row[..28].chars().rev().chain(['_'; 12]).collect());
    assert_refused(read(table(&answers)), &["--map"]);
}

/// A refusal raises no score either, so this also counts the files that were scored.
#[test]
fn turning_wrong_answers_into_skips_never_raises_a_score() {
    const CASES: u64 = 300;
    let designs = [&[(0, 40)][..], &[(0, 24), (16, 40)], &[(0, 28), (0, 40)], &[(0, 20), (10, 30), (20, 40)]];
    let (scratch, mut scored) = (Scratch::new(), 0);
    for seed in 0..CASES {
        let random = &mut generator(seed, 1);
        let (mean, size) = (random.random_range(-2.0..1.0), *[1, 2, 4, 12, 40].choose(random).unwrap());
        let forms: Vec<_> =
            designs.choose(random).unwrap().iter().map(|&(start, end)| (mean, start..end)).collect();
        let heading = *["form", "group", "class"].choose(random).unwrap();
        let spelling = *["", "-", ".", "-1", " ", "*"].choose(random).unwrap();
        let mut options = ReadOptions { same_items: true, ..ReadOptions::default() };
        options.reading.blank =
            *[None, Some(Blank::Wrong), Some(Blank::Wrong), Some(Blank::AllWrong)].choose(random).unwrap();
        options.reading.wrong = vec!["*".into()];
        let file = |rows: &[String]| {
            let table = labelled(heading, rows, |row| format!("f{}", row / size)).replace('?', spelling);
            [scratch.write("r.csv", table).path("r.csv")]
        };
        let [skips, zeros] = classes(size, &forms, *[0.02, 0.3, 0.9].choose(random).unwrap(), seed);
        let spell = |(cell, zero): (char, char)| if cell == zero { cell } else { '?' };
        let spelt = skips
            .iter()
            .zip(&zeros)
            .map(|(skips, zeros)| skips.chars().zip(zeros.chars()).map(spell).collect());

        let mut model = model(40);
        if let Some(trained) = Responses::read(&file(&zeros), &options).ok().filter(|_| random.random()) {
            model.reading = trained.reading().clone();
        }
        let scores = |rows: &[String]| {
            let responses = model.read_responses(&file(rows), &options).ok()?;
            let scores = score(&model, &responses, Method::Eap, Progress::Hidden).unwrap();
            Some(scores.iter().map(|score| score.estimate.unwrap().theta).collect::<Vec<_>>())
        };
        if let Some((before, after)) = scores(&zeros).zip(scores(&spelt.collect::<Vec<String>>())) {
            assert!(before.iter().zip(&after).all(|(before, after)| after <= before), "seed {seed}");
            scored += 1;
        }
    }
    assert!(2 * scored > CASES, "{scored}");
}
