//! With no network: handovers, codes in frames, and which of an examinee's sittings counts.

use std::collections::BinaryHeap;

use proptest::prelude::*;
use thetabox::collect::{Flag, Source};
use thetabox::seal::random;
use thetabox::take::{HostKiosk, MemoryStore, workspace_for};
use thetabox_core::{Admission, Command, Entry, Place};
use thetabox_kiosk::frames::{Joiner, split};

use super::{Exam, QUESTIONS};
use crate::support::seeded;

type Kiosk = HostKiosk<'static, MemoryStore>;

const NINE_O_CLOCK: u32 = 1_800_000_000;
const HOUR: u64 = 3_600_000;

fn boot(exam: &Exam, store: MemoryStore) -> Kiosk {
    HostKiosk::open(exam.bank, exam.key.clone(), store, workspace_for(exam.bank).leak()).unwrap()
}

/// Begins so many minutes after nine, and answers rightly every ten seconds.
fn sit(exam: &Exam, minute: u32, answers: usize) -> Kiosk {
    let (mut kiosk, entropy) = (boot(exam, MemoryStore::default()), random::<16>().unwrap());
    let unix_time = NINE_O_CLOCK + 60 * minute;
    let admission = Admission { examinee: "1", entropy: &entropy, unix_time, ..Admission::default() };
    kiosk.apply(0, Command::Start(admission)).unwrap();
    (1..=answers as u64).for_each(|at| kiosk.apply(10_000 * at, Command::Choose(0)).unwrap());
    kiosk
}

fn revived(exam: &Exam, kiosk: Kiosk) -> Kiosk {
    let mut kiosk = boot(exam, kiosk.into_store());
    kiosk.apply(0, Command::Resume).unwrap();
    kiosk
}

fn moved(exam: &Exam, from: &mut Kiosk, minute: u32) -> Kiosk {
    let mut kiosk = boot(exam, MemoryStore::default());
    kiosk.set_unix_time(NINE_O_CLOCK + 60 * minute);
    kiosk.take_over(&from.handover(1).unwrap(), &random::<16>().unwrap()).unwrap();
    kiosk.apply(0, Command::Resume).unwrap();
    kiosk
}

fn answer(kiosk: &mut Kiosk, count: usize) {
    (0..count).for_each(|_| kiosk.apply(5_000, Command::Choose(0)).unwrap());
}

fn scanned(text: String) -> Source {
    Source::Text { name: "codes".into(), contents: text.into() }
}

/// Lets any time that is left run out. Gives the answers of the sitting that counts, and the flags of all.
fn outcome(exam: &Exam, kiosks: Vec<Kiosk>) -> (usize, Vec<Flag>) {
    let code = |mut kiosk: Kiosk| {
        kiosk.apply(HOUR, Command::Tick).unwrap();
        format!("{}\n", kiosk.result_code(1).unwrap())
    };
    let (sittings, _) = exam.collect(scanned(kiosks.into_iter().map(code).collect()));
    let [counted] = Vec::from_iter(sittings.iter().filter(|it| it.counts))[..] else { panic!("one counts") };
    let is_of_note = |flag: &Flag| [Flag::Moved, Flag::Abandoned, Flag::Forked].contains(flag);
    (
        counted.answered,
        sittings
            .iter()
            .flat_map(|it| it.flags.clone())
            .filter(is_of_note)
            .collect::<BinaryHeap<_>>()
            .into_sorted_vec(),
    )
}

#[test]
fn an_abandoned_sitting_displaces_none_and_sitting_twice_gains_nothing() {
    for navigation in ["forward", "free"] {
        let exam = &Exam::new(navigation);
        let with_second = |first, minute| outcome(exam, vec![first, sit(exam, minute, QUESTIONS)]);
        let abandoned = (QUESTIONS, vec![Flag::Abandoned]);
        let mut dying = sit(exam, 0, 2);
        dying.apply(25_000, Command::Enter { number: 3, entry: Entry::Choice(0) }).unwrap();
        assert_eq!(with_second(revived(exam, dying), 30), abandoned, "it died, and timed out on its own");
        assert_eq!(with_second(sit(exam, 0, 2), 3), abandoned, "it ran on while the pupil sat elsewhere");

        assert_eq!(with_second(sit(exam, 0, 2), 11), (2, vec![]), "the pupil ran out of time, and sat again");
        let mut resumed = revived(exam, sit(exam, 0, 2));
        answer(&mut resumed, 1);
        assert_eq!(with_second(resumed, 30), (3, vec![]), "the pupil went on after the interruption");
        let mut late = sit(exam, 0, 2);
        late.apply(590_000, Command::Tick).unwrap();
        assert_eq!(with_second(revived(exam, late), 30), (2, vec![]), "it came in the last seconds");
        let mut busy = sit(exam, 0, 2);
        busy.apply(300_000, Command::Choose(0)).unwrap();
        assert_eq!(with_second(busy, 3), (3, vec![]), "both were in use at once");
    }
}

