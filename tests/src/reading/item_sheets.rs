//! Items files, and other small tables.

use thetabox::tables::{ItemSheet, SheetItem, Table};

use super::assert_refused;
use crate::support::Scratch;

const SHEET: &str = "item,question,option_a,option_b,option_c,key,topic,enemies,pretest,level\n\
                     q1,\"1,000 + 1?\",1001,2,3,A,Number,q2,,4\n\
                     q2,Half of 4?,2,1,,a,number,,yes,5\n";

fn parse(text: &str) -> Result<ItemSheet, String> {
    ItemSheet::parse("items.csv", text.as_bytes()).map_err(|error| error.to_string())
}

#[test]
fn every_column_is_read_however_it_is_headed() {
    let items = parse(SHEET).unwrap().items;
    let second = SheetItem {
        name: "q2".into(),
        question: "Half of 4?".into(),
        options: vec!["2".into(), "1".into()],
        key: Some(0),
        topic: Some("Number".into()),
        pretest: true,
        ..SheetItem::default()
    };
    assert_eq!(
        (&*items[0].question, &items[0].enemies[..], &items[1]),
        ("1,000 + 1?", &["q2".to_owned()][..], &second)
    );
    assert_eq!(parse(&SHEET.replace("option_", "Option ").replace("key", "Answer")), parse(SHEET));
    assert_eq!(parse(&SHEET.replace("option_", "")), parse(SHEET));
    assert_eq!(parse("item;key\nq1;４\n").unwrap().items[0].key, Some(3));
}

#[test]
fn mistakes_are_named() {
    let mistakes: [(&str, &str, &[&str]); 9] = [
        ("topic", "topics", &["row 1, column topics", "`topic`"]),
        ("option_b", "opton_b", &["column opton_b"]),
        ("option_c", "option_d", &["column option_d", "none left out"]),
        ("q2,Half", "Q1,Half", &["row 3, column item", "row 2"]),
        (",a,", ",C,", &["row 3, column key", "A to B"]),
        (",a,", ",2,", &["row 3, column key", "as a letter"]),
        ("1001,2", "1001,", &["row 2, column option_b"]),
        ("Number,q2", "Number,q7", &["row 2, column enemies", "`q7`"]),
        ("yes", "maybe", &["row 3, column pretest"]),
    ];
    for (right, wrong, phrases) in mistakes {
        assert_refused(parse(&SHEET.replace(right, wrong)), phrases);
    }
    assert_refused(parse(&SHEET.replace("\"", "")), &["row 2"]);
    assert_refused(parse("item,level\nq1,3\n"), &["no column named key"]);
}

#[test]
fn a_table_reads_numbers_and_names_what_is_none() {
    let table =
        Table::parse("p.csv", "\"\";\"a\";\"b\"\nq1;−1,5;0\nq2;NA;0\n\nq3;inf;0\n".as_bytes()).unwrap();
    let numbers: Vec<_> = table.rows().map(|row| row.number(1).map_err(|error| error.to_string())).collect();
    assert_eq!(
        numbers,
        [Ok(Some(-1.5)), Ok(None), Err("p.csv, row 5, column a: `inf` is not a number".into())]
    );
    assert_eq!(table.header(), ["", "a", "b"]);
}

#[test]
fn a_column_that_is_not_used_is_named_or_stops_the_command() {
    for heading in [
        "Reading Passage",
        "video_file",
        "AudioURL",
        "動画",
        "option_a_image",
        "distractor_a",
        "answer",
        "stem",
    ] {
        let sheet = SHEET.replace("level", heading);
        assert_refused(parse(&sheet), &[&format!("column {heading}"), &format!("`note {heading}`")]);
        assert_eq!(parse(&SHEET.replace("level", &format!("note {heading}"))), parse(SHEET));
        assert_eq!(parse(&sheet.replace(",4\n", ",\n").replace(",5\n", ",\n")), parse(SHEET));
    }
    assert_refused(parse("item,question,key,type\nq1,Sort,abc,ordering\n"), &["row 2, column key"]);
    assert_refused(parse("item,question,a,b,d,key\nq1,?,1,2,3,A\n"), &["column d"]);
    assert_refused(parse("item,question,key,points\nq1,?,abc,two\n"), &["column points", "`two`"]);
    assert!(parse("item,key,passage\nq1,A,P1\n").is_ok());

    let scratch = Scratch::new();
    scratch.write(
        "q.csv",
        "item,question,key,reading level,question_id,answer explanation\nq1,?,abc,3,17,As taught\n",
    );
    let notes = String::from_utf8(scratch.run("questions q.csv", b"").stderr).unwrap();
    assert_eq!(
        notes,
        "note: q.csv: columns not used: `reading level`, `question_id`, `answer explanation`\n"
    );
}
