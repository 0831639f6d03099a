//! The same table, as different programs and people save it.

use proptest::prelude::*;
use rust_xlsxwriter::{Format, Workbook, Worksheet};
use thetabox::tables::{ReadOptions, Table};

use super::{assert_refused, grid, gzipped, item_names, model, ods, read, read_with, scratch_with, wide};
use crate::support::seeded;

const CLEAN: &str = "id,q1,q2,q3\n007,1,0,1\n7,0,NA,1\nx9,1,1,0\n";

#[track_caller]
fn assert_clean(contents: impl AsRef<[u8]>) {
    let shown = String::from_utf8_lossy(contents.as_ref()).into_owned();
    let responses = read(contents).unwrap_or_else(|error| panic!("{shown}: {error}"));
    assert_eq!(grid(&responses), ["101", "0.1", "110"], "{shown}");
    assert_eq!(responses.ids().iter().collect::<Vec<_>>(), ["007", "7", "x9"], "{shown}");
}

#[test]
fn delimiters_line_ends_and_padding_change_nothing() {
    for (from, to) in [(",", ","), (",", "\t"), (",", ";"), (",", "|"), (",", " , "), (",", ",\u{3000}")] {
        for line_end in ["\n", "\r\n", "\r", ",,\n", "\n\n", "\n,,,\n"] {
            assert_clean(CLEAN.replace('\n', line_end).replace(from, to));
        }
    }
    assert_clean(CLEAN.trim_end());
    assert_clean(format!(",,{}", CLEAN.replace('\n', "\n,,")));
    assert_clean(format!("\"{}\"", CLEAN.trim_end().replace(',', "\", \"").replace('\n', "\"\n\"")));
}

#[test]
fn a_title_above_the_header_is_passed_over() {
    for title in ["Fractions\n", "Fractions, grade 6\n\n", "Fractions,,,\nDate:,3 May,,\n", "sep=,\n", "\n\n"]
    {
        assert_clean(format!("{title}{CLEAN}"));
    }
    assert_clean(format!("Fractions, grade 6\n{}", CLEAN.replace(',', ";")));
}

#[test]
fn responses_may_be_spelled_in_many_ways() {
    let spellings = [
        ("1.0", "0.0", "NaN"),
        ("1,0", "0,0", "#N/A"),
        ("TRUE", "false", "null"),
        ("○", "×", "n/a"),
        ("１", "０", "ＮＡ"),
    ];
    for (right, wrong, absent) in spellings {
        assert_clean(format!(
            "id;q1;q2;q3\n007;{right};{wrong};{right}\n7;{wrong};{absent};{right}\nx9;{right};{right};{wrong}\n"
        ));
    }
}

#[test]
fn ids_are_found_under_usual_names_and_others() {
    for heading in ["ID", "student", "Student ID", "受験番号", "ｉｄ", "", "name"] {
        assert_clean(CLEAN.replace("id", heading));
    }
    assert_clean(
        "\"\",\"id\",\"q1\",\"q2\",\"q3\"\n\"1\",\"007\",1,0,1\n\"2\",\"7\",0,NA,1\n\"3\",\"x9\",1,1,0\n",
    );
    assert_clean(CLEAN.replace("id,", ""));
    assert_clean(CLEAN.replace("007", "=\"007\""));
    let options = ReadOptions { id: Some("code".into()), ..ReadOptions::default() };
    assert_eq!(read_with("q1,Code,q2\n1,5,0\n", &options).unwrap().ids().get(0), "5");
    let unnamed = read("q1,q2\n1,0\n0,0\n").unwrap();
    assert_eq!((unnamed.ids().get(1), item_names(&unnamed)), ("2", vec!["q1", "q2"]));
}

