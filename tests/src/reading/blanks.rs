//! Empty cells in a file that declares no forms: not given where forms fit exactly, and otherwise a question.

use rand::RngExt;
use rand::seq::index::sample;
use thetabox::remedies::explain;
use thetabox::synthetic::generator;
use thetabox::tables::{Blank, ReadOptions, Reading, Responses};

use super::{assert_refused, blank, grid, model, read, read_with, rows, scratch_with, wide};
use crate::support::reference_data;

const FIVE_RIGHT: &str = "11111_______________________";

fn booklets() -> Vec<String> {
    [rows(25, |item| item < 18), rows(25, |item| item >= 10)].concat()
}

#[track_caller]
fn assert_forms(rows: &[String]) {
    let expected: Vec<_> = rows.iter().map(|row| row.replace('_', ".")).collect();
    assert_eq!(grid(&read(wide(rows)).unwrap()), expected);
    assert_eq!(grid(&read_with(wide(rows), &blank(Blank::Wrong)).unwrap()), expected);
}

#[test]
fn forms_that_fit_exactly_need_no_option() {
    assert_forms(&booklets());
    assert_forms(&[rows(20, |item| item % 2 == 0), rows(20, |item| item % 2 == 1)].concat());
    assert_forms(&[rows(40, |_| true), rows(30, |item| item >= 14)].concat());
    assert_forms(&(0..7).flat_map(|block| rows(20, |item| (item / 4 + block) % 7 < 2)).collect::<Vec<_>>());
}

#[test]
fn once_there_are_skips_an_exact_fit_needs_more_evidence() {
    let few = wide(&[rows(3, |item| item < 18), rows(3, |item| item >= 10)].concat());
    assert_eq!(read(&few).unwrap().count(), 6 * 18);
    assert_refused(read_with(&few, &blank(Blank::Wrong)), &["could also have skipped"]);
    let section =
        |complete| wide(&[rows(complete, |_| true), rows(21, |item| !(8..15).contains(&item))].concat());
    let scratch = scratch_with(&model(28));
    scratch.write("r.csv", section(9)).refuses("score m r.csv --blank wrong", &["could also have skipped"]);
    assert_eq!(read_with(section(200), &blank(Blank::Wrong)).unwrap().count(), 221 * 28);
}

#[test]
fn what_was_said_of_an_adaptive_exam_does_not_excuse_skips_on_paper() {
    let exams: Vec<_> = (0..28).flat_map(|row| rows(1, |item| (item + row) % 28 < 6)).collect();
    let mut model = model(28);
    model.reading = read_with(wide(&exams), &blank(Blank::NotGiven)).unwrap().reading().clone();
    let scratch = scratch_with(&model);
    assert_eq!(scratch.write("r.csv", wide(&exams)).table("score m r.csv")[0].text("answered"), "6");
    let paper = [rows(5, |_| true), vec![FIVE_RIGHT.into()]].concat();
    scratch.write("r.csv", wide(&paper)).refuses("score m r.csv", &["--blank wrong"]);
    let long = "id,item,resp\na,q1,1\na,q2,0\nb,q1,1\nb,q2,\n";
    scratch.write("r.csv", long).refuses("score m r.csv", &["--blank wrong"]);
}

#[test]
fn a_model_that_counts_skips_as_wrong_does_so_for_a_full_long_table_s_absent_rows() {
    let mut model = model(2);
    model.reading.blank = Some(Blank::Wrong);
    let scratch = scratch_with(&model);
    let scores = scratch.write("r.csv", "id,item,resp\na,q1,1\na,q2,0\nb,q1,1\n").table("score m r.csv");
    assert_eq!(scores[0].text("theta"), scores[1].text("theta"));
}

#[test]
fn an_empty_row_and_an_item_that_nobody_saw_need_none() {
    assert_forms(&[rows(2, |_| true), rows(1, |_| false)].concat());
    assert_eq!(read(wide(&rows(35, |item| item != 3))).unwrap().count(), 35 * 27);
}

#[test]
fn a_question_that_a_whole_class_skipped_is_not_left_out_of_its_scores() {
    let scratch = scratch_with(&model(28));
    scratch
        .write("class.csv", wide(&rows(35, |item| item != 3)))
        .refuses("score m class.csv", &["column q4", "--blank"]);
    assert_eq!(scratch.table("score m class.csv --blank wrong")[0].number("answered"), 28.0);
    let forms = [rows(25, |item| item < 18 && item != 3), rows(25, |item| item >= 10)].concat();
    scratch
        .write("forms.csv", wide(&forms))
        .refuses("score m forms.csv --blank wrong", &["nobody answered `q4`"]);
}

