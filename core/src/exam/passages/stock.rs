//! What a strand of topics still has to offer, and how well the rest of the exam could be made from it.

use core::ops::{Add, Sub};

use super::quota::Span;
use crate::bank::PassageRules;

/// How far a plan strays from the limits. Nothing is worse than to run out of questions.
pub(super) type Cost = u32;
const SHORT_PASSAGE: Cost = 1;
const EXTRA_PASSAGE: Cost = 2;
pub(super) const MISSING_QUESTION: Cost = 1 << 10;

/// The fewest passages that some of an exam takes, and its cost apart from their number.
#[derive(Clone, Copy, Default)]
pub(super) struct Forecast {
    passages: u32,
    /// The questions that it has with those passages.
    fewest: u32,
    most: u32,
    /// The further questions that the blueprint has room for, and the number of strands that have any such room.
    room: u32,
    open_strands: u32,
    /// The strands that have room for another passage of `min_questions`.
    roomy_strands: u32,
    cost: Cost,
}

impl Forecast {
    pub fn of_passages(passages: u16, is_short: bool) -> Self {
        Self { passages: passages.into(), cost: Cost::from(is_short) * SHORT_PASSAGE, ..Self::default() }
    }

    /// The cost of a whole exam, which is to have `left` more questions.
    pub fn cost(self, limits: &PassageRules<'_>, left: u16) -> Cost {
        // Shares are rounded, so each strand may be served and the exam still lack questions.
        let (lacking, longest) =
            (u32::from(left).saturating_sub(self.most), limits.max_questions.max(1).into());
        let is_short = self.fewest + lacking.div_ceil(longest) * u32::from(limits.min_questions)
            > left.into()
            || (lacking > 0 && self.roomy_strands == 0);
        // A further passage adds only what its strand has room for.
        let more = lacking.div_ceil(self.room.div_ceil(self.open_strands.max(1)).min(longest).max(1));
        let extra = (self.passages + more).saturating_sub(limits.max_passages.into());
        self.cost + EXTRA_PASSAGE * extra + SHORT_PASSAGE * Cost::from(is_short)
    }

    fn zip(self, other: Self, join: impl Fn(u32, u32) -> u32) -> Self {
        Self {
            passages: join(self.passages, other.passages),
            fewest: join(self.fewest, other.fewest),
            most: join(self.most, other.most),
            room: join(self.room, other.room),
            open_strands: join(self.open_strands, other.open_strands),
            roomy_strands: join(self.roomy_strands, other.roomy_strands),
            cost: join(self.cost, other.cost),
        }
    }
}

impl Add for Forecast {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, u32::saturating_add)
    }
}

impl Sub for Forecast {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, u32::saturating_sub)
    }
}

/// A strand's unread passages and discrete items, and the questions that it is to give.
#[derive(Clone, Copy, Default)]
pub(super) struct Stock {
    pub span: Span,
    pub discrete: u16,
    /// The number of passages that can give 1, 2, … questions.
    passages: [u8; PassageRules::MOST_QUESTIONS],
}

impl Stock {
    /// With one more or one fewer of the passages that can give `reach` questions.
    pub fn change(&mut self, reach: u16, by: i8) {
        if let Some(count) = self.passages.get_mut(usize::from(reach).wrapping_sub(1)) {
            *count = count.saturating_add_signed(by);
        }
    }

    /// The rest of the strand after `taken` more questions, in as few passages as can be.
    pub fn forecast(&self, taken: u16, limits: &PassageRules<'_>) -> Forecast {
        let [least, most] = [self.span.least, self.span.most].map(|it| u32::from(it.saturating_sub(taken)));
        let mut needed = least.saturating_sub(self.discrete.into());
        let (mut passages, mut fewest_questions, mut most_questions) = (0, 0, u32::from(self.discrete));
        for (index, &count) in self.passages.iter().enumerate().take(limits.max_questions.into()).rev() {
            if needed > 0 && count > 0 {
                let reach = index as u32 + 1;
                let used = needed.div_ceil(reach.max(1)).min(count.into());
                needed = needed.saturating_sub(used * reach);
                passages += used;
                most_questions += used * reach;
                fewest_questions += used * reach.min(limits.min_questions.into());
            }
        }
        let cost = needed * MISSING_QUESTION + Cost::from(fewest_questions > most) * SHORT_PASSAGE;
        let given = most_questions.min(most).max(least);
        Forecast {
            passages,
            fewest: fewest_questions.min(most).max(least),
            most: given,
            room: most.saturating_sub(given),
            open_strands: (most > given).into(),
            roomy_strands: (fewest_questions + u32::from(limits.min_questions) <= most).into(),
            cost,
        }
    }
}
