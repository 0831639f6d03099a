//! One item of a model: its parameters, their precision, and anything wrong with it.

use serde::{Deserialize, Serialize};
use thetabox_core::Curve;
use thetabox_core::format::CalibrationError;

use super::{Flag, OwnedTable};
use crate::responses::Item;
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
    /// What its uncertainty adds to the standard error of a score.
    pub calibration_error: CalibrationError,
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

    /// Its flags in plain words, saying first if it is kept out of exams. Empty for a sound item.
    pub fn remarks(&self) -> String {
        let flags = self.flags.iter().map(ToString::to_string).collect::<Vec<_>>().join(Flag::SEPARATOR);
        let reason = match (&*flags, &self.parameters) {
            _ if self.usable_curve().is_some() => return flags,
            ("", None) => Flag::NO_PARAMETERS,
            ("", Some(_)) => Flag::NO_SLOPE,
            (flags, _) => flags,
        };
        format!("{}{reason}", Flag::KEPT_OUT)
    }

    /// If it drifted from its `old` self, the share of its marks that examinees of ability `mean` got
    /// before and get now. A leak shows as an item that has become easier.
    pub fn drift_from(&self, old: &Self, mean: f32) -> Option<[f32; 2]> {
        let now = self.usable_curve().filter(|_| self.flags.contains(&Flag::Drifted))?;
        Some([old.curve()?, now].map(|curve| {
            let marks = |score| f32::from(score) * curve.probability(mean, score);
            (1..=curve.highest_score()).map(marks).sum::<f32>() / f32::from(curve.highest_score())
        }))
    }

    /// Takes it out of exams and scores.
    pub fn withdraw(&mut self) {
        if !self.flags.contains(&Flag::Withdrawn) {
            self.flags.push(Flag::Withdrawn);
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let item = || self.item.name.clone();
        match self.parameters.as_ref().map(Parameters::curve) {
            Some(Err(cause)) => Err(Error::BadParameters { item: item(), cause }),
            Some(Ok(curve)) if curve.highest_score() != self.item.highest_score() => {
                Err(Error::BadCoding { item: item() })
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
    /// The standard error of the slope.
    pub discrimination: Option<f32>,
    /// The standard error of each difficulty.
    pub difficulties: Vec<f32>,
    /// The standard error of the lower asymptote.
    pub guessing: Option<f32>,
}
