//! What each score of an item is worth in a form with no model.

use core::fmt;
use core::iter::Sum;

use super::{Bank, HAS_PARTS, ItemId};
use crate::encoding::Table;

/// A bank holds marks in these parts of one. Hundredths, thirds, sevenths and ninths are all whole in them.
pub const MARK_UNITS: u32 = 63_000;

/// A number of marks, exact to a hundredth.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Marks {
    /// A hundred for each mark.
    pub hundredths: u32,
}

impl From<Marks> for f32 {
    fn from(marks: Marks) -> Self {
        marks.hundredths as f32 / 100.0
    }
}

/// As a number, which has no fraction if it is whole.
impl serde::Serialize for Marks {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.hundredths % 100 {
            0 => serializer.serialize_u32(self.hundredths / 100),
            _ => serializer.serialize_f64(f64::from(self.hundredths) / 100.0),
        }
    }
}

impl Marks {
    /// A whole number of marks.
    pub const fn whole(marks: u32) -> Self {
        Self { hundredths: marks.saturating_mul(100) }
    }
}

impl Sum for Marks {
    fn sum<I: Iterator<Item = Self>>(marks: I) -> Self {
        Self { hundredths: marks.fold(0, |sum, marks| sum.saturating_add(marks.hundredths)) }
    }
}

impl fmt::Display for Marks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f64::from(self.hundredths) / 100.0).fmt(formatter)
    }
}

impl<'a> Bank<'a> {
    /// The highest score that an answer to `item` can get.
    #[inline]
    pub fn highest_score(&self, item: ItemId) -> Option<u8> {
        let of_marks = self.marks_of(item).len().saturating_sub(1).try_into().unwrap_or(u8::MAX);
        Some(self.curve(item)?.highest_score().max(of_marks))
    }

    /// What `score` is worth. Unless the author gave the question other marks, each point is one.
    #[inline]
    pub fn marks(&self, item: ItemId, score: u8) -> Marks {
        self.total_marks([(item, score)])
    }

    /// What these scores are worth together. Only the sum is rounded, so that three thirds make one.
    #[inline(always)]
    pub(crate) fn total_marks(&self, scores: impl IntoIterator<Item = (ItemId, u8)>) -> Marks {
        let scores = scores.into_iter();
        if !HAS_PARTS {
            return Marks::whole(scores.map(|(_, score)| u32::from(score)).sum());
        }
        let units: u64 = scores.map(|(item, score)| u64::from(self.mark_units(item, score))).sum();
        let hundredth = u64::from(MARK_UNITS / 100);
        Marks { hundredths: ((units + hundredth / 2) / hundredth).try_into().unwrap_or(u32::MAX) }
    }

    /// What `score` is worth, as the bank holds it.
    #[doc(hidden)]
    pub fn mark_units(&self, item: ItemId, score: u8) -> u32 {
        self.marks_of(item).get(score.into()).unwrap_or(MARK_UNITS * u32::from(score))
    }

    /// What the best answer to `item` is worth.
    pub fn full_marks(&self, item: ItemId) -> Marks {
        self.marks(item, self.highest_score(item).unwrap_or(0))
    }

    /// The marks to tell an examinee of: those of each question, in a form with no model where some are not one.
    pub fn stated_marks(&self, item: ItemId) -> Option<Marks> {
        let is_weighted = || self.scored_items().any(|item| self.full_marks(item) != Marks::whole(1));
        (self.model().is_none() && self.needs(crate::Capability::Marks) && is_weighted())
            .then(|| self.full_marks(item))
    }

    /// The same bank with these in place of its section of marks, as after the correction of a key.
    #[cfg(feature = "parts")]
    #[doc(hidden)]
    pub fn with_marks(self, marks: super::Entries<'a>) -> Self {
        Self { marks, ..self }
    }

    #[inline(always)]
    fn marks_of(&self, _item: ItemId) -> Table<'a, u32> {
        #[cfg(feature = "parts")]
        return Table::new(self.marks.get(_item.index()).unwrap_or_default());
        #[cfg(not(feature = "parts"))]
        Table::default()
    }
}
