//! All that scores the sittings of one bank.

use foldhash::HashMap;
use thetabox_core::{Bank, ItemId, Key, Question};

use crate::error::ResultsError;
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
    /// With no model: the number of questions in the form, and how many of them are not dropped.
    pub(super) form_length: (usize, usize),
    pub(super) corrected: Corrections<'a>,
    /// The same for all versions of one exam.
    pub(super) exam: usize,
}

/// The position of the bank that a result or journal names.
pub(super) fn bank_with(fingerprint: u64, banks: &[Marker<'_>]) -> Result<usize> {
    banks
        .iter()
        .position(|marker| marker.open.bank.fingerprint() == fingerprint)
        .ok_or(ResultsError::OtherBank(fingerprint).into())
}

/// Corrected questions, by the item's position in the bank.
pub(super) type Corrections<'a> = HashMap<usize, Question<'a>>;
