//! Answers that are not yet confirmed, the lengths of pauses, and time that is granted late or by mistake.

use proptest::prelude::*;
use thetabox::seal::unlock;
use thetabox::take::MemoryStore;
use thetabox_core::format::Event;
use thetabox_core::{Admission, Bank, Command, Entry, Error, Screen, StopReason, Transcript};

use super::fixtures::{Exam, admit};
use crate::exams::fixtures::fixed_length;
use crate::support::{PASSPHRASE, repository, seeded};

fn timed() -> Exam {
    Exam::new(30, &format!("minutes = 2\n{}", fixed_length(4)))
}

#[test]
fn the_last_option_ticked_outlasts_a_power_cut_and_counts_as_if_confirmed() {
    let exam = timed();
    proptest!(seeded(60), |(earlier in 0..4_usize, ticks in prop::collection::vec(0..3_u8, 1..4), is_ended: bool)| {
        let last = *ticks.last().unwrap();
        let [mut desk, mut confirming] = [exam.desk(), exam.desk()].map(|mut desk| {
            desk.does(admit("007"));
            (0..earlier).for_each(|_| _ = desk.answers(true));
            desk
        });
        for &place in &ticks {
            desk.does(Command::Enter { number: earlier + 1, entry: Entry::Choice(place) });
        }
        desk.does(Command::Enter { number: earlier, entry: Entry::Choice((last + 1) % 3) });
        let mut desk = exam.boot(desk.kiosk.into_store()).unwrap();
        let screen = desk.does(Command::Resume).kiosk.screen().unwrap();
        prop_assert!(matches!(&screen, Screen::Question(it) if it.entry == Some(Entry::Choice(last))), "the tick is gone");
        drop(screen);
        confirming.does(Command::Choose(last));
        let [entered, confirmed] = [desk, confirming].map(|mut desk| {
            if is_ended && desk.kiosk.is_asking() {
                desk.does(Command::End);
            }
            exam.receipt(&desk.waits(120).code(1))
        });
        prop_assert_eq!(entered.answers.len(), earlier + 1);
        prop_assert_eq!((entered.answers, entered.outcome), (confirmed.answers, confirmed.outcome));
    });
}

#[test]
fn a_pause_is_measured_through_a_calendar_set_back_sleep_and_power_cuts() {
    let exam = timed();
    let mut desk = exam.desk();
    desk.kiosk.set_unix_time(8000);
    desk.does(admit("007")).does(Command::Pause).waits(70).kiosk.set_unix_time(5000);
    desk.does(Command::Resume);
    desk.does(Command::Pause).waits(2).kiosk.set_unix_time(5300);
    desk.does(Command::Resume).does(Command::Pause);
    for unix_time in [6000, 9000] {
        desk = exam.boot(desk.kiosk.into_store()).unwrap();
        desk.kiosk.set_unix_time(unix_time);
        desk.does(Command::Resume);
    }
    let transcript = exam.transcript(&desk.finishes(|_| true));
    let lengths = transcript.facts().filter_map(|fact| match fact.event {
        Event::PauseLength(seconds) => Some(seconds),
        _ => None,
    });
    assert_eq!(lengths.collect::<Vec<_>>(), [70, 300, 700]);
    let summary = transcript.summary();
    assert_eq!((summary.pauses, summary.paused_seconds, summary.interruptions), (3, 1070, 2));
}

#[test]
fn the_clock_does_not_run_out_while_the_proctor_decides_on_more_time() {
    let exam = timed();
    let mut desk = exam.desk();
    desk.does(admit("007")).now_ms = 500_000;
    assert_eq!(desk.does(Command::Linger).kiosk.seconds_left(), Some(1));
    desk.now_ms += 9000;
    assert_eq!(desk.does(Command::AddTime(60)).kiosk.seconds_left(), Some(61));
    assert_eq!(desk.waits(61).kiosk.summary(1).unwrap().stop_reason(), Some(StopReason::Time));
}

#[test]
fn a_corrected_entitlement_replaces_the_first_and_leaves_added_time() {
    let exam = timed();
    let mut desk = exam.desk();
    desk.does(Command::Start(Admission { examinee: "007", extra_seconds: 600, ..Admission::default() }));
    desk.does(Command::AddTime(7)).does(Command::Entitle(900)).does(Command::Entitle(60));
    let mut desk = exam.boot(desk.kiosk.into_store()).unwrap();
    assert_eq!(desk.does(Command::Resume).kiosk.seconds_left(), Some(187));
    assert_eq!(exam.transcript(&desk.finishes(|_| true)).summary().extra_seconds, 67);
}

#[test]
fn a_retracted_export_guards_the_result_again() {
    let exam = timed();
    let mut desk = exam.desk();
    let code = desk.does(admit("007")).finishes(|_| true);
    desk.confirm(1).unwrap();
    desk.does(Command::RetractExport { sitting: 1 });
    let mut desk = exam.boot(desk.kiosk.into_store()).unwrap();
    assert_eq!((desk.send(Command::Erase), desk.code(1)), (Err(Error::NotExported(1)), code));
    desk.confirm(1).unwrap();
    desk.does(Command::Erase);
}

#[test]
fn events_have_the_numbers_that_the_manual_gives() {
    let start = [&[0, 0, 16][..], &[9; 16], &[1, 0, 1, 0, 0, 1, b'x']].concat();
    let rest = [1, 17, 70, 1, 18, 5, 2, 19, 3, 1, 1, b'4', 2, 20, 2, 21, 60];
    let bytes = [&start[..], &rest].concat();
    let events: Vec<_> = Transcript::from_bytes(0, &bytes).unwrap().facts().map(|fact| fact.event).collect();
    let enter = Event::Enter { item: thetabox_core::ItemId(3), reply: thetabox_core::Reply::Typed("4") };
    assert_eq!(
        events[1..],
        [Event::PauseLength(70), Event::PausedAt(5), enter, Event::Unexported, Event::Entitle(60)]
    );
}

/// A sitting whose export was taken back, then one that was cut off in a pause, with its second option ticked.
#[test]
fn the_sample_with_these_events_opens() {
    let sample = |name| &*std::fs::read(repository().join("tests/samples").join(name)).unwrap().leak();
    let bytes = sample("v1/sealed.bank");
    let bank = Box::leak(Box::new(Bank::open(bytes).unwrap()));
    let exam = Exam { bytes, key: unlock(bank, PASSPHRASE).unwrap(), bank };
    let mut desk = exam.boot(MemoryStore::parse(sample("v2/entries.journal")).unwrap().0).unwrap();
    let first = desk.kiosk.summary(1).unwrap();
    assert_eq!((first.extra_seconds, first.paused_seconds, first.exported), (60, 30, false));
    desk.kiosk.set_unix_time(1100);
    assert_eq!(desk.does(Command::Resume).kiosk.summary(2).unwrap().paused_seconds, 70);
    assert!(
        matches!(desk.kiosk.screen().unwrap(), Screen::Question(it) if it.entry == Some(Entry::Choice(1)))
    );
}
