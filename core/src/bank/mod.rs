//! A packed exam, read in place.

pub(crate) mod layout;
mod question;
mod rules;

use layout::BankLayout;
pub use question::{MAX_OPTIONS, Question};
pub use rules::Rules;
use serde::{Deserialize, Serialize};

use crate::format::{self, FileKind};
use crate::{Curve, Error, ModelKind, Network, Prior};

/// An item's position in its bank.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemId(pub u16);

impl ItemId {
    /// The position as an index.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A checked view of the bytes that `thetabox pack` writes. Parameters, weights and text stay where they are.
#[derive(Debug, Clone)]
pub struct Bank<'a> {
    pub(crate) layout: BankLayout<'a>,
    fingerprint: u64,
}

impl<'a> Bank<'a> {
    /// Checks the frame, the checksum and every record. The bytes need no alignment.
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let (layout, fingerprint): (BankLayout<'a>, _) = format::open(FileKind::Bank, bytes)?;
        layout.check()?;
        Ok(Self { layout, fingerprint })
    }

    /// The file's checksum, which results carry to name their bank.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The exam's title.
    pub fn title(&self) -> &'a str {
        self.layout.title
    }

    /// The model behind the items.
    pub fn model(&self) -> ModelKind {
        self.layout.model
    }

    /// The exam's rules.
    pub fn rules(&self) -> &Rules {
        &self.layout.rules
    }

    /// The ability distribution.
    pub fn prior(&self) -> Prior<'a> {
        self.layout.prior
    }

    /// A DRM's examinee network.
    pub fn network(&self) -> Option<&Network<'a>> {
        self.layout.network.as_ref()
    }

    /// Every item.
    pub fn items(&self) -> impl ExactSizeIterator<Item = ItemId> + Clone + use<> {
        (0..self.layout.items.len() as u16).map(ItemId)
    }

    /// An item's response curve.
    #[inline]
    pub fn curve(&self, item: ItemId) -> Option<Curve<'a>> {
        self.layout.items.get(item.index()).map(|record| self.layout.curve(record))
    }

    /// An item's name and wording.
    pub fn question(&self, item: ItemId) -> Option<Question<'a>> {
        self.layout.question(item.index())
    }

    /// Whether every item has options to choose from, so that a person can sit the exam.
    pub fn has_wording(&self) -> bool {
        self.items().all(|item| self.question(item).is_some_and(|question| question.options.len() > 1))
    }
}
