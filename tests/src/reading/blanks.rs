//! Empty cells: not given where they follow a design, and otherwise a question for the user.

use rand::RngExt;
use rand::seq::index::sample;
use thetabox::synthetic::generator;
use thetabox::tables::{Blank, ReadOptions, Reading, Responses};

use super::{assert_refused, grid, model, read, read_with, scratch_with, wide};
use crate::support::reference_data;

const FIVE_RIGHT: &str = "11111_______________________";

fn blank(meaning: Blank) -> ReadOptions {
    ReadOptions { reading: Reading { blank: Some(meaning), ..Reading::default() }, ..ReadOptions::default() }
}

/// Rows of 28 cells, right where `is_given` and otherwise empty.
fn rows(count: usize, is_given: impl Fn(usize) -> bool) -> Vec<String> {
    vec![(0..28).map(|item| if is_given(item) { '1' } else { '_' }).collect(); count]
}

fn booklets() -> Vec<String> {
    [rows(25, |item| item < 18), rows(25, |item| item >= 10)].concat()
}

#[track_caller]
fn assert_design(rows: &[String]) {
    let expected: Vec<_> = rows.iter().map(|row| row.replace('_', ".")).collect();
    assert_eq!(grid(&read(wide(rows)).unwrap()), expected);
    assert_eq!(grid(&read_with(wide(rows), &blank(Blank::Wrong)).unwrap()), expected);
}

#[test]
fn forms_are_a_design() {
    assert_design(&booklets());
    assert_design(&[rows(4, |item| item % 2 == 0), rows(4, |item| item % 2 == 1)].concat());
    assert_design(&[rows(40, |_| true), rows(30, |item| item >= 14)].concat());
    assert_design(&(0..7).flat_map(|block| rows(5, |item| (item / 4 + block) % 7 < 2)).collect::<Vec<_>>());
}

#[test]
fn an_empty_row_and_an_item_that_nobody_saw_are_a_design() {
    assert_design(&[rows(2, |_| true), rows(1, |_| false)].concat());
    assert_eq!(read(wide(&rows(35, |item| item != 3))).unwrap().count(), 35 * 27);
}

#[test]
fn an_adaptive_export_is_a_design() {
    let mut generator = generator(1, 0);
    let exam = |_| {
        let length = generator.random_range(5..12);
        let given = sample(&mut generator, 28, length).into_vec();
        rows(1, |item| item == 13 || given.contains(&item))
    };
    assert_design(&(0..200).flat_map(exam).collect::<Vec<_>>());
}

#[test]
fn pupils_who_stop_are_no_design_however_many_stop_together() {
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
    assert_eq!(read_with(wide(&speeded), &blank(Blank::Wrong)).unwrap().forms(), 1);
}

#[test]
fn a_skip_inside_a_form_is_wrong_while_the_other_form_stays_not_given() {
    let table = wide(&[booklets(), vec!["1_.111111111111111__________".to_owned()]].concat());
    assert_refused(read(&table), &["row 52, column q2", "--blank"]);
    let responses = read_with(&table, &blank(Blank::Wrong)).unwrap();
    assert_eq!(grid(&responses)[50], "10.111111111111111..........");
    assert!(responses.summary().contains("1 empty cell counted as wrong"));
    assert_eq!(
        grid(&read_with(&table, &blank(Blank::AllWrong)).unwrap())[50],
        "10.1111111111111110000000000"
    );
}

#[test]
fn an_empty_response_in_a_long_table_was_shown() {
    let table = "id,item,resp\na,q1,1\na,q2,\nb,q2,1\nb,q3,0\nc,q1,\n";
    assert_refused(read(table), &["row 3, column resp", "--blank"]);
    assert_eq!(grid(&read_with(table, &blank(Blank::Wrong)).unwrap()), ["10.", ".10", "..."]);
}

#[test]
fn a_stacked_wide_table_keeps_its_design() {
    let mut table = "id,item,resp\n".to_owned();
    for (row, cells) in booklets().iter().enumerate() {
        table.extend(
            cells
                .chars()
                .zip(1..)
                .map(|(cell, item)| format!("s{},q{item},{cell}\n", row + 1).replace('_', "")),
        );
    }
    assert_eq!(read(table), read(wide(&booklets())));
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
}

#[test]
fn real_booklets_need_no_option_and_real_skips_do() {
    let Some(folder) = reference_data("responses") else { return };
    let read = |name: &str| Responses::read(&[format!("{folder}/{name}")], &ReadOptions::default());
    assert_eq!(read("timss07.csv").unwrap().count(), 344 * 25 + 354 * 11);
    assert_refused(
        read("sat12_raw.csv").map_err(|error| error.to_string()),
        &["row 3, column Item.4", "--blank"],
    );
}
