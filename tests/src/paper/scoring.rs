//! Typed answers, as people and spreadsheets give them. Marks are worked by hand.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use thetabox::tables::Table;
use thetabox_core::Command;

use super::{Paper, assert_has, column, printed, scores, text, type_rows, words};
use crate::exams::fixtures::{sheet, try_pack, typical};
use crate::exams::parts::fixtures::{PARTLY_RIGHT, QUIZ, RIGHT, WRONG, form, quiz};
use crate::journal::fixtures::{Exam, admit};
use crate::support::{Scratch, repository};

const TYPED: &str = "item,type,question,key,marks\nhalf,text,A half?,1/2,\nbond,text,Which agent?,007,\n\
    third,number,A third?,1/3,\nsign,text,Which sign?,-,\nwhy,written,Why?,,3\n";

#[test]
fn every_type_earns_on_every_form_what_it_does_on_a_tablet() {
    let (scratch, papers) = printed(&quiz("grades.pass = 7"), 4);
    let rows = |paper: &Paper| {
        [(1, RIGHT), (2, PARTLY_RIGHT), (3, WRONG)]
            .map(|(id, it)| paper.row(&format!("{}/{id}", paper.label), &it))
    };
    type_rows(&scratch, &Vec::from_iter(papers.iter().flat_map(rows)));
    let rows = scratch.table("score bank typed.csv");
    assert_eq!(column(&rows, "score"), ["12.5", "6.5", "0"].repeat(4));
    assert_eq!(column(&rows, "grade"), ["pass", "below pass", "below pass"].repeat(4));
}

#[test]
fn letters_are_read_however_they_are_typed() {
    let (scratch, papers) = printed(&quiz(""), 1);
    let wide = |letter: char| char::from_u32(letter as u32 + 0xfee0).unwrap();
    let spellings: [&dyn Fn(&str) -> String; 5] = [
        &str::to_lowercase,
        &|cell| cell.chars().map(wide).collect(),
        &|cell| cell.replace(';', "\n"),
        &|cell| format!(" {} ", cell.replace(';', " ; ")),
        &|cell| if cell.contains("100") { cell.into() } else { cell.replace(';', "") },
    ];
    let row = |(id, spelling): (usize, &dyn Fn(&str) -> String)| {
        papers[0].row(&id.to_string(), &RIGHT).iter().map(|cell| spelling(cell)).collect()
    };
    type_rows(&scratch, &Vec::from_iter(spellings.into_iter().enumerate().map(row)));
    assert_eq!(column(&scratch.table("score bank typed.csv"), "score"), ["12.5"; 5]);
}

#[test]
fn blanks_and_repeats_earn_nothing_and_the_slip_counts_what_was_answered() {
    let (scratch, papers) = printed(&quiz("grades.pass = 2"), 1);
    let some = papers[0].row("some", &["*", "-;mammal;", "Mercury;Mercury;Earth;-", "", "-"]);
    type_rows(&scratch, &[some, papers[0].row("none", &["-"; 5]), vec!["away".into()]]);
    scratch.write("class.csv", "id,name\nSOME,Sam\nnone,\naway,\n");
    let rows = scratch.table("score bank typed.csv --roster class.csv --slips slips.html");
    assert_eq!(column(&rows, "flags"), ["paper", "incomplete paper", "absent"]);
    assert_has(
        &words(&text(&scratch, "slips.html")),
        &["Sam · SOME Score 2 / 12.5 Grade pass Questions answered 2 / 5"],
    );
}

#[test]
fn a_cell_that_could_mean_two_things_refuses_its_row_alone() {
    let (scratch, papers) = printed(&quiz(""), 1);
    let unclear = papers[0].row("1", &["AE", "AB", "", "A;1,500;ice", "AB"]);
    type_rows(&scratch, &[unclear, papers[0].row("2", &RIGHT), papers[0].row("", &RIGHT)]);
    let faults = [
        "typed.csv, row 2: question 1: `AE` is not among the letters A to D",
        "question 2: `AB` has 2 answers for 3 parts",
        "question 4: `1,500` cannot be read as a number",
        "question 5: `AB` has more than 1 letter",
        "row 4: the id is empty",
    ];
    scratch.refuses("score bank typed.csv", &faults);
    assert_eq!(column(&scores(&scratch, "score bank typed.csv").0, "id"), ["2"]);

    type_rows(&scratch, &[papers[0].row("1", &RIGHT), papers[0].row("1", &WRONG)]);
    scratch
        .refuses("score bank typed.csv", &["row 2: `1` has other answers", "row 3: `1` has other answers"]);
    scratch.write("typed.csv", text(&scratch, "typed.csv").replace(",5,", ",6,"));
    scratch.refuses(
        "score bank typed.csv",
        &["question 5: the table has no column", "6: this form has no such"],
    );
}

