//! Each interaction at a kiosk, and then in the office.

use std::collections::HashSet;

use thetabox_core::format::Event;
use thetabox_core::{Command, Entry, Error, Marks, Reply, Screen, StopReason};

use super::fixtures::*;
use crate::support::records;

#[test]
fn the_options_shown_are_the_options_scored_however_they_are_shuffled() {
    let exam = quiz("");
    assert_eq!(exam.desk().kiosk.out_of(), Some(Marks { hundredths: 1250 }));
    for number in 0..20 {
        for (answers, marks) in
            [(RIGHT, [2.0, 3.0, 4.0, 3.0, 0.5]), (PARTLY_RIGHT, [1.0, 2.0, 2.0, 1.5, 0.0]), (WRONG, [0.0; 5])]
        {
            let code = sit(&exam, &format!("s{number}"), &answers);
            assert_eq!(marks_in(&exam, &code), marks);
            assert_eq!(exam.receipt(&code).outcome.estimate.theta, marks.iter().sum::<f32>());
        }
    }
}

#[test]
fn every_list_is_shuffled_and_an_order_never_starts_solved() {
    let exam = quiz("");
    let seen = |question: usize| -> HashSet<String> {
        let shown = |number| lists(&mut begun(&exam, &format!("s{number}"), &RIGHT[..question]))[0].join(";");
        (0..300).map(shown).collect()
    };
    assert_eq!([0, 1, 2, 3].map(|question| seen(question).len()), [24, 24, 23, 2]);
    assert!(!seen(2).contains(RIGHT[2]));
}

#[test]
fn a_form_that_is_not_shuffled_still_hides_its_matches_and_orders() {
    let exam = quiz("selection.shuffle_options = false");
    let seen = |question: usize| -> HashSet<_> {
        (0..20).map(|number| lists(&mut begun(&exam, &format!("s{number}"), &RIGHT[..question]))).collect()
    };
    assert_eq!([0, 1, 2, 3].map(|question| seen(question).len() > 1), [false, true, true, false]);
}

#[test]
fn a_result_names_options_by_their_positions_in_the_bank() {
    let exam = quiz("");
    let code = sit(&exam, "007", &PARTLY_RIGHT);
    let transcript = exam.transcript(&code);
    let replies = transcript.facts().filter_map(|fact| match fact.event {
        Event::Answer { reply: Reply::Parts(text), .. } => Some(text),
        _ => None,
    });
    assert_eq!(replies.collect::<Vec<_>>(), ["B", "A\nD\nC", "A\nC\nB\nD", "B\n99\nSnow"]);
    let facts = exam.scratch().write("result", code).succeeds("inspect result --bank bank");
    assert!(facts.contains("typed B; 99; Snow\n"), "{facts}");
}

#[test]
fn a_reply_that_does_not_fit_is_asked_for_again() {
    let (exam, long) = (quiz(""), format!("A\n1\n{}", "x".repeat(65)));
    for (question, reply, error) in [
        (0, "", Error::NotEveryPart { parts: 1 }),
        (0, "AE", Error::NoSuchOption { options: 4 }),
        (0, "a", Error::NoSuchOption { options: 4 }),
        (1, "A\nB", Error::NotEveryPart { parts: 3 }),
        (1, "A\nB\nC\nD", Error::NotEveryPart { parts: 3 }),
        (1, "\n\n", Error::NotEveryPart { parts: 3 }),
        (1, "AB\nC\nD", Error::TooManyTicked { most: 1 }),
        (2, "A\nB\nC\nC", Error::NotEveryPart { parts: 4 }),
        (2, "A\nB\nC\n", Error::NotEveryPart { parts: 4 }),
        (3, "A\nhot\nice", Error::NotANumber),
        (3, &long, Error::BadText),
    ] {
        let mut desk = begun(&exam, "007", &RIGHT[..question]);
        assert_eq!(desk.send(Command::Type(reply)), Err(error), "{reply:?}");
        assert!(desk.send(Command::Choose(0)).is_err());
        assert_eq!(desk.question().0, question + 1);
    }
}

#[test]
fn an_option_that_is_named_twice_counts_once() {
    let exam = quiz("");
    let mut desk = begun(&exam, "007", &[]);
    answer(&mut desk, "two+two");
    assert_eq!(marks_in(&exam, &desk.does(Command::End).code(1)), [1.0]);
}

