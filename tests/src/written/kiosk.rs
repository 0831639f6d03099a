//! The written part in the core's state machine: turning, the clock, the proctor, and the size of what is stored.

use thetabox::take::MemoryStore;
use thetabox_core::{Command, Error, Screen, StopReason};

use super::{answers, exam};
use crate::journal::fixtures::{Desk, admit};

fn ending(desk: &mut Desk<MemoryStore>) -> StopReason {
    let Screen::Done { outcome, .. } = desk.kiosk.screen().unwrap() else { panic!("the exam is not over") };
    outcome.stop_reason
}

#[test]
fn answers_are_changed_in_any_order_until_they_are_handed_in() {
    let exam = exam(&[5, 40, 9], "");
    let mut desk = exam.desk();
    assert_eq!(
        desk.does(admit("ana")).send(Command::Write { place: 0, text: "x" }),
        Err(Error::NoQuestionPending)
    );
    assert_eq!(desk.send(Command::HandIn), Err(Error::NoQuestionPending));
    desk.answers(true)
        .answers(true)
        .writes(0, "𠮷野家𠮷野")
        .does(Command::Turn(1))
        .writes(1, "A secret\ndraft.");
    assert_eq!(desk.send(Command::Write { place: 0, text: "123456" }), Err(Error::TooLong { limit: 5 }));
    for command in [Command::Turn(3), Command::Choose(0)] {
        assert_eq!(desk.send(command), Err(Error::NoQuestionPending));
    }
    assert_eq!(desk.writes(1, "A final\ndraft.").does(Command::Turn(0)).draft(), (0, "𠮷野家𠮷野".into()));
    assert!(matches!(desk.kiosk.screen().unwrap(), Screen::Writing(writing) if writing.blank == [2]));
    assert_eq!(desk.kiosk.result_code(1).err(), Some(Error::Busy));
    assert_eq!(ending(desk.does(Command::HandIn)), StopReason::HandedIn);

    let code = desk.code(1);
    assert_eq!(answers(&exam, &code), [(0, "𠮷野家𠮷野"), (1, "A final\ndraft.")]);
    let holds = |bytes: &[u8], word: &str| bytes.windows(word.len()).any(|run| run == word.as_bytes());
    assert!(!holds(exam.transcript(&code).bytes(), "secret"));
    assert!(!holds(&desk.kiosk.store().records.concat(), "draft"));

    // An earlier result is put together while someone else is writing.
    assert_eq!(desk.reaches_writing("ben").draft(), (0, String::new()));
    assert_eq!(desk.writes(0, "mine").code(1), code);
    assert_eq!(desk.does(Command::Void { sitting: 1 }).draft(), (0, "mine".into()));
    assert!(exam.transcript(&desk.code(1)).bytes().starts_with(exam.transcript(&code).bytes()));
}

#[test]
fn kept_time_outlasts_the_first_part_and_the_last_words_count() {
    let exam = exam(&[40], "minutes = 3\nwritten.minutes = 1");
    let mut desk = exam.desk();
    assert_eq!(desk.reaches_writing("quick").waits(30).kiosk.seconds_left(), Some(150));
    assert_eq!(desk.does(Command::HandIn).does(admit("slow")).kiosk.seconds_left(), Some(120));
    desk.answers(true).waits(119).now_ms += 1000;
    // The choice comes too late, and more time does not bring its question back.
    desk.does(Command::Choose(0)).does(Command::AddTime(30));
    assert_eq!((desk.draft().0, desk.kiosk.seconds_left()), (0, Some(90)));
    desk.writes(0, "So far").waits(89).now_ms += 1500;
    assert_eq!(ending(desk.writes(0, "So far, so go")), StopReason::Time);
    assert_eq!(desk.send(Command::Write { place: 0, text: "late" }), Err(Error::NoQuestionPending));
    let (code, receipt) = (desk.code(2), exam.receipt(&desk.code(2)));
    assert_eq!(answers(&exam, &code), [(0, "So far, so go")]);
    assert_eq!(
        (receipt.outcome.stop_reason, receipt.answers.len(), receipt.forfeited.len()),
        (StopReason::Time, 1, 1)
    );
}

#[test]
fn on_one_clock_the_exam_ends_with_the_first_part() {
    let exam = exam(&[40], "minutes = 1");
    assert_eq!(ending(exam.desk().does(admit("ana")).waits(60)), StopReason::Time);
}

#[test]
fn the_proctor_pauses_ends_and_voids_and_the_text_is_kept() {
    let exam = exam(&[40], "minutes = 1");
    let mut desk = exam.desk();
    desk.reaches_writing("ana").writes(0, "Half").does(Command::Pause).waits(100);
    assert_eq!(desk.send(Command::Write { place: 0, text: "free time" }), Err(Error::NoQuestionPending));
    assert_eq!(desk.does(Command::Resume).kiosk.seconds_left(), Some(60));
    assert_eq!(ending(desk.does(Command::End)), StopReason::Unfinished);
    desk.reaches_writing("ben").writes(0, "Copied").does(Command::Void { sitting: 2 });
    assert_eq!(ending(desk.does(admit("cho")).does(Command::End)), StopReason::Unfinished);
    let written = [1, 2, 3].map(|sitting| answers(&exam, &desk.code(sitting)));
    assert_eq!(written, [vec![(0, "Half")], vec![(0, "Copied")], vec![]]);
    let scores = [1, 2].map(|sitting| exam.receipt(&desk.code(sitting)).outcome.stop_reason);
    assert_eq!(scores, [StopReason::Length; 2]);

    // The power fails between the end of the first part and that of the second.
    let mut store = desk.kiosk.into_store();
    store.records.pop();
    assert_eq!(ending(&mut exam.boot(store).unwrap()), StopReason::Unfinished);
}

#[test]
fn the_journal_grows_with_the_typing_and_the_result_with_the_text() {
    let exam = exam(&[16_000], "");
    let (mut desk, mut text) = (exam.desk(), String::from("The end."));
    desk.reaches_writing("ana");
    for word in 0..1000 {
        text.insert_str(text.len() - 8, &format!("w{word:03} "));
        desk.writes(0, &text).writes(0, &text);
    }
    let stored: usize = desk.kiosk.store().records.iter().map(Vec::len).sum();
    assert!(stored < 1000 * 45, "{stored} bytes");
    let code = desk.does(Command::HandIn).code(1);
    assert!(exam.transcript(&code).bytes().len() < text.len() + 100);
    assert_eq!(answers(&exam, &code), [(0, &*text)]);
}

#[test]
fn lost_records_cost_only_their_own_words() {
    let exam = exam(&[40], "");
    let mut desk = exam.desk();
    desk.reaches_writing("ana").writes(0, "one").writes(0, "one two").writes(0, "one two six");
    desk.does(Command::HandIn).does(admit("ben"));
    let mut store = desk.kiosk.into_store();
    let close = store.records.len() - 2;
    store.records.remove(close);
    store.records.remove(close - 2);
    let code = exam.boot(store).unwrap().code(1);
    assert_eq!(answers(&exam, &code), [(0, "one\u{fffd}\u{fffd}\u{fffd}\u{fffd} six")]);
    assert_eq!(
        exam.scratch().write("code", code).table("collect bank code")[0].text("flags"),
        "lost-records"
    );
}
