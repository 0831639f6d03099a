//! Which items share a passage, how an adaptive exam takes passages, and how far their answers lean together.

use serde::{Deserialize, Serialize};

use super::sections::Sections;
use super::{Bank, Entries, ItemId, MAX_TOPICS, Section, Selection};
use crate::encoding::{self, Table};
use crate::{Error, FileKind};

/// What [`Section::PASSAGE_RULES`] holds. Its limits count scored questions, and the passages that have any.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct PassageRules<'a> {
    /// The fewest questions on a passage that has as many.
    pub min_questions: u8,
    /// The most questions on a passage.
    pub max_questions: u8,
    /// The most passages in an exam.
    pub max_passages: u16,
    /// For each passage, a table of its items in rising order.
    #[serde(borrow)]
    pub items: Entries<'a>,
    /// For each passage, `min_questions` or all that it can give, if that is less.
    #[serde(borrow)]
    pub least: Table<'a, u8>,
    /// For each topic of the blueprint, the number of its strand: the topics that passages join it to.
    #[serde(borrow)]
    pub strands: Table<'a, u8>,
}

impl<'a> PassageRules<'a> {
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

/// The sections on passages, decoded once.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Passages<'a> {
    of_item: Table<'a, u16>,
    rules: Option<PassageRules<'a>>,
    testlet_variance: f32,
}

impl<'a> Passages<'a> {
    #[cfg_attr(not(feature = "assembly"), expect(dead_code))]
    pub fn read(sections: &Sections<'a>) -> Result<Self, Error> {
        let (rules, variance) =
            (sections.get(Section::PASSAGE_RULES), sections.get(Section::TESTLET_VARIANCE));
        Ok(Self {
            of_item: Table::new(sections.get(Section::PASSAGES).unwrap_or_default()),
            rules: rules.map(|bytes| encoding::decode(FileKind::Bank, bytes)).transpose()?,
            testlet_variance: variance.map_or(Ok(0.0), |bytes| encoding::decode(FileKind::Bank, bytes))?,
        })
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
