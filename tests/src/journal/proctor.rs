//! The clock, the proctor's actions and sitting ids.

use std::collections::HashSet;

use proptest::prelude::*;
use thetabox::take::MemoryStore;
use thetabox_core::{Admission, Command, Entry, Error, Screen, StopReason};

use super::fixtures::{Exam, admit};
use crate::exams::fixtures::fixed_length;
use crate::support::seeded;

fn timed() -> Exam {
    Exam::new(30, &format!("minutes = 2\n{}", fixed_length(4)))
}

#[test]
fn after_a_power_cut_the_proctor_allows_the_same_question_with_the_time_within_ten_seconds() {
    let exam = timed();
    for waited in 0..25 {
        let mut desk = exam.desk();
        let question = desk.does(admit("007")).waits(3).answers(true).waits(waited).question();
        let (left, id) = (desk.kiosk.seconds_left().unwrap(), desk.kiosk.summary(1).unwrap().id);
        let mut desk = exam.boot(desk.kiosk.into_store()).unwrap();
        assert_eq!(desk.waits(500).send(Command::Choose(0)), Err(Error::NoQuestionPending));
        assert_eq!(desk.send(admit("008")), Err(Error::Busy));
        assert_eq!(desk.does(Command::Resume).question(), question);
        assert!((left..left + 10).contains(&desk.kiosk.seconds_left().unwrap()));
        let summary = exam.transcript(&desk.finishes(|_| true)).summary();
        assert_eq!((summary.id, summary.examinee.as_str(), summary.interruptions), (id, "007", 1));
    }
}

#[test]
fn a_device_that_keeps_sleeping_still_pauses_and_takes_more_time() {
    let exam = timed();
    let mut desk = exam.desk();
    desk.kiosk.set_unix_time(1_800_000_000);
    desk.does(admit("007"));
    for _ in 0..200 {
        assert!(!desk.does(Command::Pause).kiosk.is_asking());
        desk.waits(200).does(Command::Resume);
    }
    assert_eq!(desk.does(Command::AddTime(60)).kiosk.seconds_left(), Some(180));
}

#[test]
fn only_the_proctor_can_give_time() {
    let exam = timed();
    let mut desk = exam.desk();
    desk.now_ms = 1_000_000;
    desk.does(admit("007")).waits(100).now_ms = 0;
    assert_eq!(desk.waits(6).kiosk.seconds_left(), Some(15), "a clock set back loses one reading");
    assert_eq!(desk.does(Command::Pause).waits(900).does(Command::AddTime(5)).kiosk.seconds_left(), Some(20));
    desk.does(Command::Resume).waits(19).answers(true).now_ms += 1000;
    let screen = desk.does(Command::Choose(0)).kiosk.screen().unwrap();
    assert!(matches!(screen, Screen::Done { outcome, .. } if outcome.stop_reason == StopReason::Time));
    drop(screen);
    let receipt = exam.receipt(&desk.code(1));
    assert_eq!((receipt.answers.len(), receipt.forfeited.len(), receipt.seconds), (1, 3, 125));
}

#[test]
fn nothing_is_erased_until_its_latest_export_is_confirmed() {
    let exam = timed();
    let mut desk = exam.desk();
    let first = desk.does(admit("007")).finishes(|_| true);
    let revision = desk.kiosk.summary(1).unwrap().revision;
    desk.does(admit("008"));
    assert_eq!((desk.send(Command::Erase), desk.confirm(2)), (Err(Error::Busy), Err(Error::NotExported(2))));
    desk.does(Command::Void { sitting: 2 }).confirm(2).unwrap();
    assert_eq!(desk.send(Command::Erase), Err(Error::NotExported(1)));
    desk.confirm(1).unwrap();
    assert_eq!(desk.code(1), first);

    desk.does(Command::CorrectId { sitting: 1, examinee: " 070 " });
    assert_eq!(desk.send(Command::ConfirmExport { sitting: 1, revision }), Err(Error::NotExported(1)));
    assert_eq!(desk.send(Command::Erase), Err(Error::NotExported(1)));
    assert_eq!(exam.receipt(&desk.code(1)).examinee, "070");
    desk.confirm(1).unwrap();
    assert!(desk.does(Command::Erase).kiosk.store().records.is_empty());
}

