//! Every release must open the bank, journal and result with parts in tests/samples/v2, and find the same in them.
//!
//! The release that brought parts wrote them. The bank has the questions of [`QUIZ`], and then one with a passage, a
//! formula, a picture and a recording that may be played twice.

use thetabox::take::MemoryStore;
use thetabox_core::{Capability, Command, Entry, ItemId, Marks, Screen};

use super::fixtures::*;
use crate::journal::fixtures::Exam;
use crate::support::repository;

fn sample(name: &str) -> &'static [u8] {
    std::fs::read(repository().join("tests/samples/v2").join(name)).unwrap().leak()
}

fn exam() -> Exam {
    Exam::unlocking(sample("parts.bank"))
}

#[test]
fn bank() {
    let exam = exam();
    let Exam { bank, key, .. } = &exam;
    let needs = [Capability::Parts, Capability::Marks, Capability::Images, Capability::Sound];
    assert!(needs.into_iter().all(|capability| bank.needs(capability)) && bank.has_formulas());
    assert_eq!((bank.full_marks(ItemId(4)), bank.version()), (Marks { hundredths: 50 }, 2));
    assert_eq!(bank.questions_with_media().collect::<Vec<_>>(), ["heard"]);
    assert_eq!(bank.reveal_image(1, key, &mut vec![0; bank.image_len(1)]).unwrap(), WAV);

    let shown = |index| String::from_utf8(bank.presentation(index, key).unwrap()).unwrap();
    assert!(["\"passage\":6", "mfrac", "a dot"].iter().all(|it| shown(5).contains(it)), "{}", shown(5));
    assert!(shown(6).contains("Listen.") && shown(4).is_empty());
    let code = sit(&exam, "009", &[&RIGHT[..], &["bell+drum"]].concat());
    assert_eq!(marks_in(&exam, &code), [2.0, 3.0, 4.0, 3.0, 0.5, 1.0]);
}

#[test]
fn result() {
    let (exam, code) = (exam(), str::from_utf8(sample("parts-result.txt")).unwrap().trim());
    assert_eq!(marks_in(&exam, code), [1.0, 2.0, 2.0, 1.5, 0.0, 0.5]);
    let row = &exam.scratch().write("result.txt", code).table("collect bank result.txt")[0];
    assert_eq!(["id", "score", "flags"].map(|column| row.text(column)), ["007", "7", ""]);
}

/// That sitting, and then one that was cut off at its last question, with one play used and `drum` ticked.
#[test]
fn journal_under_way() {
    let exam = exam();
    let mut desk = exam.boot(MemoryStore::parse(sample("parts.journal")).unwrap().0).unwrap();
    assert_eq!(desk.code(1).as_bytes(), sample("parts-result.txt").trim_ascii());
    assert_eq!((desk.does(Command::Resume).question().0, desk.kiosk.plays(1)), (6, 1));
    // An entry names places on the screen, so the shuffle must not change either.
    let ticked = reply(&mut desk, "drum");
    assert!(
        matches!(desk.kiosk.screen(), Ok(Screen::Question(it)) if it.entry == Some(Entry::Text(&ticked)))
    );
    assert_eq!(marks_in(&exam, &desk.does(Command::End).code(2)), [2.0, 3.0, 4.0, 3.0, 0.5, 0.5]);
}

#[test]
fn a_journal_on_disk_resumes_wherever_it_is_cut() {
    let (exam, file) = (exam(), sample("parts.journal"));
    let progress = |length| {
        let mut kiosk = exam.boot(MemoryStore::parse(&file[..length]).ok()?.0).unwrap().kiosk;
        let answered = kiosk.summary(kiosk.sittings()).map_or(0, |summary| summary.answered);
        Some((kiosk.sittings(), answered, kiosk.plays(1)))
    };
    // Only a cut in the header leaves nothing to read.
    let mut states: Vec<_> = (26..=file.len()).map(|length| progress(length).unwrap()).collect();
    states.dedup();
    let sitting = |number| (0..=5).map(move |answered| (number, answered, 0)).chain([(number, 5, 1)]);
    let expected = [(0, 0, 0)].into_iter().chain(sitting(1)).chain([(1, 6, 0)]).chain(sitting(2));
    assert_eq!(states, expected.collect::<Vec<_>>());
}
