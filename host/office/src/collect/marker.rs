//! All that scores the sittings of one bank.

use thetabox_core::{Answer, Bank, ItemId, Key, Marks};

use super::corrections::Corrections;
use crate::error::ResultsError;
use crate::pack::{OwnedEntries, marks_table};
use crate::{Result, seal};

/// A bank whose results are to be collected.
pub struct OpenBank<'a> {
    pub(super) name: String,
    pub(super) bank: Bank<'a>,
    pub(super) key: Key,
    /// The bank's file without its seal.
    pub(super) plain: Vec<u8>,
}

impl<'a> OpenBank<'a> {
    /// Checks `key`, and every question under it. Messages call the bank `name`.
    pub fn new(name: impl Into<String>, bank: Bank<'a>, key: Key) -> Result<Self> {
        Ok(Self { name: name.into(), plain: seal::unseal(&bank, &key)?, bank, key })
    }
}

/// All that scores one bank's sittings.
pub(super) struct Marker<'a> {
    pub(super) open: &'a OpenBank<'a>,
    pub(super) plain: Bank<'a>,
    pub(super) dropped: Vec<ItemId>,
    /// The scored questions of a form with no model.
    pub(super) form: Vec<ItemId>,
    /// What the scores of each item are worth, after any correction.
    pub(super) marks: OwnedEntries,
    pub(super) corrected: Corrections<'a>,
    /// The same for all versions of one exam.
    pub(super) exam: usize,
}

impl<'a> Marker<'a> {
    pub(super) fn new(
        open: &'a OpenBank<'a>,
        plain: Bank<'a>,
        dropped: Vec<ItemId>,
        form: Vec<ItemId>,
        corrected: Corrections<'a>,
    ) -> Self {
        let of_item = |item: ItemId| match corrected.get(&item.index()) {
            Some(correction) => correction.scores.marks.clone(),
            None => (0..=plain.highest_score(item).unwrap_or(0))
                .map(|score| plain.mark_units(item, score))
                .collect(),
        };
        let marks: Vec<Vec<u32>> = plain.items().map(of_item).collect();
        Self {
            open,
            marks: marks_table(marks.iter().map(Vec::as_slice)),
            plain,
            dropped,
            form,
            corrected,
            exam: 0,
        }
    }

    /// The bank, with the marks that its corrected keys give.
    pub(super) fn as_corrected(&self) -> Bank<'_> {
        self.open.bank.clone().with_marks(self.marks.view())
    }

    /// The marks of a form with no model, as it was packed.
    pub(super) fn packed_marks(&self) -> Marks {
        self.form.iter().map(|&item| self.plain.full_marks(item)).sum()
    }

    /// The same, as it is now scored.
    pub(super) fn full_marks(&self) -> Marks {
        self.full_marks_of(self.form.iter().copied())
    }

    /// The same for one sitting, whose draw may or may not have had a question that is now dropped.
    pub(super) fn full_marks_for(&self, answers: &[Answer], unreached: &[ItemId]) -> Marks {
        if !self.plain.form().varies() {
            return self.full_marks();
        }
        self.full_marks_of(answers.iter().map(|answer| answer.item).chain(unreached.iter().copied()))
    }

    fn full_marks_of(&self, items: impl Iterator<Item = ItemId>) -> Marks {
        let bank = self.as_corrected();
        let counted = items.filter(|item| bank.is_scored(*item) && !self.dropped.contains(item));
        counted.map(|item| bank.full_marks(item)).sum()
    }
}

/// The position of the bank that a result or journal names.
pub(super) fn bank_with(fingerprint: u64, banks: &[Marker<'_>]) -> Result<usize> {
    banks
        .iter()
        .position(|marker| marker.open.bank.fingerprint() == fingerprint)
        .ok_or(ResultsError::OtherBank(fingerprint).into())
}
