//! Moodle XML. The expected keys follow Moodle's description of each type's grading.

use super::{PNG, key, parse, shown};
use crate::reading::assert_refused;

fn question(kind: &str, name: &str, text: &str, rest: &str) -> String {
    format!(
        "<question type='{kind}'><name><text>{name}</text></name><questiontext format='html'>\
         <text><![CDATA[{text}]]></text><file name='a b.png' path='/' encoding='base64'>{PNG}</file>\
         </questiontext>{rest}</question>\n"
    )
}

fn answers(all: &[(&str, &str)]) -> String {
    all.iter()
        .map(|(fraction, text)| format!("<answer fraction='{fraction}'><text>{text}</text></answer>"))
        .collect()
}

fn quiz(questions: &[String]) -> String {
    format!("<?xml version='1.0' encoding='UTF-8'?>\n<quiz>\n{}</quiz>", questions.concat())
}

pub fn export() -> String {
    let pair = |row: &str, answer: &str| {
        format!(
            "<subquestion format='html'><text>{row}</text><answer><text>{answer}</text></answer></subquestion>"
        )
    };
    let word = |text: &str, group: u8| {
        format!("<selectoption><text>{text}</text><group>{group}</group></selectoption>")
    };
    let thirds = [("33.33333", "2"), ("33.33333", "3"), ("33.33333", "5"), ("-100", "9")];
    quiz(&[
        "<question type='category'><category><text>$course$/top/Sums</text></category></question>".into(),
        question(
            "multichoice",
            "m1",
            r#"<p>Is \(x^2\) <img src="@@PLUGINFILE@@/a%20b.png" alt="this">?</p>"#,
            &(answers(&[("-50", "no"), ("100", "yes")])
                + "<single>true</single><defaultgrade>2.0000000</defaultgrade>"),
        ),
        question("multichoice", "m2", "Primes?", &(answers(&thirds) + "<single>false</single>")),
        question("truefalse", "m3", "Ice sinks.", &answers(&[("0", "true"), ("100", "false")])),
        question(
            "shortanswer",
            "m4",
            "Name one.",
            &(answers(&[("100", "Frog"), ("80", "Toad*")]) + "<usecase>1</usecase>"),
        ),
        question(
            "numerical",
            "m5",
            "Pi?",
            "<answer fraction='100'><text>3.14</text><tolerance>0.01</tolerance></answer>",
        ),
        question("description", "d", "<p>Read this.</p>", ""),
        question(
            "matching",
            "m6",
            "Match.",
            &[pair("cat", "purrs"), pair("dog", "barks"), pair("", "moos")].concat(),
        ),
        question(
            "ordering",
            "m7",
            "Order.",
            &(answers(&[("1", "x"), ("2", "y")]) + "<gradingtype>ABSOLUTE_POSITION</gradingtype>"),
        ),
        question("cloze", "m8", "{2:NM:=7:1~%50%7:3} is {1:MC:odd#Yes~=prime}.", ""),
        question(
            "gapselect",
            "m9",
            "The [[2]] [[3]].",
            &[word("cow", 1), word("hen", 1), word("lays", 2), word("digs", 2)].concat(),
        ),
        question("essay", "m10", "Discuss.", "<defaultgrade>5</defaultgrade>"),
    ])
}

#[test]
fn each_type_is_read_with_its_weights() {
    let items = shown("quiz.xml", export()).unwrap();
    assert_eq!(
        items.iter().map(key).collect::<Vec<_>>(),
        [
            "yes",
            "Single: [2 33, 3 33, 5 33, 9 -100] up to 4",
            "False",
            "Single: [\"Frog\"! 100, \"Toad*\"! 80]",
            "3.13..3.15",
            "Match: cat[purrs 100]; dog[barks 100]",
            "Order: [x 100]; [y 100]",
            "Gaps: 2×[6..8 100, 4..10 50]; [prime 100]",
            "Gaps: [hen 100]; [lays 100]",
            "written",
        ]
    );
    let marks = |at: usize| items[at].weight.map(f64::from);
    assert_eq!((marks(0), marks(7), items[9].written.unwrap().marks), (Some(2.0), Some(3.0), Some(5)));
    assert_eq!((items[4].passage.as_deref(), items[5].passage.as_deref()), (None, Some("Read this.")));
    assert_eq!((items[0].topic.as_deref(), items[0].question.media().count()), (Some("Sums"), 1));
}

#[test]
fn an_export_is_read_however_it_was_saved() {
    let items = parse("quiz.xml", export()).unwrap();
    let windows = format!("\u{feff}{}", export().replace('\n', "\r\n"));
    assert_eq!(parse("quiz.txt", &windows).unwrap(), items);
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(parse("quiz.xml", wide).unwrap(), items);
}

#[test]
fn what_cannot_be_asked_is_named_but_does_not_hide_the_other_keys() {
    let xml = quiz(&[
        question("calculated", "sum", "{a} + {b}", ""),
        question("truefalse", "fine", "Ice floats.", &answers(&[("100", "true"), ("0", "false")])),
        question("ddmarker", "map", "Where?", ""),
    ]);
    assert_refused(shown("quiz.xml", &xml), &["line 3, `sum`", "drawn afresh", "line 5, `map`"]);
    assert_eq!(parse("quiz.xml", xml).unwrap().len(), 1);
}

#[test]
fn a_verdict_in_another_language_keeps_its_words() {
    let xml =
        quiz(&[question("truefalse", "tf", "¿Flota?", &answers(&[("100", "Falso"), ("0", "Verdadero")]))]);
    assert_eq!(key(&shown("quiz.xml", xml).unwrap()[0]), "Falso");
}
