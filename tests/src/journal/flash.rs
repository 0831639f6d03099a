//! Room, formatting and damage on flash.

use thetabox_core::format::Event;
use thetabox_core::{Command, Error, FileKind};

use super::fixtures::{Exam, admit};
use super::mock_flash::{MockFlash, Operation, PAGE};
use crate::exams::fixtures::fixed_length;

#[test]
fn booting_never_formats() {
    let exam = Exam::new(10, &fixed_length(3));
    for filling in [0, 0xFF] {
        let mut flash = MockFlash::holding(vec![filling; 10 * PAGE]);
        assert_eq!(flash.store().provision(), Ok(None));
        assert_eq!(exam.boot(flash.store()).err(), Some(Error::NotProvisioned));
        assert!(flash.log.is_empty());
    }
}

#[test]
fn a_sitting_that_starts_always_fits_and_a_full_journal_can_be_erased() {
    let (exam, longest_id) = (Exam::new(40, &fixed_length(20)), "x".repeat(64));
    for pages in 11..24 {
        let mut flash = MockFlash::provisioned(&exam, pages);
        let mut desk = exam.boot(flash.store()).unwrap();
        while desk.kiosk.has_room().unwrap() {
            desk.does(admit(&longest_id)).waits(600);
            // A proctor who never stops is refused before the answers' room is touched.
            let sitting = desk.kiosk.sittings();
            while desk.send(Command::CorrectId { sitting, examinee: &longest_id }).is_ok() {}
            for _ in 0..100 {
                desk.does(Command::Pause).does(Command::Resume);
            }
            assert_eq!(exam.receipt(&desk.finishes(|_| true)).answers.len(), 20);
        }
        assert!(desk.kiosk.sittings() > 0, "{pages} pages");
        assert_eq!(desk.send(admit("late")), Err(Error::JournalFull));
        (1..=desk.kiosk.sittings()).for_each(|sitting| desk.confirm(sitting).unwrap());
        desk.does(Command::Erase).does(admit("late"));
    }
}

#[test]
fn a_record_that_rots_is_reported_wherever_it_is_and_the_rest_are_exported() {
    let exam = Exam::new(10, &fixed_length(4));
    let mut flash = MockFlash::provisioned(&exam, 12);
    let mut desk = exam.boot(flash.store()).unwrap();
    desk.does(admit("ana")).finishes(|_| true);
    let second = desk.does(admit("ben")).finishes(|_| false);
    let records = flash.log.iter().filter_map(|operation| match operation {
        Operation::Write(start, bytes) if bytes.len() > 16 => Some(*start),
        _ => None,
    });
    // The first sitting's start, four answers and finish.
    for (position, start) in records.take(6).enumerate() {
        let mut rotten = flash.clone();
        rotten.bytes[start + 9] ^= 4;
        let mut desk = exam.boot(rotten.store()).unwrap();
        assert_eq!((desk.kiosk.lost_records(), desk.code(2)), (1, second.clone()));
        let transcript = exam.transcript(&desk.code(1));
        let (summary, lost) =
            (transcript.summary(), transcript.facts().any(|fact| fact.event == Event::Lost(1)));
        assert_eq!(
            (summary.examinee == "ana", summary.outcome.is_some(), lost),
            (position > 0, position < 5, position < 5)
        );
        assert_eq!(summary.answered, if (1..5).contains(&position) { 3 } else { 4 });
    }
}

#[test]
fn flash_that_keeps_nothing_stops_the_exam_before_the_next_question() {
    let exam = Exam::new(10, &fixed_length(4));
    let mut flash = MockFlash::provisioned(&exam, 12);
    let mut desk = exam.boot(flash.store()).unwrap();
    let question = desk.does(admit("ana")).answers(true).question();
    desk.kiosk.store().flash().worn = true;
    assert_eq!(desk.send(Command::Choose(0)), Err(Error::Storage("flash is worn out")));
    assert_eq!(desk.kiosk.screen().err(), Some(Error::Storage("flash is worn out")));
    flash.worn = false;
    assert_eq!(exam.boot(flash.store()).unwrap().does(Command::Resume).question(), question);
}

#[test]
fn another_banks_journal_is_left_alone() {
    let (exam, other) = (Exam::new(10, &fixed_length(3)), Exam::new(11, &fixed_length(3)));
    let mut flash = MockFlash::provisioned(&exam, 12);
    let code = exam.boot(flash.store()).unwrap().does(admit("ana")).finishes(|_| true);
    flash.store().install(&super::mock_flash::provision(&other, 2)).unwrap();
    assert_eq!(other.boot(flash.store()).err(), Some(Error::OtherBank { kind: FileKind::Journal }));
    assert_eq!(exam.boot(flash.store()).unwrap().code(1), code);
}