#[test]
fn what_a_spreadsheet_has_changed_is_named() {
    let (scratch, papers) = printed(&form("typed.csv", TYPED, ""), 1);
    let (mut workbook, day) = (Workbook::new(), ExcelDateTime::from_ymd(2027, 1, 2).unwrap());
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, Table::read_header(&scratch.path("paper.csv")).unwrap()).unwrap();
    sheet.write_row(1, 0, papers[0].row("007", &["1/2", "007", "2/6", "[-]"])).unwrap();
    sheet.write_row(2, 0, papers[0].row("8", &["2/4", "8", "0.3", "+"])).unwrap();
    sheet
        .write_row(3, 0, papers[0].row("9", &[]))
        .unwrap()
        .write(3, 3, 7)
        .unwrap()
        .write(3, 4, 46_390)
        .unwrap();
    sheet.write_datetime_with_format(3, 2, day, &Format::new().set_num_format("d-mmm")).unwrap();
    workbook.save(scratch.path("typed.xlsx")).unwrap();
    let (rows, messages) = scores(&scratch, "score bank typed.xlsx");
    assert_eq!([column(&rows, "id"), column(&rows, "score")], [["007", "8"], ["4", "0"]]);
    assert_has(
        &messages,
        &["`2027-01-02` may be what a spreadsheet", "`7` may be", "`46390` may be", "`2/4` (1)"],
    );

    let dates = ["2-Jan", "01-Feb", "02.Jan", "1月2日", "1/2/2027", "2027/1/2", "Jan-02", "#NAME?"];
    type_rows(&scratch, &dates.map(|date| papers[0].row(date, &[date])));
    assert_eq!(
        scores(&scratch, "score bank typed.csv").1.matches("what a spreadsheet made").count(),
        dates.len()
    );
}

#[test]
fn written_marks_are_added_and_an_empty_one_is_still_to_mark() {
    let (scratch, papers) = printed(&form("typed.csv", TYPED, "grades.pass = 2"), 1);
    let row = |id, mark| papers[0].row(id, &["1/2", "", "", "", mark]);
    type_rows(&scratch, &[row("1", "2,5"), row("2", "-"), row("3", ""), row("4", "4")]);
    let (rows, messages) = scores(&scratch, "score bank typed.csv --written rest.csv");
    assert_eq!(
        [column(&rows, "score"), column(&rows, "grade")],
        [["3.5", "1", ""], ["pass", "below pass", ""]]
    );
    assert_has(&messages, &["`4` is not a mark from 0 to 3", "no mark yet (1): `3`"]);
    scratch.write("marked.csv", text(&scratch, "rest.csv").replace("(on paper),", "(on paper),3"));
    assert_eq!(scores(&scratch, "score bank typed.csv --marks marked.csv").0[2].text("score"), "4");
}

#[test]
fn keys_can_be_corrected_and_items_dropped() {
    let (scratch, papers) = printed(&quiz(""), 1);
    type_rows(&scratch, &[papers[0].row("1", &PARTLY_RIGHT)]);
    scratch.write("corrected.csv", QUIZ.replace(",A,0.5", ",B,0.5"));
    assert_eq!(scratch.table("score bank typed.csv --items corrected.csv")[0].text("score"), "7");
    assert_eq!(scratch.table("score bank typed.csv --drop planets")[0].text("score"), "4.5");
}

#[test]
fn drawn_forms_are_each_out_of_their_own_marks_and_share_one_note() {
    let questions = |last_key: u8| {
        let rows = (1..=6).map(|it| format!("q{it},number,Type {it},{it},x,1\n"));
        format!(
            "item,type,question,key,topic,marks\n{}z,number,Type 7,{last_key},y,2\n",
            String::from_iter(rows)
        )
    };
    let scratch = form("drawn.csv", &questions(70), "draw.x = 3\ngrades.pass = 5").scratch();
    let forms = super::print(&scratch, super::forms(8)).unwrap().forms;
    let row = |(label, names): &(String, Vec<String>)| {
        let answers = names.iter().map(|name| name.strip_prefix('q').unwrap_or("7").to_owned());
        [label.clone(), label.clone()].into_iter().chain(answers).collect()
    };
    type_rows(&scratch, &Vec::from_iter(forms.iter().map(row)));
    scratch.write("corrected.csv", questions(7));
    let (rows, messages) = scores(&scratch, "score bank typed.csv --items corrected.csv --drop q1");
    let expected = forms.iter().map(|(_, names)| if names.contains(&"q1".into()) { "4" } else { "5" });
    assert_eq!(column(&rows, "score"), Vec::from_iter(expected));
    assert_eq!(column(&rows, "grade"), ["pass"; 8]);
    assert_has(&messages, &["corrected key (1): `z`"]);
}

