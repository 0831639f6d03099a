//! A workbook's question is asked as its author sees it, or is refused by name.

use rust_xlsxwriter::{Format, FormatScript, FormatUnderline, Image, Workbook, Worksheet};
use thetabox::tables::SheetItem;

use super::{number, parse, png};
use crate::reading::{assert_refused, ods};

const QUESTION: u16 = 1;
const OPTION: u16 = 2;
const KEY: u16 = 4;
const NOTE: u16 = 5;

/// A choice question in row 2 and a number question in row 3, on a workbook's second sheet, after an `edit`.
fn edited(edit: impl Fn(&mut Worksheet)) -> Result<Vec<SheetItem>, String> {
    let mut workbook = Workbook::new();
    let struck = Format::new().set_font_strikethrough();
    workbook
        .add_worksheet()
        .write_rich_string(1, 1, &[(&Format::new(), "Old "), (&struck, "draft")])
        .unwrap();
    let sheet = workbook.add_worksheet().set_name("Q & A").unwrap();
    sheet.write_row(0, 0, ["item", "question", "option_a", "option_b", "key", "notes"]).unwrap();
    sheet.write_blank(0, 7, &struck).unwrap();
    sheet.write_row(1, 0, ["pick", "Which?", "this", "that", "A"]).unwrap();
    sheet.write_row(2, 0, ["type", "How many?", "", "", "12.5"]).unwrap();
    edit(sheet);
    parse("items.xlsx", workbook.save_to_buffer().unwrap())
}

fn with_number(row: u32, column: u16, value: f64, code: &str) -> Result<Vec<SheetItem>, String> {
    edited(|sheet| {
        _ = sheet.write_with_format(row, column, value, &Format::new().set_num_format(code)).unwrap()
    })
}

fn with_run(column: u16, before: &str, format: &Format) -> Result<Vec<SheetItem>, String> {
    edited(|sheet| {
        _ = sheet.write_rich_string(1, column, &[(&Format::new(), before), (format, "3")]).unwrap()
    })
}

#[test]
fn a_number_reads_as_it_shows() {
    for (value, code, shown) in [
        (2.5, "0.0", "2.5"),
        (2.5, "0.0##", "2.5"),
        (2.49, "0.00", "2.49"),
        (-2.49, "#,##0.00", "-2.49"),
        (999.0, "#,##0_);[Red](#,##0)", "999"),
        (101.0, "0000", "0101"),
        (0.125, "0.0%", "12.5%"),
        (0.375, "?/8", "3/8"),
        (1.25, "# ?/?", "1 1/4"),
        (16565.0, "yyyy-mm-dd", "1945-05-08"),
        (2.5, "0.00", "2.50"),
        (1.0 / 3.0, "0.00", "0.33"),
        (2.5, "0", "3"),
        (1000.0, "#,##0", "1,000"),
        (-5.0, "0;(0)", "(5)"),
        (0.125, "0%", "13%"),
        (6.02e23, "0.00E+00", "6.02E+23"),
        (5.0, "0\" m\"", "5 m"),
        (5.0, "[$€-407]0", "€5"),
        (0.5, "?/8", "4/8"),
        (0.4375, "h:mm", "10:30"),
        (16565.0, "d-mmm", "8-May"),
    ] {
        assert_eq!(with_number(1, OPTION, value, code).unwrap()[0].options[0], shown);
    }
}

#[test]
fn a_key_is_the_number_that_it_shows() {
    for (value, code, key) in [
        (2.5, "0.00", "2.5"),
        (1500.0, "#,##0", "1500"),
        (6e23, "0.00E+00", "6e23"),
        (1.23456, "0.00", "1.23"),
    ] {
        assert_eq!(with_number(2, KEY, value, code).unwrap()[1].typed, number(key, key));
    }
}

