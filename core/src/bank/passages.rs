//! Which items share a passage, how an adaptive exam takes passages, and how far their answers lean together.

use super::passage_sections::{PassageRules, Passages};
use super::{Bank, ItemId, MAX_TOPICS, Selection};
use crate::Error;

impl<'a> PassageRules<'a> {
    /// To keep these limits, a sitting doubles a passage's odds of admission at most this many times.
    pub const MOST_DOUBLINGS: u32 = 4;

    /// The largest `max_questions`.
    pub const MOST_QUESTIONS: usize = 20;

    /// The number of every passage.
    pub fn passages(&self) -> core::ops::Range<u16> {
        0..self.least.len() as u16
    }

    /// A passage's items. The scored ones come first.
    #[inline]
    pub fn items_on(&self, passage: u16) -> impl Iterator<Item = ItemId> + Clone + use<'a> {
        let rows = self.items.get(passage.into()).unwrap_or_default().as_chunks().0;
        rows.iter().map(|&row| ItemId(u16::from_le_bytes(row)))
    }

    /// The fewest questions that a passage is to get.
    #[inline]
    pub fn least_on(&self, passage: u16) -> u16 {
        self.least.get(passage.into()).map_or(1, u16::from)
    }
}

impl<'a> Bank<'a> {
    /// The number of the passage that an item is about.
    #[doc(hidden)]
    #[inline(always)]
    pub fn passage_of(&self, item: ItemId) -> Option<u16> {
        self.passages()?.of_item.get(item.index()).filter(|&passage| passage != u16::MAX)
    }

    /// The limits on passages, if the exam chooses them as units.
    #[doc(hidden)]
    #[inline(always)]
    pub fn passage_rules(&self) -> Option<&PassageRules<'a>> {
        self.passages()?.rules.as_ref()
    }

    /// The variance of an examinee's ability from one passage to another, if standard errors allow for any.
    #[inline(always)]
    pub fn testlet_variance(&self) -> Option<f32> {
        Some(self.passages()?.testlet_variance).filter(|variance| variance.to_bits() != 0)
    }

    #[inline(always)]
    fn passages(&self) -> Option<&Passages<'a>> {
        #[cfg(feature = "assembly")]
        return Some(&self.passages);
        #[cfg(not(feature = "assembly"))]
        None
    }

    #[inline(always)]
    pub(super) fn check_passages(&self) -> Result<(), Error> {
        let is_sound = |rules: &PassageRules<'_>| {
            let is_listed = |passage| rules.items_on(passage).all(|it| self.passage_of(it) == Some(passage));
            self.rules().selection != Selection::Fixed
                && (1..=rules.max_questions).contains(&rules.min_questions)
                && usize::from(rules.max_questions) <= PassageRules::MOST_QUESTIONS
                && rules.strands.len() == self.layout.topic_weights.len()
                && rules.strands.iter().all(|strand| usize::from(strand) < MAX_TOPICS)
                && rules.passages().all(is_listed)
        };
        let Some(passages) = self.passages() else { return Ok(()) };
        let sound = (passages.of_item.is_empty() || passages.of_item.len() == self.items().len())
            && (0.0..=1e3).contains(&passages.testlet_variance)
            && passages.rules.as_ref().is_none_or(is_sound);
        Error::unless(sound, "its passages are wrong")
    }
}
