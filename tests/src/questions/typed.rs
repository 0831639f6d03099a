//! Numeric and short-answer questions: in tables, in banks and in responses.

use thetabox::tables::{ItemSheet, ReadOptions, Responses};
use thetabox_core::{Bank, Reply};

use super::{fixed_form, gift, number, parse, text};
use crate::reading::{assert_refused, grid};
use crate::support::Scratch;

const SHEET: &str = "item,question,option_a,option_b,key,tolerance,type,match_case\n\
                     q1,Is ice hot?,True,False,B,,,\n\
                     q2,2 − 3?,,,-1,,,\n\
                     q3,Pi?,,,3.14,0.005,,\n\
                     q4,Capital of Japan?,,,Tokyo | 東京,,,\n\
                     q5,Carbon's symbol?,,,C,,text,yes\n";

fn read(responses: &str, typed_answers: bool) -> Result<Vec<String>, String> {
    let items = ItemSheet::parse("items.csv", SHEET.as_bytes()).ok();
    let options = ReadOptions { items, typed_answers, partial_credit: true, ..ReadOptions::default() };
    let scratch = Scratch::new();
    let responses = Responses::read(&[scratch.write("r.csv", responses).path("r.csv")], &options);
    responses.map(|responses| grid(&responses)).map_err(|error| thetabox::remedies::explain(&error).unwrap())
}

#[test]
fn a_bank_marks_what_the_table_says() {
    let packed = fixed_form(&ItemSheet::parse("items.csv", SHEET.as_bytes()).unwrap()).unwrap();
    let bank = Bank::open(&packed.bytes).unwrap();
    let questions: Vec<_> = bank.items().map(|item| bank.question(item).unwrap()).collect();
    assert_eq!(questions[0].fixed & 0b11, 0b11);
    for (item, right, wrong) in
        [(1, "−1.0", "1"), (2, "3.145", "3.1451"), (3, "TOKYO", "Kyoto"), (3, "東京", "|"), (4, "C", "c")]
    {
        let score = |answer| questions[item].score(Reply::Typed(answer));
        assert_eq!((score(right), score(wrong)), (Ok(1), Ok(0)), "{right}");
    }
}

#[test]
fn the_kind_of_key_is_inferred_only_where_it_is_plain() {
    let keys = |table: &str| {
        parse("items.csv", table).unwrap().into_iter().map(|it| (it.key, it.typed)).collect::<Vec<_>>()
    };
    assert_eq!(
        keys("item,question,answer\na,?,7\nb,?,Na\nc,?,007\nd,?,1/2\ne,?,200 ± 5%"),
        [number("7", "7"), text("Na"), text("007"), text("1/2"), number("190", "210")].map(|key| (None, key))
    );
    assert_eq!(keys("item,question,key,type\na,?,2,recall"), [(Some(1), None)]);
    let mistakes: [(&str, &str, &[&str]); 7] = [
        (",text,", ",,", &["row 6, column key", "could be an option"]),
        ("-1,,", "-1,,hotspot", &["row 3, column type", "cannot be asked"]),
        ("B,,", "B,,text", &["row 2, column type", "no options"]),
        ("-1", "\"1,000\"", &["row 3, column key", "thousands"]),
        ("-1", "12 500", &["row 3, column key", "thousands"]),
        ("東京,", "東京,1", &["row 5, column tolerance"]),
        ("tolerance", "tolerence", &["did you mean `tolerance`"]),
    ];
    for (right, wrong, phrases) in mistakes {
        assert_refused(parse("items.csv", SHEET.replace(right, wrong)), phrases);
    }
}

#[test]
fn a_workbook_s_percentages_and_fractions_stay_as_they_were_typed() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["item", "question", "key", "tolerance", "a", "b", "c", "d"]).unwrap();
    sheet.write_row(1, 0, ["q1", "?", "A"]).unwrap().write_row(2, 0, ["q2", "?", "200"]).unwrap();
    // Excel's built-in formats 9 and 12 are `0%` and `# ?/?`.
    for (row, column, number, format) in
        [(1, 4, 0.07, 9), (1, 5, 2.0 / 3.0, 12), (1, 6, -1.5, 12), (1, 7, 0.1 + 0.2, 0), (2, 3, 0.05, 9)]
    {
        sheet
            .write_with_format(
                row,
                column,
                number,
                &rust_xlsxwriter::Format::new().set_num_format_index(format),
            )
            .unwrap();
    }
    let items = parse("items.xlsx", workbook.save_to_buffer().unwrap()).unwrap();
    assert_eq!(items[0].options, ["7%", "2/3", "-1 1/2", "0.3"]);
    assert_eq!(items[1].typed, number("190", "210"));
}

