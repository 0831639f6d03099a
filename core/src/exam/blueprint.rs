//! Keeps every topic within one item of its share, at every length.
//!
//! A topic may be asked once that would not put it a whole item ahead, and must be before it falls a whole item
//! behind. This is earliest-deadline-first scheduling, which meets every deadline if any order does.

use super::Answer;
use crate::Bank;
use crate::bank::MAX_TOPICS;

/// A bit for each topic.
pub(super) type Topics = u64;

/// The number of scored answers in each topic, and in all.
#[inline(always)]
pub(super) fn counts(bank: &Bank<'_>, answers: &[Answer]) -> ([u16; MAX_TOPICS], u32) {
    let (mut counts, mut scored) = ([0; MAX_TOPICS], 0);
    for answer in answers.iter().filter(|answer| bank.is_scored(answer.item)) {
        scored += 1;
        if let Some(count) = bank.topic_of(answer.item).and_then(|topic| counts.get_mut(topic)) {
            *count += 1;
        }
    }
    (counts, scored)
}

/// The topics that the next scored question may come from, leaving out the `spent` ones, which have no item left.
/// There are none if another question would take any topic more than one item from its share.
pub(super) fn due(bank: &Bank<'_>, answers: &[Answer], spent: Topics) -> Topics {
    let (counts, scored) = counts(bank, answers);
    let (length, weights) = (scored + 1, bank.layout.topic_weights);
    let total: u32 = weights.iter().map(u32::from).sum();
    let (mut due, mut earliest) = (0, u32::MAX);
    for (topic, (weight, &count)) in weights.iter().map(u32::from).zip(&counts).enumerate() {
        let (bit, owed, given) = (1 << topic, length * weight, u32::from(count) * total);
        if spent & bit != 0 {
            if owed > given + total {
                return 0;
            }
        } else if given < owed {
            let deadline = (given + total).div_ceil(weight.max(1));
            if deadline < earliest {
                (due, earliest) = (bit, deadline);
            } else if deadline == earliest {
                due |= bit;
            }
        }
    }
    due
}
