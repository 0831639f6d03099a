//! The fuzzer's targets, on a few thousand seeded changes to its samples.

pub mod targets;

use proptest::prelude::*;
use proptest::sample::Index;
use targets::Target;

use crate::support::seeded;

/// A change to one byte, or the loss or repetition of a few.
fn edit(bytes: &mut Vec<u8>, (at, kind, value): (Index, u8, u8)) {
    // The first byte chooses how the rest is wrapped.
    let at = 1 + at.index(bytes.len() - 1);
    let end = bytes.len().min(at + usize::from(value % 24));
    match kind {
        0 => drop(bytes.drain(at + 1..end.max(at + 1))),
        1 => bytes.extend_from_within(at..end),
        2 | 3 => bytes[at] ^= 1 << (value % 8),
        4 | 5 => bytes[at] = [0, 1, 0x7F, 0x80, 0xFF][usize::from(value % 5)],
        _ => bytes[at] = value,
    }
}

fn survives(target: &Target, cases: u32) {
    let samples = (target.samples)();
    let refused = samples.iter().filter(|sample| !(target.run)(sample));
    let refused = Vec::from_iter(refused.map(|sample| String::from_utf8_lossy(sample)));
    assert!(refused.is_empty(), "sound samples were refused: {refused:#?}");
    let used = std::cell::Cell::new(0);
    let edits = prop::collection::vec((any::<Index>(), 0..8_u8, any::<u8>()), 1..4);
    proptest!(seeded(cases), |(sample: Index, edits in edits)| {
        let mut bytes = sample.get(&samples).clone();
        edits.into_iter().for_each(|change| edit(&mut bytes, change));
        used.set(used.get() + u32::from((target.run)(&bytes)));
    });
    assert!(used.get() > cases / 20, "only {} of {cases} got past the decoder", used.get());
}

#[test]
fn a_changed_model_is_refused_or_scores() {
    survives(&targets::MODEL, 1000);
}

#[test]
fn a_changed_bank_is_refused_or_can_be_sat() {
    survives(&targets::BANK, 1000);
}

#[test]
fn a_changed_journal_is_refused_or_resumes() {
    survives(&targets::JOURNAL, 500);
}

#[test]
fn a_changed_result_is_refused_or_collected() {
    survives(&targets::RESULT, 1000);
}

#[test]
fn a_changed_message_between_tablet_and_hub_is_refused_or_heard() {
    survives(&targets::LINK, 60);
}

#[test]
fn a_changed_gift_file_is_refused_or_packs() {
    survives(&targets::GIFT, 1000);
}

#[test]
fn a_changed_aiken_file_is_refused_or_packs() {
    survives(&targets::AIKEN, 1000);
}

#[test]
fn a_changed_table_is_refused_or_packs() {
    survives(&targets::TABLE, 1000);
}

#[test]
fn a_changed_moodle_file_is_refused_or_packs() {
    survives(&targets::MOODLE, 1000);
}

#[test]
fn a_changed_qti_file_or_package_is_refused_or_packs() {
    survives(&targets::QTI, 1000);
}