#[test]
fn an_adaptive_export_is_asked_about() {
    let mut generator = generator(1, 0);
    let exam = |_| {
        let length = generator.random_range(5..9);
        let given = sample(&mut generator, 28, length).into_vec();
        rows(1, |item| item == 13 || given.contains(&item))
    };
    let exams: Vec<_> = (0..200).flat_map(exam).collect();
    assert_refused(read(wide(&exams)), &["28 items", "200 rows with 5 to 9 answers", "--blank not-given"]);
    assert_refused(read_with(wide(&exams), &blank(Blank::Wrong)), &["adaptive", "--blank all-wrong"]);
    let expected: Vec<_> = exams.iter().map(|row| row.replace('_', ".")).collect();
    assert_eq!(grid(&read_with(wide(&exams), &blank(Blank::NotGiven)).unwrap()), expected);
}

#[test]
fn pupils_who_stop_are_no_form_however_many_stop_together() {
    for (complete, stopped) in [(100, 1), (100, 8), (100, 40), (50, 50), (5, 12), (0, 1), (0, 6)] {
        let table = wide(&[rows(complete, |_| true), vec![FIVE_RIGHT.to_owned(); stopped]].concat());
        assert_refused(
            read(&table),
            &[&format!("row {}, column q6", complete + 2), "--blank wrong", "--blank not-given"],
        );
        assert_eq!(
            grid(&read_with(&table, &blank(Blank::Wrong)).unwrap())[complete],
            FIVE_RIGHT.replace('_', "0")
        );
        assert_eq!(
            grid(&read_with(&table, &blank(Blank::NotGiven)).unwrap())[complete],
            FIVE_RIGHT.replace('_', ".")
        );
    }
    let hurried: Vec<_> =
        (0..40).flat_map(|row| rows(1, |item| item < 8 + row % 7 && item != row % 5)).collect();
    assert_refused(read(wide(&hurried)), &["--blank"]);
    let speeded: Vec<_> = (3..=28).flat_map(|reached| rows(30, |item| item < reached)).collect();
    assert_refused(read(wide(&speeded)), &["--blank"]);
    assert_eq!(read_with(wide(&speeded), &blank(Blank::Wrong)).unwrap().count(), 26 * 30 * 28);
}

#[test]
fn what_only_looks_like_forms_is_shown_and_asked_about() {
    let skipper = || vec!["1_.111111111111111__________".to_owned()];
    let crossed = wide(&[booklets(), skipper()].concat());
    let shorter = wide(&[rows(30, |_| true), rows(30, |item| item < 18)].concat());
    let inside = wide(&[rows(30, |_| true), rows(30, |item| item >= 14), rows(1, |item| item > 14)].concat());
    assert_refused(read(&crossed), &["25 rows with `q1` to `q18`", "25 rows with `q11` to `q28`", "--form"]);
    for table in [&crossed, &shorter, &inside] {
        assert_refused(read(table), &["--blank"]);
        assert_refused(
            read_with(table, &blank(Blank::Wrong)),
            &["several forms", "--form", "--blank all-wrong"],
        );
    }
    assert_eq!(
        grid(&read_with(&crossed, &blank(Blank::AllWrong)).unwrap())[50],
        "10.1111111111111110000000000"
    );
}

#[test]
fn a_dash_a_dot_and_minus_one_say_no_more_than_an_empty_cell() {
    for cell in ["-", ".", "-1", "-1.0", "−1", "—"] {
        let table = format!("id,q1,q2\na,1,{cell}\nb,NA,0\n");
        assert_refused(read(&table), &["row 2, column q2", "--blank"]);
        assert_eq!(grid(&read_with(&table, &blank(Blank::Wrong)).unwrap()), ["10", ".0"]);
        assert_eq!(grid(&read_with(&table, &blank(Blank::NotGiven)).unwrap()), ["1.", ".0"]);
        let reading = Reading { missing: vec![cell.into()], ..blank(Blank::Wrong).reading };
        assert_eq!(
            grid(&read_with(&table, &ReadOptions { reading, ..ReadOptions::default() }).unwrap())[0],
            "1."
        );
    }
}