#[test]
fn formatted_text_keeps_its_meaning() {
    let underline = Format::new().set_underline(FormatUnderline::Single);
    for (format, text) in [
        (&Format::new().set_font_script(FormatScript::Superscript), "10³"),
        (&Format::new().set_font_script(FormatScript::Subscript), "10₃"),
        (&underline, "10_3_"),
        (&Format::new().set_font_strikethrough(), "10~~3~~"),
    ] {
        assert_eq!(with_run(QUESTION, "10", format).unwrap()[0].question, text);
        assert!(with_run(NOTE, "10", format).is_ok());
    }
    let underlined =
        |column| edited(|sheet| _ = sheet.write_with_format(1, column, "A", &underline).unwrap()).unwrap();
    assert_eq!((&*underlined(OPTION)[0].options[0], underlined(KEY)[0].key), ("_A_", Some(0)));
    let bold = with_run(QUESTION, "Double the bold one: 2, ", &Format::new().set_bold()).unwrap();
    assert_eq!(bold[0].question, "Double the bold one: 2, _3_");
    assert_refused(with_run(KEY, "A", &Format::new().set_font_strikethrough()), &["struck"]);
}

#[test]
fn a_picture_belongs_to_its_cell_or_else_its_row() {
    let items = edited(|sheet| {
        for (row, column, side) in [(1, OPTION + 1, 8), (2, NOTE, 9)] {
            let file = [png(side), vec![0; 4], b"\0\0\0\0IEND\0\0\0\0".into()].concat();
            sheet.insert_image(row, column, &Image::new_from_buffer(&file).unwrap()).unwrap();
        }
    })
    .unwrap();
    let counts =
        |item: &SheetItem| item.contents().map(|content| content.media().count()).collect::<Vec<_>>();
    assert_eq!((counts(&items[0]), counts(&items[1])), (vec![0, 0, 1], vec![1]));
}

#[test]
fn an_ods_sheet_reads_as_it_shows() {
    let cell = |kind: &str, text: &str| {
        format!("<table:table-cell office:value-type={kind}><text:p>{text}</text:p></table:table-cell>")
    };
    let cells = |line: &str| line.split(',').map(|text| cell("'string'", text)).collect::<String>();
    let sheet = |kind: &str, text: &str| {
        let style = "<style:style style:name='T1'><style:text-properties style:text-position='super 58%'/></style:style>";
        let rows = [
            cells("item,question,option_a,option_b,key"),
            cells("q1,Half?") + &cell(kind, text) + &cells("5%,A"),
        ];
        let rows = rows.map(|cells| format!("<table:table-row>{cells}</table:table-row>")).concat();
        parse("items.ods", ods(&format!("{style}{rows}")))
    };
    assert_eq!(sheet("'float' office:value='0.5'", "0,5").unwrap()[0].options, ["0,5", "5%"]);
    for (kind, text, shown) in [
        ("'percentage' office:value='0.5'", "50%", "50%"),
        ("'float' office:value='0.5'", "0.50", "0.50"),
        ("'float' office:value='0.5'", "1/2", "1/2"),
        ("'string'", "2<text:span text:style-name='T1'>-1</text:span>", "2⁻¹"),
    ] {
        assert_eq!(sheet(kind, text).unwrap()[0].options[0], shown);
    }
}

#[test]
fn a_drawing_is_named_as_unused() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row_matrix(0, 0, [["item", "question", "key"], ["q", "Its area?", "12"]]).unwrap();
    sheet.insert_shape(1, 4, &rust_xlsxwriter::Shape::textbox()).unwrap();
    let scratch = crate::support::Scratch::new();
    let output = scratch.write("q.xlsx", workbook.save_to_buffer().unwrap()).run("questions q.xlsx", b"");
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stderr).contains("drawings are not used")
    );
}

#[test]
fn a_key_keeps_a_sign_that_its_format_hides() {
    assert_eq!(with_number(2, KEY, -0.2, "0.00;(0.00)").unwrap()[1].typed, number("-0.2", "-0.2"));
}

#[test]
fn only_a_japanese_era_is_refused_for_its_letters() {
    for (code, shown) in [("[Magenta]0.0", "5.0"), ("[$GEL]0", "GEL5"), ("GENERAL\" m\"", "5 m")] {
        assert_eq!(with_number(1, OPTION, 5.0, code).unwrap()[0].options[0], shown);
    }
    assert!(with_number(1, OPTION, 45000.0, "[$-411]GGGE/m/d").is_err());
}
