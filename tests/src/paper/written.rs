//! Written questions on paper, alone and beside results from tablets. Marks are worked by hand.

use thetabox::tables::Table;
use thetabox_core::Command;

use super::{Paper, assert_has, column, forms, print, printed, scores, text, type_rows, words};
use crate::exams::parts::fixtures::form;
use crate::journal::fixtures::admit;
use crate::support::Scratch;

const READING: &str = "item,type,passage,question,key,marks\nsea,passage,,The sea rose.,,\n\
    a,number,sea,One?,1,\nwhy,written,sea,Why?,,3\nb,number,,Two?,2,2\nhow,written,,How?,,5\nc,number,,Four?,4,4\n";

fn headings(scratch: &Scratch) -> Vec<String> {
    Table::read_header(&scratch.path("paper.csv")).unwrap()[2..7].into()
}

#[test]
fn every_file_numbers_a_free_form_as_its_author_did() {
    let scratch = form("reading.csv", READING, "").scratch();
    assert_eq!(print(&scratch, forms(1)).unwrap().forms[0].1, ["a", "why", "b", "how", "c"]);
    let page = words(&text(&scratch, "paper.html"));
    assert_has(&page, &["Questions 1–2 The sea rose. 1 One?", "2 Why? Write", "4 How?", "ID 1 2 3 4 5"]);
    assert_has(&words(&text(&scratch, "paper-key.html")), &["a 2 written 3 why 3 2 2 b 4 written 5 how 5 4"]);
    assert_eq!(headings(&scratch), ["1", "2 (mark)", "3", "4 (mark)", "5"]);

    let paper = Paper::all(&scratch).remove(0);
    let rows = [("1", ["1", "0.5", "9", "5", "4"]), ("2", ["1", "4", "x", "5", "4"])];
    type_rows(&scratch, &rows.map(|(id, cells)| paper.row(id, &cells)));
    let (rows, messages) = scores(&scratch, "score bank typed.csv --slips slips.html");
    assert_eq!([column(&rows, "score"), column(&rows, "written")], [["10.5"], ["5.5"]]);
    assert_has(&messages, &["question 2: `4` is not a mark from 0 to 3", "question 3: `x`"]);
    assert_has(&words(&text(&scratch, "slips.html")), &["Marks for written answers 5.5 / 8"]);
}

#[test]
fn a_forward_form_has_its_written_questions_last() {
    let scratch = form("reading.csv", READING, "navigation = 'forward'").scratch();
    assert_eq!(print(&scratch, forms(1)).unwrap().forms[0].1, ["a", "b", "c", "why", "how"]);
    assert_eq!(headings(&scratch), ["1", "2", "3", "4 (mark)", "5 (mark)"]);
}

#[test]
fn shuffled_forms_keep_a_written_question_by_its_passage_and_are_each_read_in_their_order() {
    let scratch = form("reading.csv", READING, "selection.shuffle_questions = true").scratch();
    let forms = print(&scratch, forms(26)).unwrap().forms;
    let (headings, mut rows) = (headings(&scratch), Vec::new());
    for (label, names) in &forms {
        let at = names.iter().position(|name| name == "why").unwrap();
        assert_eq!(names[at - 1], "a");
        assert_has(&headings[at], &["(mark in", &label[..1]]);
        let cells = [("a", "1"), ("why", "0.5"), ("b", "2"), ("how", "5"), ("c", "4")];
        let cells = names.iter().map(|name| cells.iter().find(|it| it.0 == name).unwrap().1);
        rows.push([&**label; 2].into_iter().chain(cells).map(String::from).collect());
    }
    type_rows(&scratch, &rows);
    assert_eq!(column(&scratch.table("score bank typed.csv"), "score"), ["12.5"; 26]);
}

/// `code` has a tablet's sitting with the one item right, and `typed.csv` the same from paper.
fn mixed(on_tablet: &str, on_paper: &str) -> Scratch {
    let questions =
        "item,type,question,option_a,option_b,key,marks\na,,Which?,right,no,A,\nwhy,written,Why?,,,,3\n";
    let exam = form("mixed.csv", questions, "navigation = 'forward'\ngrades.pass = 1");
    let (scratch, papers) = printed(&exam, 1);
    let mut desk = exam.desk();
    desk.does(admit("1"))
        .answers(true)
        .does(Command::Write { place: 0, text: on_tablet })
        .does(Command::HandIn);
    type_rows(scratch.write("code", desk.code(1)), &[papers[0].row("2", &["right", on_paper])]);
    scratch
}

#[test]
fn the_table_whose_marks_change_the_tablets_scores_is_named() {
    let (rows, messages) = scores(&mixed("", "2"), "collect bank code typed.csv");
    assert_eq!(column(&rows, "grade"), ["below pass"; 2]);
    assert_has(&messages, &["written marks in `typed.csv`", "earns 0", "without the paper"]);

    let scratch = mixed("Because", "2");
    let (rows, messages) = scores(&scratch, "collect bank code typed.csv --written rest.csv");
    assert_eq!(column(&rows, "score"), ["", "3"]);
    assert_has(&messages, &["written marks in `typed.csv`", "no score yet for 1 sitting", "--marks FILE"]);
    scratch.write("rest.csv", text(&scratch, "rest.csv").replace("Because,", "Because,3"));
    let (rows, messages) = scores(&scratch, "collect bank code typed.csv --marks rest.csv");
    assert_eq!(column(&rows, "score"), ["4", "3"]);
    assert!(!(messages + &scores(&scratch, "score bank typed.csv").1).contains("written marks in"));
}

#[test]
fn a_dash_is_no_mark_and_changes_nobodys_score() {
    let (rows, messages) = scores(&mixed("Because", "-"), "collect bank code typed.csv");
    assert_eq!([column(&rows, "score"), column(&rows, "grade")], [["1"; 2], ["pass"; 2]]);
    assert_has(&messages, &["leave out the 1 written answer,"]);

    let scratch = mixed("", "-");
    assert_has(
        &scores(&scratch, "collect bank code typed.csv --written m.csv").1,
        &["which nobody answered"],
    );
    assert_eq!(
        column(&scratch.table("collect bank code typed.csv --marks m.csv"), "grade"),
        ["below pass"; 2]
    );
}

#[test]
fn a_table_in_a_folder_is_scored_only_if_it_is_named_too() {
    let scratch = mixed("", "-");
    std::fs::create_dir(scratch.path("results")).unwrap();
    for name in ["code", "typed.csv"] {
        scratch.write(&format!("results/{name}"), scratch.read(name));
    }
    let (rows, messages) = scores(&scratch, "collect bank results");
    assert_eq!(column(&rows, "id"), ["1"]);
    assert_has(&messages, &["name it on the command line", "typed.csv"]);
    let (rows, messages) = scores(&scratch, "collect bank results ./results/typed.csv");
    assert_eq!(column(&rows, "id"), ["1", "2"]);
    assert!(!messages.contains("not scored") && !messages.contains("passed over"), "{messages}");
}