#[test]
fn paper_and_a_tablet_give_the_same_slip_and_one_table() {
    let exam = Exam::sealing(&try_pack(None, Some(&sheet(4, 2)), "grades.pass = 3").unwrap().bytes);
    let (scratch, papers) = printed(&exam, 1);
    scratch.write("code", exam.desk().does(admit("1")).finishes(|number| number != 2));
    let slip = |command: &str, page: &str| {
        scratch.succeeds(&format!("{command} --slips {page}"));
        words(&text(&scratch, page)).split_once("Sitting").unwrap().0.to_owned()
    };
    type_rows(&scratch, &[papers[0].row("1", &["right", "worse", "right", "right"])]);
    assert_eq!(slip("score bank typed.csv", "p.html"), slip("collect bank code", "t.html"));
    type_rows(&scratch, &[papers[0].row("1", &["right"; 4])]);
    assert_has(&slip("score bank typed.csv", "p.html"), &["4 / 4"]);

    scratch.write("failed", exam.desk().does(admit("1")).answers(true).does(Command::End).code(1));
    let rows = scratch.table("collect bank failed typed.csv");
    assert_eq!([column(&rows, "score"), column(&rows, "counts")], [["4", "1"], ["yes", "no"]]);
}

#[test]
fn no_sheet_is_scored_by_another_form_bank_or_model() {
    let exam = Exam::new(40, "exposure.max_rate = 1\nstop.max_items = 12");
    let (scratch, papers) = printed(&exam, 2);
    let with_form = |label: &str| {
        let mut row = papers[0].row("1", &["right"; 12]);
        row[1] = label.into();
        type_rows(&scratch, &[row]);
    };
    for (label, fault) in
        [("A", "its three digits"), (&papers[0].label.replace('A', "B"), "there is no form")]
    {
        with_form(label);
        scratch.refuses("score bank typed.csv", &[fault]);
    }
    with_form(&papers[0].label);
    let (table, expected) = (text(&scratch, "typed.csv"), scratch.table("score bank typed.csv"));
    scratch.write("other", quiz("").bytes).refuses("score other typed.csv", &["from another bank"]);
    scratch.write("model", typical(40).to_bytes().unwrap());
    scratch.refuses("score model typed.csv", &["answers from paper"]);
    scratch.refuses("score model typed.csv --slips s.html", &["give the bank"]);
    scratch.refuses("score bank typed.csv --method wle", &["go with a model"]);
    let at = table.find("PAPER1-").unwrap() + 45;
    let changed = [&table[..at], if &table[at..=at] == "A" { "B" } else { "A" }, &table[at + 1..]].concat();
    scratch.write("changed.csv", changed).refuses("score bank changed.csv", &["code in it was changed"]);

    // A table from another printing, and one with no codes, both need the sheet's own key page.
    let row = table.lines().nth(1).unwrap();
    scratch.succeeds("print bank -o longer.html --length 13 --answers longer.csv");
    scratch.write("longer.csv", text(&scratch, "longer.csv") + row);
    scratch.write(
        "own.csv",
        format!("Student ID,Form,{}\n{row}", Vec::from_iter((1..=12).map(|it| format!("Q{it}"))).join(",")),
    );
    for table in ["longer.csv", "own.csv"] {
        scratch.refuses(&format!("score bank {table}"), &["key page too"]);
        assert_eq!(scratch.table(&format!("score bank {table} paper-key.html")), expected);
    }
}

/// Form A showed `y`, the right option, second, and form B first.
#[test]
fn a_table_from_the_first_release_that_printed_still_scores() {
    let table = "id,form,1,2 (mark),keep for A-138: PAPER1-V6B35MVV36T435QB-ACNHWB7RB4K4VJIB-AA,\
        keep for B-420: PAPER1-V6B35MVV36T435QB-AFCNVIOJWLPA4UYB-AA\n1,A-138,A\n2,A-138,B\n3,B-420,A\n4,B-420,B\n";
    let scratch = Scratch::new();
    scratch.write("bank", std::fs::read(repository().join("tests/samples/v1/sealed.bank")).unwrap());
    scratch.write("typed.csv", table).succeeds("collect bank typed.csv --responses marks.csv");
    let marks = text(&scratch, "marks.csv");
    assert_eq!(Vec::from_iter(marks.lines().skip(1)), ["1,0", "2,1", "3,1", "4,0"]);
}
