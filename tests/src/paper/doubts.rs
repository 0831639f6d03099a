//! Rows and cells that could be read in two ways. Marks are worked by hand.

use super::{Paper, assert_has, column, printed, scores, text, type_rows, words};
use crate::exams::fixtures::{sheet, try_pack};
use crate::exams::parts::fixtures::form;
use crate::journal::fixtures::{Exam, admit};
use crate::support::Scratch;

const SUMS: &str = "item,type,question,key,marks\na,number,One?,1,\nb,number,Two?,2,\nwhy,written,Why?,,3\n";
const REFUSED: &str = "refused";

fn one_form(questions: &str) -> (Scratch, Paper) {
    let (scratch, mut papers) = printed(&form("quiz.csv", questions, ""), 1);
    (scratch, papers.remove(0))
}

/// Checks what each cell earns as the answer to a question of two marks.
#[track_caller]
fn assert_earns(kind: &str, question: &str, key: &str, cases: &[(&str, &str)]) {
    let (scratch, paper) =
        one_form(&format!("item,type,question,key,marks\na,{kind},{question},{key},2\nb,number,One?,1,1\n"));
    let row = |(id, (cell, _)): (usize, &(&str, _))| {
        [&id.to_string(), &paper.label, *cell, "1"].map(String::from).into()
    };
    type_rows(&scratch, &Vec::from_iter(cases.iter().enumerate().map(row)));
    let (rows, messages) = scores(&scratch, "score bank typed.csv");
    for (id, (cell, expected)) in cases.iter().enumerate() {
        let row = rows.iter().find(|row| row.text("id") == id.to_string());
        let earned = row.map(|row| (row.text("score").parse::<f32>().unwrap() - 1.0).to_string());
        assert_eq!(earned.as_deref().unwrap_or(REFUSED), *expected, "{cell} for {key}: {messages}");
    }
}

#[test]
fn a_right_answer_that_is_also_the_sign_for_none_needs_brackets() {
    assert_earns("text", "Sign?", "*", &[("*", REFUSED), ("[*]", "2"), ("-", "0"), ("", "0")]);
    for key in ["-", "−"] {
        assert_earns(
            "text",
            "Sign?",
            key,
            &[("-", REFUSED), ("[-]", "2"), ("［－］", "2"), ("*", "0"), ("", "0")],
        );
    }
    let gaps = [("-; +", REFUSED), ("[-]; +", "2"), ("; +", "1"), ("-", "0")];
    assert_earns("gaps", "3 ___ 2 = 1 and 3 ___ 2 = 5", "−; +", &gaps);
    assert_earns("text", "What is printed?", "5", &[("[5]", "0"), ("5", "2")]);
    assert_earns("text", "What is printed?", "[5]", &[("[5]", "2"), ("5", "0")]);
}

#[test]
fn only_a_date_with_the_numbers_of_the_key_is_in_doubt() {
    // Excel's day 16229 is 6 June 1944.
    let converted = ["6/6/1944", "1944-06-06", "06/06/44", "06-Jun-44", "16229"].map(|cell| (cell, REFUSED));
    let wrong = ["07/06/1944", "7/6/1944", "1945-06-06", "16230", "[6/6/44]"].map(|cell| (cell, "0"));
    assert_earns("text", "When?", "06/06/1944", &[&converted[..], &wrong, &[("06/06/1944", "2")]].concat());
    assert_earns("text", "When?", "08/05/1945", &[("05/08/1945", "0"), ("5/8/1945", REFUSED)]);
    assert_earns("text", "Ratio?", "3:15", &[("03:15", REFUSED), ("3:15:00 AM", REFUSED), ("3:16", "0")]);
}

#[test]
fn a_number_that_may_have_been_shortened_is_in_doubt() {
    let small = [
        ("1.23E-05", REFUSED),
        ("1,235E-05", REFUSED),
        ("0.000012346", REFUSED),
        ("1.234567E-05", "2"),
        ("[1.23E-05]", "0"),
        ("1.24E-05", "0"),
        ("0.0000123", "0"),
    ];
    assert_earns("number", "How small?", "0.00001234567", &small);
    assert_earns("text", "Which code?", "123456789012", &[("1.23457E+11", REFUSED), ("1.23458E+11", "0")]);
}

#[test]
fn a_row_with_no_answers_is_no_sitting() {
    let exam = Exam::sealing(&try_pack(None, Some(&sheet(4, 2)), "").unwrap().bytes);
    let (scratch, papers) = printed(&exam, 1);
    scratch.write("code", exam.desk().does(admit("1")).finishes(|number| number != 2));
    type_rows(&scratch, &[papers[0].row("1", &[]), papers[0].row("2", &["-"; 4]), papers[0].row("", &[])]);
    let (rows, messages) = scores(&scratch, "collect bank code typed.csv");
    assert_eq!([column(&rows, "id"), column(&rows, "counts")], [["1", "2"], ["yes", "yes"]]);
    assert_eq!([rows[0].text("score"), rows[1].text("flags")], ["3", "incomplete paper"]);
    assert_has(&messages, &["no answers typed, so not scored: `1`, `row 4`", "type - in its cells"]);

    let (scratch, paper) = one_form(SUMS);
    type_rows(&scratch, &[paper.row("away", &[]), paper.row("here", &["1", "2", "3"])]);
    scratch.succeeds("score bank typed.csv --slips slips.html");
    assert!(!words(&text(&scratch, "slips.html")).contains("away"));
}

#[test]
fn rows_are_compared_by_the_rosters_id_and_nobody_refused_is_absent() {
    let (scratch, paper) = one_form(SUMS);
    scratch.write("class.csv", "id\nA01\nA02\nA03\nA04\n");
    let rows = [("a01", "1"), ("A01", "1"), ("a02", "1"), ("A02", "9"), ("a03", "one")]
        .map(|(id, it)| paper.row(id, &[it, "2", "3"]));
    type_rows(&scratch, &rows);
    let (rows, messages) = scores(&scratch, "score bank typed.csv --roster class.csv");
    assert_eq!(
        [column(&rows, "id"), column(&rows, "flags"), column(&rows, "score")],
        [["A01", "A04"], ["paper", "absent"], ["5", ""]]
    );
    assert_has(
        &messages,
        &[
            "row 4: `A02` has other answers",
            "row 5: `A02` has other",
            "not scored: `A02`, `A03`",
            "absent (1)",
        ],
    );
}
