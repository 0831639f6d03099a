//! What the three tools do alike: headings, sheets, and outputs.

use thetabox_tests::support::{Scratch, records, repository};

const ESSAYS: &str = include_str!("../../host/writing/assets/demo/essays-ja.csv");
const COMMANDS: [&str; 4] = ["audit", "essay evaluate", "essay score essays.model", "typos check ja.typos"];

/// The demo's scored essays as answers to one question, under `header`.
fn rows(header: [&str; 4]) -> Vec<[String; 4]> {
    let essays = records(ESSAYS).into_iter().take(30);
    let rows = essays.map(|it| [it.text("id"), "q1", it.text("text"), it.text("content")].map(String::from));
    [header.map(String::from)].into_iter().chain(rows).collect()
}

fn csv(header: [&str; 4]) -> Vec<u8> {
    let mut table = csv::Writer::from_writer(Vec::new());
    rows(header).iter().for_each(|row| table.write_record(row).unwrap());
    table.into_inner().unwrap()
}

fn prepared() -> Scratch {
    let scratch = Scratch::writing().with_dictionary();
    scratch.write("ja.typos", std::fs::read(repository().join("tests/samples/v1/trigram.typos")).unwrap());
    scratch.write("a.csv", csv(["id", "question", "answer", "mark"]));
    scratch.succeeds("essay train a.csv -o essays.model");
    scratch
}

#[test]
fn every_tool_knows_the_same_headings_and_chooses_a_sheet() {
    let scratch = prepared();
    let mut book = rust_xlsxwriter::Workbook::new();
    for (name, count) in [("May", 5), ("June", 31)] {
        let rows = rows(["id", "question", "answer", "mark"]).into_iter().take(count);
        book.add_worksheet().set_name(name).unwrap().write_row_matrix(0, 0, rows).unwrap();
    }
    scratch.write("book.xlsx", book.save_to_buffer().unwrap());
    scratch.write("ja.csv", csv(["出席番号", "設問", "解答", "得点"]));
    scratch.write("en.csv", csv(["Student ID", "Question", "Text", "Score"]));
    for command in [COMMANDS[0], COMMANDS[2], "typos check ja.typos --csv"] {
        let expected = scratch.succeeds(&format!("{command} a.csv"));
        for input in ["ja.csv", "en.csv", "book.xlsx --sheet June"] {
            assert_eq!(scratch.succeeds(&format!("{command} {input}")), expected, "{command} {input}");
        }
        scratch.refuses(&format!("{command} book.xlsx"), &["--sheet"]);
    }
}

#[test]
fn every_tool_names_its_table_and_page_alike_and_checks_them_before_writing_either() {
    let scratch = prepared();
    for (at, command) in COMMANDS.into_iter().enumerate() {
        scratch.succeeds(&format!("{command} a.csv -o {at}.csv --html {at}.html"));
        scratch.succeeds(&format!("{command} a.csv -o alone.html"));
        assert!(scratch.read("alone.html") == scratch.read(&format!("{at}.html")), "{command}");
        for (outputs, phrase) in [
            ("--html new.xlsx", "ends in .html"),
            ("--html new.html -o missing/new.csv", "folder does not exist"),
            ("--html new.html -o new.xls", ".xlsx"),
            ("--html new.html -o other.html", "would hold a table"),
        ] {
            scratch.refuses(&format!("{command} a.csv {outputs}"), &[phrase]);
        }
        assert!(!scratch.path("new.html").exists());
    }
}

#[test]
fn a_header_alone_and_a_repeated_row_are_pointed_out() {
    let scratch = Scratch::writing();
    scratch.write("a.csv", "id,question,answer,mark\n");
    scratch.refuses("audit a.csv", &["no rows below its header"]);
    scratch.refuses("essay train a.csv -o model", &["no rows below its header"]);
    scratch.write("a.csv", "id,question,answer,mark\nann,q,a,1\nbo,q,b,0\nbo,r,b,0\nann,q,a,1\n");
    let notes = String::from_utf8(scratch.run("audit a.csv", b"").stderr).unwrap();
    assert!(notes.contains("second answer to one question, and both count: `ann`."), "{notes}");
}

#[test]
fn setup_keeps_a_sound_dictionary_and_needs_no_network_for_that() {
    let output = Scratch::writing().with_dictionary().run("setup", b"");
    assert!(output.status.success() && output.stderr.starts_with(b"The dictionary is already in"));
}
