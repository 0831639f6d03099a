//! What a bank file holds, field by field, and the checks that make it safe to use.

use core::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Rules, Selection};
use crate::encoding::{Table, record};
use crate::model::{Shape, Surprise};
use crate::{Curve, Error, Method, ModelKind, Network, Prior};

/// The most options that a question can have. Each takes stack, so there are fewer without the feature `parts`.
pub const MAX_OPTIONS: usize = if HAS_PARTS { 26 } else { USUAL_OPTIONS };
/// The most options that every device can show.
pub const USUAL_OPTIONS: usize = 10;
/// The longest typed answer or examinee's id, in bytes of UTF-8.
pub const MAX_TYPED: usize = 64;
/// The most topics that a blueprint can have.
pub const MAX_TOPICS: usize = 64;
/// The most written questions in one exam.
pub const MAX_WRITTEN_QUESTIONS: usize = 50;
/// The longest written answer, in Unicode characters. Any such answer fits a spreadsheet's cell, and one record.
pub const MAX_WRITTEN_CHARACTERS: usize = 16_000;
/// Whether the feature `written` is on. If not, the compiler drops that feature's code. The small functions that
/// return this are `inline(always)`, so that the compiler sees the constant even when it optimises for size.
pub(crate) const CAN_WRITE: bool = cfg!(feature = "written");
/// The same for the feature `parts`.
pub(crate) const HAS_PARTS: bool = cfg!(feature = "parts");
/// The same for the feature `assembly`.
pub(crate) const CAN_ASSEMBLE: bool = cfg!(feature = "assembly");

/// The public part of a bank: all that selection and scoring need.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BankLayout<'a> {
    /// The exam's title.
    pub title: &'a str,
    /// The language of the questions.
    pub language: &'a str,
    /// The model behind the items; a form scored by its marks has none.
    pub model: Option<ModelKind>,
    /// How the exam runs.
    pub rules: Rules,
    /// The ability distribution.
    #[serde(borrow)]
    pub prior: Prior<'a>,
    /// The scored items, band after band or in a fixed form's order, and then the pretest items.
    #[serde(borrow)]
    pub items: Table<'a, ItemRecord>,
    /// Each item's further parameters. Empty if no item has any, which spares a small board's flash.
    #[serde(borrow)]
    pub shapes: Table<'a, ItemShape>,
    /// The number of scored items.
    pub scored: u16,
    /// The step difficulties of all partial-credit items.
    #[serde(borrow)]
    pub steps: Table<'a, f32>,
    /// The bands, most informative first. A fixed form has none.
    #[serde(borrow)]
    pub bands: Table<'a, Band>,
    /// Sympson and Hetter's parameters: each scored item is open to (this + 1) / 65,536 of sittings. Empty
    /// without exposure control.
    #[serde(borrow)]
    pub admissions: Table<'a, u16>,
    /// Each item's position in `topic_names`; a position past its end is no topic.
    #[serde(borrow)]
    pub item_topics: Table<'a, u8>,
    /// The topics' names.
    #[serde(borrow)]
    pub topic_names: Entries<'a>,
    /// The blueprint: each topic's share of the exam is its share of these. Empty without one.
    #[serde(borrow)]
    pub topic_weights: Table<'a, u16>,
    /// Each pair of enemies, both ways round, in order of item.
    #[serde(borrow)]
    pub enemies: Table<'a, EnemyPair>,
    /// The grades' names, lowest first.
    #[serde(borrow)]
    pub grade_names: Entries<'a>,
    /// The lowest scale score of each grade but the first.
    #[serde(borrow)]
    pub cuts: Table<'a, f32>,
    /// The number of items whose answer is typed.
    pub typed: u16,
    /// The number of images.
    pub images: u16,
    /// A DRM's examinee network.
    #[serde(borrow)]
    pub network: Option<Network<'a>>,
    /// With a network, each scored item's extra loss for fold-in.
    #[serde(borrow)]
    pub surprises: Table<'a, Surprise>,
    /// The most characters in the answer to each written question.
    #[serde(borrow)]
    pub written: Table<'a, u16>,
    /// The time kept for the written questions, beyond [`Rules::seconds`].
    pub written_seconds: u32,
}

record! {
    /// An item's parameters. Those of an item that was never calibrated are placeholders.
    pub struct ItemRecord {
        /// The slope, which is positive.
        pub discrimination: f32,
        /// The difficulty, or the mean of the steps.
        pub difficulty: f32,
    }
}

record! {
    /// The parameters that a 2PL item does without.
    pub struct ItemShape {
        /// The lower asymptote.
        pub guessing: f32,
        /// Where the item's steps start in [`BankLayout::steps`].
        pub first_step: u32,
        /// The number of steps, or 0 for a right/wrong item.
        pub steps: u8,
    }
}

record! {
    /// A run of items of similar discrimination, in order of difficulty.
    ///
    /// No item in it has more information at θ than `1 / (least_variance + falloff × (θ − b)²)`.
    pub struct Band {
        /// One past the band's last item.
        pub end: u16,
        /// At most the reciprocal of any of its items' highest information.
        pub least_variance: f32,
        /// How fast information must fall away from an item's difficulty.
        pub falloff: f32,
    }
}

record! {
    /// Once `item` has been asked, `enemy` is not.
    pub struct EnemyPair {
        /// The item asked.
        pub item: u16,
        /// The item that it rules out.
        pub enemy: u16,
    }
}

