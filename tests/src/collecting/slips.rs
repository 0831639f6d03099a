//! What slips and `inspect` say of a sitting. Expected figures are worked by hand.

use thetabox::tables::ItemSheet;
use thetabox_core::Command;

use super::{collect, column, sit};
use crate::exams::fixtures::{fixed_length, sheet, try_pack};
use crate::journal::fixtures::{Exam, admit};
use crate::support::Scratch;

/// Six questions in two topics, with no model.
fn form(rules: &str) -> Exam {
    Exam::sealing(&try_pack(None, Some(&sheet(6, 2)), rules).unwrap().bytes)
}

/// The slips' words, without their markup.
fn slips(scratch: &Scratch, options: &str) -> String {
    scratch.succeeds(&format!("collect bank codes --slips s.html {options}"));
    let page = String::from_utf8(scratch.read("s.html")).unwrap().replace("&#x2f;", "/");
    let pieces = page[page.find("<section").unwrap()..].split('<').filter_map(|tag| tag.split_once('>'));
    pieces.flat_map(|(_, text)| text.split_whitespace()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_says(slips: &str, phrases: &[&str]) {
    phrases.iter().for_each(|phrase| assert!(slips.contains(phrase), "no `{phrase}` in: {slips}"));
}

#[test]
fn a_failing_grade_is_worded_in_the_banks_language() {
    for (language, lowest, shown) in
        [("ja", "合格", "判定 不合格"), ("ja-JP", "C", "判定 C未満"), ("en", "pass", "Grade below pass")]
    {
        let exam = form(&format!("language = '{language}'\n[grades]\n'{lowest}' = 4"));
        let codes = [sit(&exam, "1", 0, 3), sit(&exam, "2", 0, 4)].join("\n");
        let slips = slips(exam.scratch().write("codes", codes), "");
        assert_says(&slips, &[shown, &format!("4 / 6 {} {lowest}", shown.split(' ').next().unwrap())]);
    }
}

#[test]
fn a_timed_out_slip_counts_the_rest_as_wrong_and_names_dropped_questions() {
    for rule in ["wrong", "answered"] {
        let exam = form(&format!("minutes = 1\nscoring.unfinished = '{rule}'"));
        let code = exam.desk().does(admit("1")).answers(true).answers(true).waits(60).code(1);
        let scratch = exam.scratch();
        let whole = slips(scratch.write("codes", code), "");
        assert_says(&whole, &["Score 2 / 6", "Time ran out.", "count as wrong: 4."]);
        assert_eq!(whole.matches(" 1 / 3 2 ").count(), 2, "{whole}");
        let last = exam.bank.items().filter_map(|item| exam.bank.name(item)).max().unwrap();
        let less_one = slips(&scratch, &format!("--drop {last}"));
        assert_says(&less_one, &["Score 2 / 5", "count as wrong: 3.", &format!("do not count: 1 ({last})")]);
    }
}

#[test]
fn an_adaptive_slip_says_what_an_early_end_cost() {
    for (rule, phrase) in [("wrong", "count as wrong: 6."), ("answered", "rests on the questions")] {
        let exam = Exam::new(30, &format!("scoring.unfinished = '{rule}'\n{}", fixed_length(8)));
        let code = exam.desk().does(admit("1")).answers(true).answers(true).does(Command::End).code(1);
        assert_says(&slips(exam.scratch().write("codes", code), ""), &["ended early", phrase]);
    }
}

#[test]
fn a_written_only_slip_counts_its_answers() {
    let questions =
        ItemSheet::parse("q.csv", b"item,question,type\na,Why?,written\nb,How?,written\n").unwrap();
    let exam = Exam::sealing(&try_pack(None, Some(&questions), "").unwrap().bytes);
    let mut desk = exam.desk();
    desk.does(admit("1")).does(Command::Write { place: 1, text: "So." }).does(Command::HandIn);
    let slips = slips(exam.scratch().write("codes", desk.code(1)), "");
    assert!(slips.contains("Written questions answered 1 / 2") && !slips.contains("Questions answered"));
}

#[test]
fn a_pause_is_flagged_and_inspect_shows_its_length_and_every_result() {
    let exam = form("");
    let mut desk = exam.desk();
    desk.kiosk.set_unix_time(1000);
    desk.does(admit("1")).does(Command::Pause).waits(90).does(Command::Resume);
    let [paused, plain] = [desk.finishes(|_| true), sit(&exam, "2", 0, 1)];
    let scratch = exam.scratch();
    scratch.write("codes", [&*paused, &plain, &paused].join("\n"));
    assert_eq!(column(&collect(&scratch, "codes").1, "flags"), ["paused", ""]);
    let results = &scratch.json("inspect codes --bank bank")["results"];
    assert_eq!(results.as_array().unwrap().len(), 2);
    assert!(results[0]["paused_seconds"] == 90 && results[1]["id"] == "2" && results[1]["pauses"] == 0);
    assert_says(&scratch.succeeds("inspect codes --bank bank"), &["the pause lasted 90 s", "started as 2"]);

    scratch.write("codes", [&paused[..100], &plain].join("\n"));
    let output = scratch.run("inspect codes --bank bank", b"");
    assert_says(&String::from_utf8_lossy(&output.stdout), &["fault", "started as 2"]);
    assert!(!output.status.success());
}
