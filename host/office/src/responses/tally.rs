//! Counts of a column's tokens, and the cells that they become.

use super::token::{self, SKIPPED};

/// Until the table is finished, a cell holds its score below this bit, and above it 1 + the option chosen.
pub const CHOICE_SHIFT: u8 = 4;

pub const SCORE_BITS: u8 = (1 << CHOICE_SHIFT) - 1;

/// A forfeited question until then: no score, and an option that no question has.
pub const FORFEIT: u8 = !SCORE_BITS;

/// The answers that occur.
pub fn seen(tally: &Tally) -> impl DoubleEndedIterator<Item = u8> {
    (0..SKIPPED).filter(|&token| tally[usize::from(token)] > 0)
}

pub fn add(sum: &mut Tally, more: &Tally) {
    sum.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

/// How often each token occurs.
pub type Tally = [u32; token::RESPONSES];