/// Byte strings of any length, any of which can be reached at once.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Entries<'a> {
    /// Where each ends in `bytes`.
    #[serde(borrow)]
    pub ends: Table<'a, u32>,
    /// All of them, one after another.
    #[serde(borrow)]
    pub bytes: Table<'a, u8>,
}

impl<'a> Entries<'a> {
    pub(crate) fn get(&self, index: usize) -> Option<&'a [u8]> {
        let start = index.checked_sub(1).map_or(Some(0), |previous| self.ends.get(previous))?;
        self.bytes.bytes().get(start as usize..self.ends.get(index)? as usize)
    }

    pub(crate) fn text(&self, index: usize) -> Option<&'a str> {
        core::str::from_utf8(self.get(index)?).ok()
    }

    fn is_text(&self) -> bool {
        (0..self.ends.len()).all(|index| self.text(index).is_some())
    }
}

/// The first position in `range` that is not `before`, by bisection.
#[inline]
pub(super) fn partition_point(range: Range<usize>, before: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut length) = (range.start, range.len());
    while length > 1 {
        let half = length / 2;
        low = core::hint::select_unpredictable(before(low + half), low + half, low);
        length -= half;
    }
    low + usize::from(length == 1 && before(low))
}

impl<'a> BankLayout<'a> {
    #[inline]
    pub(crate) fn curve(&self, index: usize) -> Option<Curve<'a>> {
        let ItemRecord { discrimination, difficulty } = self.items.get(index)?;
        let ItemShape { guessing, first_step, steps } = self.shapes.get(index).unwrap_or_default();
        let shape = if steps == 0 {
            Shape::RightWrong { difficulty, guessing }
        } else {
            let first = first_step as usize;
            Shape::PartialCredit {
                steps: self.steps.slice(first..first.saturating_add(steps.into())).unwrap_or_default(),
            }
        };
        Some(Curve { discrimination, shape })
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let (count, scored) = (self.items.len(), usize::from(self.scored));
        // Only an exam of written questions alone does without items.
        let fewest = u16::from(!CAN_WRITE || count > 0 || self.written.is_empty() || self.model.is_some());
        let sized = (fewest.into()..=count).contains(&scored)
            && count <= usize::from(u16::MAX)
            && (self.shapes.is_empty() || self.shapes.len() == count)
            && self.item_topics.len() == count
            && (self.admissions.is_empty() || self.admissions.len() == scored);
        Error::unless(sized, "its tables differ in their number of items")?;
        self.rules.check(fewest)?;
        self.prior.checked()?;
        for (index, record) in self.items.iter().enumerate() {
            self.curve(index).map(Curve::checked).transpose()?;
            Error::unless(
                record.discrimination >= 1e-3 && record.difficulty.is_finite(),
                "an item is unsound",
            )?;
        }
        Error::unless(self.has_sound_bands(), "its bands are wrong")?;
        Error::unless(self.has_sound_blueprint(), "its topics or enemies are wrong")?;
        Error::unless(self.has_sound_grades(), "its grades are wrong")?;
        Error::unless(!CAN_WRITE || self.has_sound_limits(), "its written questions are wrong")?;
        match self.network {
            Some(network) => {
                let sound =
                    self.surprises.len() == scored && self.surprises.iter().all(|extra| extra.is_sound());
                Error::unless(sound, "its fold-in weights are wrong")?;
                network.check()
            }
            None if self.rules.method == Method::FoldIn => Err(Error::NoNetwork),
            None => Ok(()),
        }
    }

    fn has_sound_bands(&self) -> bool {
        let (mut start, mut floor) = (0, 0.0);
        for band in self.bands.iter() {
            let items = self.items.slice(start..band.end.into()).unwrap_or_default();
            let ordered = items.iter().is_sorted_by_key(|record| record.difficulty);
            if !(ordered && !items.is_empty() && band.least_variance >= floor && band.falloff >= 0.0) {
                return false;
            }
            (start, floor) = (band.end.into(), band.least_variance);
        }
        self.rules.selection == Selection::Fixed
            || (self.model.is_some() && start == usize::from(self.scored))
    }

    fn has_sound_blueprint(&self) -> bool {
        let topics = self.topic_weights.len();
        let weighted = topics == self.topic_names.ends.len()
            && topics <= MAX_TOPICS
            && self.topic_weights.iter().all(|weight| weight > 0)
            && self.topic_weights.iter().map(u32::from).sum::<u32>() <= u16::MAX.into()
            && self.item_topics.iter().take(self.scored.into()).all(|topic| usize::from(topic) < topics);
        (topics == 0 || weighted)
            && self.topic_names.is_text()
            && self.enemies.iter().is_sorted_by_key(|pair| pair.item)
            && self.enemies.iter().all(|pair| usize::from(pair.enemy) < self.items.len())
    }

    fn has_sound_limits(&self) -> bool {
        self.written.len() <= MAX_WRITTEN_QUESTIONS
            && self.written.iter().all(|limit| (1..=MAX_WRITTEN_CHARACTERS).contains(&limit.into()))
    }

    fn has_sound_grades(&self) -> bool {
        let needs_cuts = self.rules.selection == Selection::CutScore || self.rules.confidence > 0.0;
        let named = self.grade_names.ends.len();
        (if self.cuts.is_empty() { named == 0 && !needs_cuts } else { named == self.cuts.len() + 1 })
            && self.grade_names.is_text()
            && self.cuts.iter().all(f32::is_finite)
            && self.cuts.iter().is_sorted()
    }
}
