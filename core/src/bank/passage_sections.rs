//! What a bank stores about its passages.

use serde::{Deserialize, Serialize};

use super::sections::Sections;
use super::{Entries, Section};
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

/// The sections on passages, decoded once.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Passages<'a> {
    pub of_item: Table<'a, u16>,
    pub rules: Option<PassageRules<'a>>,
    pub testlet_variance: f32,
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
