//! The language and direction of slips.

use thetabox_core::Command;

use super::{notes, text};
use crate::exams::fixtures::{sheet, try_pack};
use crate::journal::fixtures::{Exam, admit};
use crate::support::Scratch;

const COLLECT: &str = "collect bank codes --slips s.html";

/// `codes` has a sitting that was ended after 4 right answers of 6, and one under the pass mark, which is in `others` too.
fn sat(language: &str) -> Scratch {
    let rules = format!("title = 'PISA 2'\nlanguage = '{language}'\ngrades.B = 5");
    let exam = Exam::sealing(&try_pack(None, Some(&sheet(6, 2)), &rules).unwrap().bytes);
    let scratch = exam.scratch();
    let mut desk = exam.desk();
    desk.does(admit("6A-07")).answers(true).answers(true).answers(true).answers(true).does(Command::End);
    let finished = exam.desk().does(admit("6A-08")).finishes(|number| number <= 3);
    scratch.write("codes", [desk.code(1), finished.clone()].join("\n")).write("others", finished);
    scratch
}

#[track_caller]
fn assert_holds(scratch: &Scratch, pieces: &[&str]) {
    let page = text(scratch, "s.html");
    pieces.iter().for_each(|piece| assert!(page.contains(piece), "no `{piece}` in: {page}"));
}

#[test]
fn an_arabic_slip_runs_from_the_right_but_for_its_figures_and_is_not_lost() {
    let scratch = sat("ar-EG");
    assert!(!notes(&scratch, COLLECT).contains("translation"));
    assert_holds(
        &scratch,
        &[
            r#"<html lang="ar" dir="rtl">"#,
            r#"<section class="slip" lang="ar" dir="rtl">"#,
            r#"<bdi lang="ar-eg" dir="rtl">PISA 2</bdi>"#,
            r#"<bdi dir="ltr">4 / 6</bdi>"#,
            ".slip :is(td, th + th) { text-align: right; }",
            "بقي سؤالان دون إجابة",
        ],
    );
    scratch.succeeds(COLLECT);
    scratch.refuses("collect bank others --slips s.html", &["6A-07", "would be lost"]);
}

#[test]
fn a_hebrew_slip_is_mirrored_in_english_until_the_office_translates_it() {
    let scratch = sat("he");
    assert!(notes(&scratch, COLLECT).contains("thetabox translation he"));
    assert_holds(&scratch, &[r#"lang="en" dir="rtl" data-mirrored>"#, r#"below <bdi lang="he">B</bdi>"#]);

    scratch.write("he.toml", "language = 'he'\nshared.score = 'ציון <b>'\nbelow.b = 'נכשל'");
    assert!(notes(&scratch, &format!("{COLLECT} --translation he.toml")).contains("he.toml lacks"));
    assert_holds(
        &scratch,
        &[r#"lang="he" dir="rtl">"#, "ציון &lt;b&gt;", "נכשל", r#"<bdi lang="en">Grade</bdi>"#],
    );
    scratch.refuses("collect bank codes --translation he.toml", &["--slips"]);
}
