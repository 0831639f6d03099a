//! A bank's bytes, checked, and what selection and scoring read from them.

use serde::{Deserialize, Serialize};

use super::layout::partition_point;
use super::sections::Sections;
use super::{BankFile, BankLayout, Rules, Unfinished};
use crate::encoding::{self, Table};
use crate::estimate::CalibrationError;
use crate::{Curve, Error, FileKind, ModelKind, Network, Prior};

/// A part of the syllabus.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Topic<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its share of every exam, if there is a blueprint.
    pub share: Option<f32>,
}

/// An item's position in its bank.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemId(pub u16);

impl ItemId {
    /// The position as an index.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A checked view of the bytes that `thetabox pack` writes. Parameters, weights and text stay where they are.
///
/// ```
/// use thetabox_core::Bank;
///
/// # let bytes = include_bytes!("../../sample.bank");
/// let bank = Bank::open(bytes)?; // on a board, from `include_bytes!` or memory-mapped flash
/// // What a kiosk's `questions`, `items` and workspace have to cover:
/// assert_eq!((bank.longest_exam(), bank.items().len()), (5, 12));
/// assert!(bank.workspace_len() <= 1024);
/// # Ok::<(), thetabox_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Bank<'a> {
    pub(crate) layout: BankLayout<'a>,
    pub(super) sections: Sections<'a>,
    pub(super) calibration_errors: Table<'a, CalibrationError>,
    #[cfg(feature = "parts")]
    pub(super) marks: super::Entries<'a>,
    #[cfg(feature = "assembly")]
    pub(super) passages: super::passage_sections::Passages<'a>,
    pub(super) file: BankFile<'a>,
    pub(super) fingerprint: u64,
}

impl<'a> Bank<'a> {
    /// Checks the frame, the checksum and every record. The bytes need no alignment.
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let (file, checksum): (BankFile<'a>, _) = encoding::open(FileKind::Bank, bytes)?;
        let fingerprint = file.seal.get(0).map_or(checksum, |seal| u128::from_le_bytes(seal.tag) as u64);
        let (layout, rest) = postcard::take_from_bytes(file.layout).map_err(|_| FileKind::Bank.garbled())?;
        let sections = Sections::read(rest)?;
        let calibration_errors = sections.calibration_errors(&layout)?;
        let bank = Self {
            layout,
            sections,
            calibration_errors,
            #[cfg(feature = "parts")]
            marks: sections.marks()?,
            #[cfg(feature = "assembly")]
            passages: super::passage_sections::Passages::read(&sections)?,
            file,
            fingerprint,
        };
        if encoding::version_of(bytes) < Some(bank.version()) {
            return Err(FileKind::Bank.garbled());
        }
        bank.layout.check()?;
        bank.check_form()?;
        bank.check_passages()?;
        bank.check_secrets()?;
        Ok(bank)
    }

    /// What results name their bank by. It stays the same under a new passphrase.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The exam's title.
    pub fn title(&self) -> &'a str {
        self.layout.title
    }

    /// The language of the questions, such as `en`.
    pub fn language(&self) -> &'a str {
        self.layout.language
    }

    /// The model behind the items. A fixed form that is scored by its marks has none.
    pub fn model(&self) -> Option<ModelKind> {
        self.layout.model
    }

    /// The exam's rules.
    #[doc(hidden)]
    #[inline]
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

    /// The items that count towards a score. They come before the pretest items.
    pub fn scored_items(&self) -> impl ExactSizeIterator<Item = ItemId> + Clone + use<> {
        (0..self.layout.scored).map(ItemId)
    }

    /// Whether an item counts towards a score, as opposed to being pretested.
    #[inline]
    pub fn is_scored(&self, item: ItemId) -> bool {
        item.0 < self.layout.scored
    }

    /// The most questions that an exam asks, pretest questions included and written ones not.
    pub fn longest_exam(&self) -> usize {
        let rules = self.rules();
        let pretest = (self.items().len() - self.scored_items().len()).min(rules.pretest_items.into());
        usize::from(rules.max_items.min(self.layout.scored)) + pretest
    }

    /// Every topic.
    #[doc(hidden)]
    pub fn topics(&self) -> impl ExactSizeIterator<Item = Topic<'a>> + Clone + use<'a> {
        let BankLayout { topic_names, topic_weights, .. } = self.layout;
        let total: u32 = topic_weights.iter().map(u32::from).sum();
        (0..topic_names.ends.len()).map(move |topic| Topic {
            name: topic_names.text(topic).unwrap_or_default(),
            share: topic_weights.get(topic).map(|weight| f32::from(weight) / total as f32),
        })
    }

    /// The position of an item's topic in [`topics`](Self::topics).
    #[doc(hidden)]
    #[inline]
    pub fn topic_of(&self, item: ItemId) -> Option<usize> {
        let topic = self.layout.item_topics.get(item.index()).map(usize::from);
        topic.filter(|&topic| topic < self.layout.topic_names.ends.len())
    }

    /// The items that never share an exam with `item`.
    #[inline]
    pub fn enemies(&self, item: ItemId) -> impl Iterator<Item = ItemId> + use<'a> {
        let pairs = self.layout.enemies;
        let first =
            partition_point(0..pairs.len(), |at| pairs.get(at).is_some_and(|pair| pair.item < item.0));
        (first..pairs.len())
            .map_while(move |at| pairs.get(at).filter(|pair| pair.item == item.0))
            .map(|pair| ItemId(pair.enemy))
    }

    /// An item's response curve. That of a pretest item, or of any in a bank with no model, is a placeholder.
    #[inline]
    pub fn curve(&self, item: ItemId) -> Option<Curve<'a>> {
        self.layout.curve(item.index())
    }

    /// Whether a question that is not reached lowers the score. Marks are always out of the whole form.
    pub fn counts_unreached_as_wrong(&self) -> bool {
        self.rules().unfinished == Unfinished::Wrong || self.model().is_none()
    }

    /// The error in a scored item's curve, unless the bank takes it as known.
    #[doc(hidden)]
    #[inline]
    pub fn calibration_error(&self, item: ItemId) -> Option<CalibrationError> {
        self.calibration_errors.get(item.index())
    }
}