#[test]
fn encodings_and_gzip_change_nothing() {
    assert_clean(format!("\u{feff}{CLEAN}"));
    let utf16 = || format!("\u{feff}{CLEAN}").encode_utf16().collect::<Vec<_>>().into_iter();
    assert_clean(utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_clean(utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    assert_clean(gzipped(CLEAN.as_bytes()));
    assert_clean(encoding_rs::SHIFT_JIS.encode(&CLEAN.replace("id", "受験番号")).0);
    let marks = CLEAN.replace(",1", ",○").replace(",0", ",×");
    assert_clean(encoding_rs::SHIFT_JIS.encode(&marks).0);
    // Every byte of these is valid in Shift_JIS too.
    for name in ["Müller", "Muñoz", "Søren"] {
        assert_eq!(
            read(encoding_rs::WINDOWS_1252.encode(&format!("id,q1\n{name},1\n")).0).unwrap().ids().get(0),
            name
        );
    }
    let western = read(encoding_rs::WINDOWS_1252.encode("id,q1\nJosé,1\nMüller,0\n").0).unwrap();
    assert_eq!(western.ids().iter().collect::<Vec<_>>(), ["José", "Müller"]);
}

#[test]
fn a_guessed_encoding_is_never_silent() {
    let scratch = scratch_with(&model(3));
    let notes = |bytes: &[u8], arguments: &str| {
        String::from_utf8(scratch.write("r.csv", bytes).run(arguments, b"").stderr).unwrap()
    };
    let names = CLEAN.replace("x9", "José");
    let western = encoding_rs::WINDOWS_1252.encode(&names).0;
    assert!(notes(&western, "score m r.csv").contains("r.csv is not UTF-8"));
    assert!(notes(&western, "report m r.csv --json").contains("as windows-1252 it has `José`"));
    let questions =
        encoding_rs::SHIFT_JIS.encode("item,question,option_a,option_b,key\nq1,素数はどれですか,4,5,B\n").0;
    assert!(notes(&questions, "questions r.csv").contains("as Shift_JIS it has `素数はどれですか`"));

    let utf16: Vec<u8> = format!("\u{feff}{names}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for unicode in [names.as_bytes(), &utf16] {
        assert!(!notes(unicode, "score m r.csv").contains("guessed"));
    }
}

#[test]
fn the_first_japanese_may_come_late_in_a_file() {
    let text = wide(&vec!["1010101010"; 30_000]) + "山田さくら,1,1,1,1,1,1,1,1,1,1\n";
    assert_eq!(read(encoding_rs::SHIFT_JIS.encode(&text).0).unwrap().ids().get(30_000), "山田さくら");
}

#[test]
fn a_long_table_in_any_order_matches_the_wide_one() {
    assert_clean(
        "ID,Item,Resp,rt\n007,q1,1,3.2\n7,q1,0,1\n007,q2,0,\nx9,Q2,1,4\nx9,q3,0,1\n7,q3,1,2\n007,q3,1,9\nx9,q1,1,2\n",
    );
}

#[test]
fn standard_input_is_a_dash() {
    let scratch = scratch_with(&model(3));
    let from_file = scratch.write("r.csv", CLEAN).succeeds("score m r.csv");
    assert_eq!(scratch.run("score m -", &gzipped(CLEAN.as_bytes())).stdout, from_file.as_bytes());
}

fn fill(sheet: &mut Worksheet) {
    sheet.write(0, 0, "Fractions").unwrap().write_row(2, 1, ["id", "q1", "q2", "q3"]).unwrap();
    sheet
        .write_with_format(3, 1, 7, &Format::new().set_num_format("000"))
        .unwrap()
        .write_row(3, 2, [1, 0, 1])
        .unwrap();
    sheet.write_row(4, 1, [7, 0, 0, 1]).unwrap().write(4, 3, "NA").unwrap();
    sheet.write(6, 1, "x9").unwrap().write_row(6, 2, [true, true, false]).unwrap();
}

#[test]
fn a_workbook_is_read_from_the_sheet_with_the_table() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Read me first").unwrap();
    fill(workbook.add_worksheet().set_name("May").unwrap());
    assert_clean(workbook.save_to_buffer().unwrap());

    let june = workbook.add_worksheet().set_name("June").unwrap();
    fill(june);
    june.write(6, 3, 2).unwrap();
    let bytes = workbook.save_to_buffer().unwrap();
    let sheet =
        |name: &str| read_with(&bytes, &ReadOptions { sheet: Some(name.into()), ..ReadOptions::default() });
    assert_refused(read(&bytes), &["`May`, `June`", "--sheet"]);
    assert_eq!(sheet("may"), read(CLEAN));
    assert_refused(sheet("3"), &["row 7, column q2"]);
    assert_refused(sheet("July"), &["no sheet `July`", "`June`"]);
}

#[test]
fn an_opendocument_sheet_is_read() {
    let cell = |text: &str| match text {
        "0" | "1" => format!("<table:table-cell office:value-type=\"float\" office:value=\"{text}\"/>"),
        _ => format!(
            "<table:table-cell office:value-type=\"string\"><text:p>{text}</text:p></table:table-cell>"
        ),
    };
    // LibreOffice pads a sheet to its full size with repeated empty cells.
    let padding = "<table:table-cell table:number-columns-repeated=\"16000\"/>";
    let row = |line: &str| {
        format!(
            "<table:table-row>{}{padding}</table:table-row>",
            line.split(',').map(cell).collect::<String>()
        )
    };
    let rows: String = CLEAN.lines().map(row).collect();
    assert_clean(ods(&format!(
        "{rows}<table:table-row table:number-rows-repeated=\"1000000\">{padding}</table:table-row>"
    )));
}

#[test]
fn what_is_no_table_is_named() {
    assert_refused(read(""), &["class.csv", "empty"]);
    assert_refused(read("id,q1,q2\n"), &["no examinees"]);
    assert_refused(read("1,0,1\n0,0,1\n"), &["add a header"]);
    assert_refused(read(b"%PDF\0\x01\x02"), &["not text"]);
    assert_refused(read(b"\xd0\xcf\x11\xe0\xa1\xb1"), &[".xlsx"]);
    assert_refused(read(b"PK\x03\x04 cut short"), &["damaged"]);
    assert_refused(read(&gzipped(CLEAN.as_bytes())[..30]), &["class.csv"]);
    assert_refused(read(CLEAN.replace("7,0", "\"7,0").replace("x9", "\"x9\"")), &["row 3", "never closed"]);
}

proptest! {
    #![proptest_config(seeded(200))]

    /// The csv crate's writer is the independent source.
    #[test]
    fn any_text_that_csv_writes_is_read_back(rows in prop::collection::vec(["[a語]([a\"\n,;\t ]{0,5}b)?"; 3], 1..6)) {
        for delimiter in *b",;\t" {
            let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
            writer.write_record(["one", "two", "three"]).unwrap();
            rows.iter().for_each(|row| writer.write_record(row).unwrap());
            let table = Table::parse("t.csv", &writer.into_inner().unwrap()).unwrap();
            let cells: Vec<_> = table.rows().map(|row| [0, 1, 2].map(|column| row.text(column).to_owned())).collect();
            prop_assert_eq!(&cells, &rows);
        }
    }

    #[test]
    fn damage_never_panics(edits in prop::collection::vec((0..64_usize, prop::sample::select(&b"\",;\n\r 019A-'\xff\0"[..])), 1..8)) {
        for sound in [CLEAN, "id,item,resp\na,q1,1\na,q2,\nb,q1,0\nb,q2,1\n"] {
            let mut bytes = sound.as_bytes().to_vec();
            edits.iter().for_each(|&(place, byte)| bytes[place % sound.len()] = byte);
            match read(&bytes) {
                Ok(responses) => prop_assert!(grid(&responses).concat().bytes().all(|cell| b"01.".contains(&cell))),
                Err(message) => prop_assert!(message.contains("class.csv"), "{message}"),
            }
        }
    }
}
