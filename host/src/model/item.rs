//! One item of a model: its parameters, their precision, and anything wrong with it.

use std::fmt;

use serde::{Deserialize, Serialize};
use thetabox_core::Curve;

use super::OwnedTable;
use crate::tables::Item;
use crate::{Error, Result};

/// An item after calibration.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelItem {
    /// Its name and coding.
    pub item: Item,
    /// Its parameters, unless the data say nothing about them.
    pub parameters: Option<Parameters>,
    /// Their standard errors, where the model has them.
    pub standard_errors: Option<StandardErrors>,
    /// The number of responses that it was calibrated on.
    pub answered: u64,
    /// What calibration found wrong.
    pub flags: Vec<Flag>,
}

impl ModelItem {
    /// Its curve, even if a flag keeps it out of use.
    pub fn curve(&self) -> Option<Curve<'_>> {
        self.parameters.as_ref()?.curve().ok()
    }

    /// Its curve, if it may appear in exams.
    pub fn usable_curve(&self) -> Option<Curve<'_>> {
        self.scoring_curve().filter(|_| !self.flags.iter().any(Flag::excludes))
    }

    /// Its curve, if answers to it count in scores. An item that a whole class passed or failed is too loosely
    /// known to choose for an exam, but the answers to it are still true.
    pub fn scoring_curve(&self) -> Option<Curve<'_>> {
        let faulty = |flag: &Flag| flag.excludes() && !matches!(flag, Flag::AllRight | Flag::AllWrong);
        self.curve().filter(|curve| {
            curve.discrimination() >= Parameters::LEAST_DISCRIMINATION && !self.flags.iter().any(faulty)
        })
    }

    pub(super) fn check(&self) -> Result<()> {
        let refuse = |cause: &dyn fmt::Display| Error::Refused(format!("item {}: {cause}", self.item.name));
        match self.parameters.as_ref().map(Parameters::curve) {
            Some(Err(cause)) => Err(refuse(&cause)),
            Some(Ok(curve)) if curve.highest_score() != self.item.highest_score() => {
                Err(refuse(&"its parameters and its coding differ in their number of scores"))
            }
            _ => Ok(()),
        }
    }
}

/// An item's parameters on thetabox's metric; see [`Curve`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Parameters {
    /// The slope, a.
    pub discrimination: f32,
    /// The difficulty b, or one for each step of a partial-credit item.
    pub difficulties: OwnedTable<f32>,
    /// The lower asymptote, c.
    pub guessing: f32,
}

impl Parameters {
    /// An item flatter than this tells nothing of ability, and is not used.
    pub const LEAST_DISCRIMINATION: f32 = 0.01;

    /// A right/wrong item without guessing.
    pub fn two_pl(discrimination: f32, difficulty: f32) -> Self {
        Self { discrimination, difficulties: [difficulty].into_iter().collect(), guessing: 0.0 }
    }

    /// The parameters as the core takes them.
    pub fn curve(&self) -> Result<Curve<'_>, thetabox_core::Error> {
        let difficulties = self.difficulties.view();
        match (difficulties.len(), difficulties.get(0)) {
            (1, Some(difficulty)) => Curve::three_pl(self.discrimination, difficulty, self.guessing),
            _ => Curve::partial_credit(self.discrimination, difficulties),
        }
    }
}

/// The standard error of each of an item's [`Parameters`]. One that was held fixed has none.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StandardErrors {
    /// Of the slope.
    pub discrimination: Option<f32>,
    /// Of each difficulty.
    pub difficulties: Vec<f32>,
    /// Of the lower asymptote.
    pub guessing: Option<f32>,
}

/// Something that calibration found wrong with an item. It prints in plain words.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Flag {
    /// Nobody was given it.
    NotSeen,
    /// Everyone got full marks.
    AllRight,
    /// Everyone got no marks.
    AllWrong,
    /// Everyone got the same partial score.
    Constant,
    /// Abler examinees clearly do worse on it.
    Reversed,
    /// Abler examinees may do worse on it, but the evidence is weak.
    MaybeReversed,
    /// Abler examinees clearly prefer the option at this position to the key.
    Miskeyed(u8),
    /// Abler examinees may prefer the option at this position to the key, but the evidence is weak.
    MaybeMiskeyed(u8),
    /// Its slope is too flat to tell examinees apart.
    Flat,
    /// Its estimates ran off to their limits.
    Unbounded,
    /// It behaves differently than in the model it was anchored to, and was calibrated afresh.
    Drifted,
}

impl Flag {
    /// Whether the item stays out of exams.
    pub fn excludes(&self) -> bool {
        !matches!(self, Self::MaybeReversed | Self::MaybeMiskeyed(_) | Self::Flat | Self::Drifted)
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let option = |position: u8| {
            format!("{} (option {})", char::from(b'A' + position % 26), u16::from(position) + 1)
        };
        match *self {
            Self::NotSeen => write!(formatter, "nobody was given it"),
            Self::AllRight => write!(formatter, "everyone got it right"),
            Self::AllWrong => write!(formatter, "everyone got it wrong"),
            Self::Constant => write!(formatter, "everyone got the same score"),
            Self::Reversed => write!(formatter, "abler examinees do worse on it"),
            Self::MaybeReversed => write!(formatter, "abler examinees may do worse on it"),
            Self::Miskeyed(key) => write!(formatter, "miskeyed: the likely key is {}", option(key)),
            Self::MaybeMiskeyed(key) => write!(formatter, "check the key: it may be {}", option(key)),
            Self::Flat => write!(formatter, "it hardly tells examinees apart"),
            Self::Unbounded => write!(formatter, "its estimates do not settle without priors"),
            Self::Drifted => write!(formatter, "it drifted from its anchor and was calibrated afresh"),
        }
    }
}