#[test]
fn the_branch_that_the_examinee_went_on_with_counts() {
    let exam = &Exam::new("forward");
    let branches = |on_old: usize, on_new: usize| {
        let mut old = sit(exam, 0, 2);
        let mut new = moved(exam, &mut old, 0);
        answer(&mut old, on_old);
        answer(&mut new, on_new);
        outcome(exam, vec![old, new])
    };
    assert_eq!(branches(0, 4), (6, vec![Flag::Moved]));
    assert_eq!(branches(3, 1), (3, vec![Flag::Moved]));
    assert_eq!(branches(4, 1), (3, vec![Flag::Forked, Flag::Forked, Flag::Moved]), "a second end is shown");
    assert_eq!(branches(4, 0), (6, vec![]), "the new tablet was never used");

    let mut old = sit(exam, 0, 2);
    let [mut dying, mut new, unused, mut late] = [0, 0, 0, 5].map(|minute| moved(exam, &mut old, minute));
    answer(&mut dying, 1);
    answer(&mut new, 4);
    assert_eq!(outcome(exam, vec![revived(exam, dying), new]), (6, vec![Flag::Moved]), "it moved twice");
    let mut unheard = revived(exam, boot(exam, old.store().clone()));
    answer(&mut unheard, 3);
    unheard.leave().unwrap();
    assert_eq!(outcome(exam, vec![unheard, unused]), (5, vec![]), "a move that nobody used takes no answer");
    answer(&mut old, 4);
    answer(&mut late, 1);
    assert_eq!(outcome(exam, vec![old, late]), (6, vec![]), "it was finished before it moved");

    let mut old = sit(exam, 0, 2);
    let handover = old.handover(1).unwrap();
    assert!(exam.collect(scanned(handover.clone())).1[0].contains("to another tablet"));
    old.leave().unwrap();
    assert_eq!(old.handover(1).unwrap(), handover);
    old.take_over(&handover, b"fresh").and_then(|()| old.apply(0, Command::End)).unwrap();
    assert!(old.take_over(&handover, b"again").is_err());
}

#[test]
fn a_free_form_looks_the_same_after_a_move() {
    let exam = &Exam::new("free");
    proptest!(seeded(32), |(steps in prop::collection::vec((0..3_u8, 1..=QUESTIONS as u16, any::<bool>()), 0..40))| {
        let (mut old, mut shown) = (sit(exam, 0, 0), 1);
        for ((kind, number, is_on), second) in steps.into_iter().zip(1..) {
            let command = match kind {
                0 => Command::Visit(Place::Item(number)),
                1 => Command::Flag { place: Place::Item(number), is_on },
                _ => Command::Enter { number: shown.into(), entry: Entry::Choice(is_on.into()) },
            };
            shown = if kind == 0 { number } else { shown };
            old.apply(1000 * second, command).unwrap();
        }
        let mut new = moved(exam, &mut old, 0);
        prop_assert_eq!(new.list(), old.list());
        prop_assert_eq!(new.screen().unwrap(), old.screen().unwrap());
    });
}

#[test]
fn frames_join_in_any_order() {
    let shuffled = |code: String| (Just(split(&code)).prop_shuffle(), Just(code));
    proptest!(seeded(64), |((frames, code) in "[A-Z2-7]{1,3000}".prop_flat_map(shuffled))| {
        let mut joiner = Joiner::default();
        let codes = Vec::from_iter(frames.iter().map(|frame| joiner.add_any(frame).code));
        prop_assert_eq!(codes.iter().position(Option::is_some), Some(frames.len() - 1));
        prop_assert_eq!(codes.last(), Some(&Some(code)));
    });
}

#[test]
fn collect_takes_frames_from_a_scanner_and_says_if_one_is_missing() {
    let exam = &Exam::new("forward");
    let mut kiosk = sit(exam, 0, QUESTIONS);
    kiosk.apply(0, Command::CorrectId { sitting: 1, examinee: &"7".repeat(60) }).unwrap();
    let frames = split(&kiosk.result_code(1).unwrap().to_string());
    let twice = Vec::from_iter(frames.iter().rev().chain(&frames).cloned()).join("\r\n");
    let (sittings, refused) = exam.collect(scanned(twice.to_lowercase()));
    assert_eq!((sittings.len(), sittings[0].answered, refused.len()), (1, QUESTIONS, 0));
    let (sittings, refused) = exam.collect(scanned(frames[0].clone()));
    assert!(
        sittings.is_empty() && refused[0].contains(&format!("only 1 of a code's {} frames", frames.len()))
    );
}
