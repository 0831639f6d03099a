//! What a strand of topics still has to offer, and how well the rest of the exam could be made from it.

use core::ops::{Add, Sub};

use super::quota::Span;
use crate::bank::PassageRules;

/// How far a plan strays from the limits. Nothing is worse than to run out of questions.
pub(super) type Cost = u32;
const SHORT_PASSAGE: Cost = 1;
const EXTRA_PASSAGE: Cost = 2;
const MISSING_QUESTION: Cost = 8;

/// The passages that some of an exam takes, and its cost apart from their number.
#[derive(Clone, Copy, Default)]
pub(super) struct Forecast {
    passages: u32,
    cost: Cost,
}

impl Forecast {
    pub fn of_passages(passages: u16, is_short: bool) -> Self {
        Self { passages: passages.into(), cost: Cost::from(is_short) * SHORT_PASSAGE }
    }

    /// The cost of a whole exam.
    pub fn cost(self, limits: &PassageRules<'_>) -> Cost {
        self.cost + EXTRA_PASSAGE * self.passages.saturating_sub(limits.max_passages.into())
    }
}

impl Add for Forecast {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { passages: self.passages + other.passages, cost: self.cost + other.cost }
    }
}

impl Sub for Forecast {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { passages: self.passages - other.passages, cost: self.cost - other.cost }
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
        let mut needed = u32::from(self.span.least.saturating_sub(taken).saturating_sub(self.discrete));
        let (mut passages, mut fewest_questions) = (0, 0);
        for (index, &count) in self.passages.iter().enumerate().take(limits.max_questions.into()).rev() {
            if needed > 0 && count > 0 {
                let reach = index as u32 + 1;
                let used = needed.div_ceil(reach.max(1)).min(count.into());
                needed = needed.saturating_sub(used * reach);
                passages += used;
                fewest_questions += used * reach.min(limits.min_questions.into());
            }
        }
        let is_short = fewest_questions > self.span.most.saturating_sub(taken).into();
        Forecast { passages, cost: needed * MISSING_QUESTION + Cost::from(is_short) * SHORT_PASSAGE }
    }
}
