//! What a bank file holds, field by field, and the checks that make it safe to use.

use serde::{Deserialize, Serialize};

use super::{Question, Rules};
use crate::format::{Table, record};
use crate::model::Shape;
use crate::{Curve, Error, Method, ModelKind, Network, Prior, Surprise};

/// The body of a bank file.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BankLayout<'a> {
    /// The exam's title.
    pub title: &'a str,
    /// The model behind the items.
    pub model: ModelKind,
    /// When the exam stops, and how it is scored.
    pub rules: Rules,
    /// The ability distribution.
    #[serde(borrow)]
    pub prior: Prior<'a>,
    /// The items, band after band.
    #[serde(borrow)]
    pub items: Table<'a, ItemRecord>,
    /// The step difficulties of all partial-credit items.
    #[serde(borrow)]
    pub steps: Table<'a, f32>,
    /// The bands, most informative first.
    #[serde(borrow)]
    pub bands: Table<'a, Band>,
    /// For each item, where its question ends in `questions`.
    #[serde(borrow)]
    pub question_ends: Table<'a, u32>,
    /// Each item's [`Question`] in postcard, one after another.
    #[serde(borrow)]
    pub questions: Table<'a, u8>,
    /// A DRM's examinee network.
    #[serde(borrow)]
    pub network: Option<Network<'a>>,
    /// With a network, each item's extra loss for fold-in.
    #[serde(borrow)]
    pub surprises: Table<'a, Surprise>,
}

record! {
    /// An item's parameters.
    pub struct ItemRecord {
        /// The slope, which is positive.
        pub discrimination: f32,
        /// The difficulty, or the mean of the steps.
        pub difficulty: f32,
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
    /// No item in it has more information at θ than `1 / (least_variance + falloff × (θ − b)²)`. For right/wrong
    /// items that is the bound `a² / (4 + a²(θ − b)²)`; partial-credit items have no falloff.
    pub struct Band {
        /// One past the band's last item.
        pub end: u16,
        /// The least of [`Band::least_variance_of`] over its items.
        pub least_variance: f32,
        /// 1 if all its items are right/wrong, or else 0.
        pub falloff: f32,
    }
}

impl Band {
    /// The reciprocal of the most information that an item can have: its score's variance is at most a quarter
    /// of its range squared.
    pub fn least_variance_of(curve: &Curve<'_>) -> f32 {
        let reach = curve.discrimination() * f32::from(curve.highest_score());
        4.0 / (reach * reach)
    }
}

impl<'a> BankLayout<'a> {
    #[inline]
    pub(crate) fn curve(&self, record: ItemRecord) -> Curve<'a> {
        let ItemRecord { discrimination, difficulty, guessing, first_step, steps } = record;
        let shape = if steps == 0 {
            Shape::RightWrong { difficulty, guessing }
        } else {
            let first = first_step as usize;
            Shape::PartialCredit {
                steps: self.steps.slice(first..first.saturating_add(steps.into())).unwrap_or_default(),
            }
        };
        Curve { discrimination, shape }
    }

    pub(crate) fn question(&self, index: usize) -> Option<Question<'a>> {
        let start = index.checked_sub(1).map_or(Some(0), |previous| self.question_ends.get(previous))?;
        let bytes = self.questions.slice(start as usize..self.question_ends.get(index)? as usize)?;
        postcard::from_bytes(bytes.bytes()).ok()
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let count = self.items.len();
        Error::unless((1..=usize::from(u16::MAX)).contains(&count), "it must have 1 to 65,535 items")?;
        Error::unless(self.question_ends.len() == count, "items and questions differ in number")?;
        self.rules.check()?;
        self.prior.checked()?;
        for (index, record) in self.items.iter().enumerate() {
            let curve = self.curve(record).checked()?;
            Error::unless(record.discrimination >= 1e-3, "an item does not favour abler examinees")?;
            Error::unless(record.difficulty.is_finite(), "an item has no difficulty")?;
            let sound = self.question(index).is_some_and(|question| question.suits(&curve));
            Error::unless(sound, "a question is unreadable or does not suit its item")?;
        }
        self.check_bands()?;
        match self.network {
            Some(network) => {
                let sound =
                    self.surprises.len() == count && self.surprises.iter().all(|extra| extra.is_sound());
                Error::unless(sound, "an item's fold-in weights are missing or out of range")?;
                network.check()
            }
            None if self.rules.method == Method::FoldIn => Err(Error::NoNetwork),
            None => Ok(()),
        }
    }

    /// Selection trusts the bands' order and bounds, so they are proved here.
    fn check_bands(&self) -> Result<(), Error> {
        let (mut start, mut floor) = (0, 0.0);
        for band in self.bands.iter() {
            let items = self.items.slice(start..band.end.into()).unwrap_or_default();
            let bounded = |record: ItemRecord| {
                band.least_variance <= Band::least_variance_of(&self.curve(record))
                    && (band.falloff == 0.0 || (band.falloff == 1.0 && record.steps == 0))
            };
            let ordered =
                band.least_variance >= floor && items.iter().is_sorted_by_key(|record| record.difficulty);
            Error::unless(!items.is_empty() && ordered && items.iter().all(bounded), "its bands are wrong")?;
            (start, floor) = (band.end.into(), band.least_variance);
        }
        Error::unless(start == self.items.len(), "its bands do not cover its items")
    }
}