#[test]
fn thirty_copies_of_one_device_differ_in_ids_first_questions_and_option_orders() {
    let exam = Exam::new(200, "stop = { max_items = 4, se = 0 }");
    let start = |examinee: &str, entropy: u8| {
        let mut desk = exam.desk();
        desk.does(Command::Start(Admission { examinee, entropy: &[entropy], ..Admission::default() }));
        (desk.kiosk.summary(1).unwrap().id, desk.question())
    };
    // With a random source and one id; then with none, and ids of their own.
    for starts in [
        (0..30).map(|at| start("same", at)).collect::<Vec<_>>(),
        (0..30).map(|at| start(&at.to_string(), 0)).collect(),
    ] {
        assert_eq!(starts.iter().map(|(id, _)| id).collect::<HashSet<_>>().len(), 30);
        assert!(starts.iter().map(|(_, question)| &question.1).collect::<HashSet<_>>().len() >= 4);
        assert!(starts.iter().map(|(_, question)| &question.2).collect::<HashSet<_>>().len() >= 5);
    }
}

#[test]
fn a_record_from_another_sitting_or_place_is_not_accepted() {
    let exam = timed();
    let records = |examinee, rightly| {
        let mut desk = exam.desk();
        desk.does(admit(examinee)).finishes(|_| rightly);
        desk.kiosk.into_store().records
    };
    let (able, mut weak) = (records("able", true), records("weak", false));
    (weak[1], weak[3]) = (able[1].clone(), weak[2].clone());
    let transcript = exam.transcript(&exam.boot(MemoryStore { records: weak }).unwrap().code(1));
    assert_eq!((transcript.summary().lost_records, transcript.summary().answered), (2, 2));
    assert!(transcript.receipt::<4>().unwrap().answers.iter().all(|answer| answer.score == 0));
}

fn any_command() -> impl Strategy<Value = Command<'static>> {
    let plain = [
        admit("a"),
        Command::Tick,
        Command::Linger,
        Command::Pause,
        Command::Resume,
        Command::End,
        Command::Dismiss,
        Command::Erase,
    ];
    prop_oneof![
        6 => prop::sample::select(plain.to_vec()),
        4 => (0..5_u8).prop_map(Command::Choose),
        2 => (1..4_usize, 0..5_u8).prop_map(|(number, place)| Command::Enter { number, entry: Entry::Choice(place) }),
        1 => any::<u32>().prop_map(Command::AddTime),
        1 => (0..99_u32).prop_map(Command::Entitle),
        1 => (0..4_u16).prop_map(|sitting| Command::RetractExport { sitting }),
        1 => (0..4_u16).prop_map(|sitting| Command::Void { sitting }),
        1 => (0..4_u16).prop_map(|sitting| Command::CorrectId { sitting, examinee: "b" }),
        2 => (0..4_u16, 2..8_u16).prop_map(|(sitting, revision)| Command::ConfirmExport { sitting, revision }),
    ]
}

#[test]
fn after_any_commands_the_journal_alone_gives_the_same_kiosk() {
    let exam = timed();
    proptest!(seeded(200), |(commands in prop::collection::vec((any_command(), 0..30_000_u64), 1..50))| {
        let mut desk = exam.desk();
        for (command, wait) in commands {
            desk.now_ms += wait;
            let _refusal_is_fine = desk.send(command);
        }
        let mut twin = exam.boot(desk.kiosk.store().clone()).unwrap();
        prop_assert_eq!((twin.kiosk.sittings(), twin.kiosk.lost_records()), (desk.kiosk.sittings(), 0));
        for sitting in 1..=desk.kiosk.sittings() {
            let summary = desk.kiosk.summary(sitting).unwrap();
            prop_assert_eq!(&twin.kiosk.summary(sitting).unwrap(), &summary);
            if summary.open {
                prop_assert_eq!(twin.does(Command::Resume).question(), desk.does(Command::Resume).question());
            } else {
                let receipt = exam.receipt(&twin.code(sitting));
                prop_assert_eq!(receipt.report::<0>(exam.bank).unwrap().outcome, receipt.outcome);
            }
        }
    });
}