#[test]
fn responses_are_marks_unless_said_to_be_typed() {
    let header = "id,q1,q2,q3,q4,q5\n";
    assert_eq!(
        read(&format!("{header}s1,B,1,0,TRUE,NA\ns2,A,0,1,0,1\n"), false).unwrap(),
        ["1101.", "00101"]
    );
    let typed = format!("{header}s1,B,-1,3.14,tokyo,NA\ns2,A,1,no idea,right,C\n");
    assert_eq!(read(&typed, true).unwrap(), ["1111.", "00001"]);
    assert_eq!(read("id,resp,item\ns1,-1,q2\ns1,Osaka,q4\ns1,B,q1\n", true).unwrap(), ["101"]);
    assert_refused(read(&typed, false), &["row 2, column q3", "--typed-answers"]);
    assert_refused(read("id,q1,q2\ns1,A,4\ns2,B,3\n", false), &["column q2", "--typed-answers"]);
    assert_refused(read(&typed.replace("3.14", "\"3,141\""), true), &["row 2, column q3", "one number"]);
}

#[test]
fn true_under_a_true_or_false_question_is_not_guessed_to_be_a_mark() {
    assert_refused(
        read("id,q1,q2\ns1,TRUE,1\ns2,FALSE,0\n", false),
        &["column q1", "option chosen or a mark"],
    );
    assert_eq!(read("id,q1,q2\ns1,TRUE,TRUE\ns2,FALSE,TRUE\n", false).unwrap(), ["11", "01"]);
}

#[test]
fn a_gift_file_and_typed_answers_go_the_whole_way() {
    let scratch = Scratch::new();
    let questions: String =
        (1..=6).map(|item| format!("::q{item}:: {item} + 0.5? {{#{item}.5}}\n\n")).collect();
    let table = |cell: fn(usize, bool) -> String| {
        let row = |row: usize| {
            (1..=6).map(|item| cell(item, row % 10 + row * item % 7 > 4 + item)).collect::<Vec<_>>()
        };
        let rows: String = (0..200).map(|at| format!("s{at},{}\n", row(at).join(","))).collect();
        format!("id,q1,q2,q3,q4,q5,q6\n{rows}")
    };
    scratch.write("quiz.txt", &questions).write("marks.csv", table(|_, right| u8::from(right).to_string()));
    scratch.write("typed.csv", table(|item, right| if right { format!("{item}.50") } else { "1".into() }));
    let typed = "typed.csv --items quiz.txt --typed-answers";
    scratch.succeeds(&format!("train {typed} -o m"));
    assert_eq!(scratch.succeeds(&format!("score m {typed}")), scratch.succeeds("score m marks.csv"));
    scratch.succeeds(&format!("report m {typed} -o report.html"));
    assert!(String::from_utf8(scratch.read("report.html")).unwrap().contains("3 + 0.5?"));
    scratch.succeeds("pack m --items quiz.txt -o bank");
    scratch
        .write("untitled.txt", "Ice floats.{T}")
        .refuses("pack m --items untitled.txt -o other", &["q1", "renamed"]);
}

#[test]
fn a_converted_file_reads_the_same() {
    let scratch = Scratch::new();
    scratch.write(
        "export.txt",
        format!(
            "{}\n::bar:: =|x|? [html] {{=|x| =A}}\n\n::fig::<img src\\=a.png alt\\=A>{{T}}",
            gift::EXPORT
        ),
    );
    scratch.write("a.png", super::png(8));
    let weighted = "item,question,key,type,marks\nq,Half?,1/2,number,2.5\n";
    assert_eq!(scratch.write("weighted.csv", weighted).succeeds("questions weighted.csv"), weighted);
    for table in ["items.csv", "items.xlsx"] {
        scratch.succeeds(&format!("questions export.txt -o {table}"));
        assert_eq!(
            ItemSheet::read(&scratch.path(table)).unwrap(),
            ItemSheet::read(&scratch.path("export.txt")).unwrap()
        );
    }
}
