//! Files past the limits are refused by name, within 1 GiB of memory.

use std::process::Command;

use rust_xlsxwriter::Workbook;

use super::{gzipped, model, ods, scratch_with, zipped};
use crate::support::BINARY;

#[track_caller]
fn assert_refused_within_a_gibibyte(contents: impl AsRef<[u8]>, phrase: &str) {
    let scratch = scratch_with(&model(2));
    let mut shell = Command::new("sh");
    shell
        .args(["-c", "ulimit -v 1048576; exec \"$0\" score m big"])
        .arg(&*BINARY)
        .env("RAYON_NUM_THREADS", "2");
    let output = shell.current_dir(scratch.write("big", contents).path("")).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(phrase), "{}: {message}", output.status);
}

#[test]
fn long_rows_names_and_headers() {
    assert_refused_within_a_gibibyte(format!("id,q1\na,\"{}", "1".repeat(9 << 20)), "bytes in this row");
    assert_refused_within_a_gibibyte(format!("id,q1\n{},1\n", "a".repeat(251)), "250 bytes");
    assert_refused_within_a_gibibyte(
        (0..140_000).map(|item| format!("q{item},")).collect::<String>(),
        "65,535 items",
    );
}

#[test]
fn long_cells_and_question_files() {
    let sheet = |text: String| {
        thetabox::tables::ItemSheet::parse("q.txt", text.as_bytes()).map_err(|error| error.to_string())
    };
    super::assert_refused(
        sheet(format!("item,question\nq1,{}", "?".repeat(200_000))),
        &["row 2", "131,072 bytes"],
    );
    super::assert_refused(
        sheet((0..70_000).map(|item| format!("{item}{{T}}\n\n")).collect()),
        &["65,535 items"],
    );
    for flood in ["::a::?{~", "$CATEGORY: a\n", "$CATEGORY: /", "A.\nB. b\n"] {
        let (start, unit) = flood.split_at(if flood.ends_with('\n') { 0 } else { flood.len() - 1 });
        super::assert_refused(sheet(format!("{start}{}", unit.repeat(200_000))), &["line ", "bytes"]);
    }
    super::assert_refused(sheet(format!("::a::{}", "?".repeat(33 << 20))), &["33,554,432 bytes"]);
}

#[test]
fn too_many_examinees() {
    let rows = [gzipped(b"q1,q2\n"), gzipped("1,0\n".repeat(1 << 20).as_bytes()).repeat(16)];
    assert_refused_within_a_gibibyte(rows.concat(), "16,000,000 examinees");
}

#[test]
fn gzip_bombs() {
    let bomb = |filler: &str| {
        [gzipped(b"id,q1\na,1\n"), gzipped(filler.repeat(1 << 20).as_bytes()).repeat(2000)].concat()
    };
    assert_refused_within_a_gibibyte(bomb("\n"), "256 MiB");
    assert_refused_within_a_gibibyte(bomb("1"), "bytes in this row");
}

#[test]
fn workbooks_that_describe_more_than_they_hold() {
    let cell = "<table:table-cell table:number-columns-repeated=\"16000\" office:value-type=\"float\" office:value=\"1\"/>";
    let row = format!("<table:table-row table:number-rows-repeated=\"1000000\">{cell}</table:table-row>");
    assert_refused_within_a_gibibyte(ods(&row), "5,000,000 cells");
    assert_refused_within_a_gibibyte(zipped(&[("xl/styles.xml", &"<xf/>".repeat(2 << 20))]), "256 MiB");

    let mut workbook = Workbook::new();
    let sheet =
        workbook.add_worksheet().write_row(0, 0, ["id", "q1"]).unwrap().write_row(1, 0, [1, 1]).unwrap();
    sheet.write(1_048_575, 0, 2).unwrap().write(1_048_575, 16_383, "stray").unwrap();
    assert_refused_within_a_gibibyte(workbook.save_to_buffer().unwrap(), "row 1048576, column XFD");
}
