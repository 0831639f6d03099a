//! Aiken.

use super::{parse, resaved};
use crate::reading::assert_refused;

pub const QUIZ: &str = "A. Lincoln led which country,\nin {1861}?\nA) France\nB) The United States\nC) None of these\nANSWER: B\n\n\
                        日本でいちばん高い山はどれですか。\nＡ．富士山\nＢ．北岳\nANSWER：Ａ\n\
                        Is 2 < 3?\na. yes\nb. no\nAnswer: a\n";

#[test]
fn questions_are_read_however_they_were_saved() {
    let items = parse("quiz.txt", QUIZ).unwrap();
    let seen: Vec<_> = items
        .iter()
        .map(|item| {
            (&*item.question, item.options.iter().map(|it| &**it).collect::<Vec<_>>().join("|"), item.key)
        })
        .collect();
    assert_eq!(
        seen,
        [
            (
                "A. Lincoln led which country,\nin {1861}?",
                "France|The United States|None of these".into(),
                Some(1)
            ),
            ("日本でいちばん高い山はどれですか。", "富士山|北岳".into(), Some(0)),
            ("Is 2 < 3?", "yes|no".into(), Some(0)),
        ]
    );
    for bytes in resaved(QUIZ) {
        assert_eq!(parse("quiz.txt", bytes).unwrap(), items);
    }
}

#[test]
fn mistakes_are_refused_by_line() {
    let mistakes: [(&str, &str, &[&str]); 7] = [
        ("ANSWER: B\n", "", &["line 1, `A. Lincoln", "line 7 should start `D. ` or `ANSWER: `"]),
        ("ANSWER: B", "ANSWER: A, D", &["line 1", "from A to C"]),
        ("ANSWER: B", "ANSWER: D", &["line 1", "from A to C"]),
        ("B) The", "C) The", &["line 4 should start `B. `"]),
        ("日本", "Part two\n\n日本", &["line 8, `Part two`", "no options"]),
        ("b. no\n", "", &["line 12", "only one option"]),
        ("Answer: a\n", "", &["line 12, `Is 2 < 3?`", "ANSWER"]),
    ];
    for (right, wrong, phrases) in mistakes {
        assert_refused(parse("quiz.txt", QUIZ.replace(right, wrong)), phrases);
    }
}

#[test]
fn a_name_is_a_digest_of_markup_as_it_was_typed() {
    let name = |file: &str, text: &str| parse(file, text).unwrap().remove(0).name;
    assert_eq!(
        name("q.aiken", "Is <u>x</u> big?\nA. <b>y</b>\nB. n\nANSWER: A"),
        name("q.gift", "[plain]Is <u>x</u> big?{=<b>y</b> ~n}")
    );
}