#[test]
fn what_is_entered_comes_back_after_a_restart_and_counts_when_the_time_runs_out() {
    let exam = quiz("minutes = 1");
    // A gap that cannot be read earns nothing, and costs the others nothing.
    for (question, entered, marks) in [(0, "three", 1.0), (1, ";mammal;", 1.0), (3, "wet;hot;ice", 2.0)] {
        let mut desk = begun(&exam, "007", &RIGHT[..question]);
        let (shown, text) = (lists(&mut desk), reply(&mut desk, entered));
        desk.does(Command::Enter { number: question + 1, entry: Entry::Text(&text) });
        let mut desk = exam.boot(desk.kiosk.into_store()).unwrap();
        assert_eq!(lists(desk.does(Command::Resume)), shown);
        assert!(
            matches!(desk.kiosk.screen(), Ok(Screen::Question(it)) if it.entry == Some(Entry::Text(&text)))
        );
        let code = desk.waits(61).code(1);
        assert_eq!(exam.receipt(&code).outcome.stop_reason, StopReason::Time);
        assert_eq!(marks_in(&exam, &code)[question..], [marks]);
        assert!(!exam.scratch().write("result", code).succeeds("collect bank result").contains("differs"));
    }
}

#[test]
fn the_office_finds_the_same_marks() {
    let scratch = class(&quiz("grades.pass = 6.5"));
    assert_eq!(collected(&scratch, "--responses r.csv --choices c.csv --slips slips.html"), [12.5, 6.5, 0.0]);
    let rows = scratch.table("collect bank results");
    let row = |id: &str| rows.iter().find(|row| row.text("id") == id).unwrap();
    assert_eq!([row("partly"), row("wrong")].map(|row| row.text("grade") == "pass"), [true, false]);
    assert!(rows.iter().all(|row| !row.text("flags").contains("differs")), "{rows:?}");

    let text = |name| String::from_utf8(scratch.read(name)).unwrap();
    let responses = records(text("r.csv").trim_start_matches('\u{feff}'));
    let partly = responses.iter().find(|row| row.text("id") == "partly").unwrap();
    let shares = ["primes", "animals", "planets", "water", "odd"].map(|item| partly.number(item));
    assert_eq!(shares, [0.5, 0.67, 0.5, 0.5, 0.0]);
    assert!(text("slips.html").contains("6.5") && text("slips.html").contains("12.5"));
    assert_eq!(collected(&scratch, "--drop planets"), [8.5, 4.5, 0.0]);
}

#[test]
fn topics_add_up_marks() {
    let exam = quiz("");
    let receipt = exam.receipt(&sit(&exam, "007", &PARTLY_RIGHT));
    let report = receipt.report::<0>(exam.bank).unwrap();
    let topics = report.topics().map(|it| format!("{} {}/{}", it.name, it.points, it.possible));
    assert_eq!(topics.collect::<Vec<_>>(), ["maths 1/2.5", "science 5.5/10"]);
}

#[test]
fn a_question_can_have_an_option_for_every_letter() {
    let words: Vec<_> = (1..=26).map(|number| format!("w{number}")).collect();
    let headings: String = ('a'..='z').map(|letter| format!(",option_{letter}")).collect();
    let words = words.join(",");
    let table =
        format!("item,type,question{headings},key\none,,Which?,{words},X\ntwo,multiple,And?,{words},K Z\n");
    let exam = form("quiz.csv", &table, "");
    assert_eq!(begun(&exam, "007", &[]).question().2.len(), 26);
    let sittings = [("right", ["w24", "w11+w26"]), ("partly", ["w26", "w26"]), ("wrong", ["w1", "w25"])];
    let scratch = exam.scratch();
    scratch.write("results", sittings.map(|(id, answers)| sit(&exam, id, &answers)).join("\n"));
    assert_eq!(collected(&scratch, "--responses r.csv --choices c.csv"), [2.0, 0.5, 0.0]);
    scratch.write("quiz.csv", table.replace(",X\n", ",Z\n"));
    assert_eq!(collected(&scratch, "--items quiz.csv"), [1.0, 1.5, 0.0]);
}
