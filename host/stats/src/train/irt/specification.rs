//! What is to be fitted.

use thetabox_core::ModelKind;

use crate::model::{Parameters, Population};
use crate::responses::Responses;
use crate::train::design::Design;
use crate::train::{Assumption, GuessingPrior};

/// What to fit, apart from each item's role.
pub(crate) struct Specification<'a> {
    pub kind: ModelKind,
    /// The slope at which every item is held, in a model that has only one.
    pub common_slope: Option<f64>,
    pub responses: &'a Responses,
    /// For each item, how many examinees got each score.
    pub score_counts: &'a [Vec<u64>],
    pub design: &'a Design,
    pub assume: Option<Assumption>,
    pub priors: bool,
    pub guessing_prior: Option<GuessingPrior>,
    /// The anchors' scoring distribution. With anchors, they and not the examinees fix the scale.
    pub anchored_population: Option<&'a Population>,
    /// Up to this many unknowns, standard errors come from the whole information matrix.
    pub most_joint_unknowns: usize,
}

/// How an item takes part.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Role<'a> {
    LeftOut,
    Ordinary,
    /// Not like the rest: it is outside their prior, and its slope may be negative.
    Outlier,
    /// Held at these values.
    Anchor(&'a Parameters),
}

/// An item that is held at its old values.
pub(crate) struct Anchor {
    pub item: usize,
    /// The answers behind those values. Imported ones come with no count, and are taken as exact.
    pub old_answers: u64,
}

impl Anchor {
    /// How many times the old values' own error widens the variance of a comparison with these new `answers`.
    pub fn allowance(&self, answers: f64) -> f64 {
        if self.old_answers == 0 { 1.0 } else { 1.0 + answers / self.old_answers as f64 }
    }
}