#[test]
fn a_value_can_count_as_wrong_and_the_model_remembers_it() {
    let scratch = scratch_with(&model(4));
    scratch.write("keys.csv", "item,key\nq1,A\nq2,A\nq3,A\nq4,A\n");
    scratch.write("r.csv", "id,q1,q2,q3,q4\nhedger,AB,*,-0.25,A\nhonest,B,C,B,A\n");
    scratch.refuses("score m r.csv --items keys.csv", &["`AB`", "--wrong"]);
    scratch.refuses("score m r.csv --wrong AB --missing AB", &["both"]);
    let scores = scratch.table("score m r.csv --items keys.csv --wrong -0.25,ab,*");
    assert_eq!((scores[0].text("theta"), scores[0].text("answered")), (scores[1].text("theta"), "4"));

    let mut remembering = model(4);
    remembering.reading.wrong = ["AB", "*", "-0.25"].map(Into::into).into();
    remembering.save(&scratch.path("m")).unwrap();
    assert_eq!(scratch.table("score m r.csv --items keys.csv"), scores);
    assert_eq!(scratch.table("score m r.csv --items keys.csv --missing AB")[0].text("answered"), "3");
}

#[test]
fn an_empty_response_in_a_long_table_was_shown() {
    let table = "id,item,resp\na,q1,1\na,q2,\nb,q2,1\nb,q3,0\nc,q1,\n";
    assert_refused(read(table), &["row 3, column resp", "--blank"]);
    assert_eq!(grid(&read_with(table, &blank(Blank::Wrong)).unwrap()), ["10.", ".10", "..."]);
    assert_eq!(grid(&read_with(table, &blank(Blank::AllWrong)).unwrap()), ["100", "010", "..."]);
    let stopped = "id,item,resp\na,q1,1\na,q2,0\nb,q1,1\nb,q2,1\nc,q1,1\n";
    assert_eq!(grid(&read_with(stopped, &blank(Blank::Wrong)).unwrap()), ["10", "11", "10"]);
}

#[test]
fn a_stacked_wide_table_keeps_its_forms() {
    let mut table = "id,item,resp\n".to_owned();
    for (row, cells) in booklets().iter().enumerate() {
        table.extend(
            cells
                .chars()
                .zip(1..)
                .map(|(cell, item)| format!("s{},q{item},{cell}\n", row + 1).replace('_', "")),
        );
    }
    assert_eq!(read(&table), read(wide(&booklets())));
    let one_row_short = read_with(table.replace("s1,q28,\n", ""), &blank(Blank::Wrong));
    assert_eq!(one_row_short, read(wide(&booklets())));
}

#[test]
fn the_model_remembers_the_choice_and_the_forms() {
    let mut model = model(28);
    let scratch = scratch_with(&model);
    scratch.write("one.csv", wide(&[FIVE_RIGHT])).refuses("score m one.csv", &["--blank"]);
    scratch.write("class.csv", wide(&[FIVE_RIGHT; 30])).refuses("score m class.csv", &["--blank"]);
    assert_eq!(scratch.table("score m class.csv --blank wrong")[0].number("answered"), 28.0);
    model.reading = read_with(wide(&booklets()), &blank(Blank::Wrong)).unwrap().reading().clone();
    model.save(&scratch.path("m")).unwrap();
    let remembered = &scratch.table("score m one.csv")[0];
    assert!(remembered.number("answered") == 18.0 && remembered.number("theta") < -0.5);
    assert_eq!(scratch.table("score m one.csv --blank not-given")[0].number("answered"), 5.0);
    scratch
        .write("link.csv", wide(&rows(1, |item| item == 12)))
        .refuses("score m link.csv", &["several forms"]);
}

#[test]
fn real_booklets_need_no_option_and_real_skips_do() {
    let Some(folder) = reference_data("responses") else { return };
    let read = |name: &str| Responses::read(&[format!("{folder}/{name}")], &ReadOptions::default());
    assert_eq!(read("timss07.csv").unwrap().count(), 344 * 25 + 354 * 11);
    assert_refused(
        read("sat12_raw.csv").map_err(|error| explain(&error).unwrap()),
        &["row 3, column Item.4", "--blank"],
    );
}
