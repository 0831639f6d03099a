//! An item's parameters as the optimiser holds them.
//!
//! The log-odds of each step are `aθ + e`. Intercepts keep the likelihood close to quadratic, which
//! difficulties do not when the slope is flat.

use std::ops::Range;

use thetabox_core::Curve;

use crate::model::Parameters;

/// Where an item's parameters are: the slope, an intercept for each step, then the logit of guessing.
#[derive(Debug, Clone, Copy)]
pub(super) struct ItemLayout {
    pub start: usize,
    pub steps: usize,
    pub guesses: bool,
    /// Whether the slope is held as its logarithm, and so stays positive.
    pub log_slope: bool,
}

impl ItemLayout {
    /// The number of parameters after the slope.
    pub fn offsets(&self) -> usize {
        self.steps + usize::from(self.guesses)
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.start + 1 + self.offsets()
    }

    pub fn intercepts(&self) -> Range<usize> {
        self.start + 1..self.start + 1 + self.steps
    }

    pub fn guessing(&self) -> Option<usize> {
        self.guesses.then_some(self.start + 1 + self.steps)
    }

    /// The item, given all parameters.
    pub fn at<'x>(&self, x: &'x [f64]) -> TrialItem<'x> {
        self.with(&x[self.range()])
    }

    /// The item, given its own parameters.
    pub fn with<'x>(&self, own: &'x [f64]) -> TrialItem<'x> {
        let slope = if self.log_slope { own[0].exp() } else { own[0] };
        TrialItem {
            slope,
            slope_rate: if self.log_slope { slope } else { 1.0 },
            intercepts: &own[1..=self.steps],
            guessing: self.guesses.then(|| 1.0 / (1.0 + (-own[self.steps + 1]).exp())),
        }
    }

    /// The inverse of [`TrialItem::parameters`].
    pub fn encode(&self, parameters: &Parameters) -> impl Iterator<Item = f64> {
        let (slope, guessing) = (f64::from(parameters.discrimination), f64::from(parameters.guessing));
        let intercepts = parameters.difficulties.view().iter().map(move |step| -slope * f64::from(step));
        let first = if self.log_slope { slope.ln() } else { slope };
        [first].into_iter().chain(intercepts).chain(self.guesses.then(|| logit(guessing)))
    }
}

pub(super) fn logit(probability: f64) -> f64 {
    (probability / (1.0 - probability)).ln()
}

/// An item at some trial value of its parameters.
pub(super) struct TrialItem<'x> {
    pub slope: f64,
    /// The slope's derivative by its parameter.
    pub slope_rate: f64,
    pub intercepts: &'x [f64],
    pub guessing: Option<f64>,
}

impl TrialItem<'_> {
    pub fn difficulty(&self, step: usize) -> f64 {
        -self.intercepts[step] / self.slope
    }

    /// The derivatives of a step's difficulty by the slope's parameter and by its intercept.
    pub fn difficulty_rates(&self, step: usize) -> [f64; 2] {
        [-self.difficulty(step) * self.slope_rate / self.slope, -1.0 / self.slope]
    }

    /// The item on the scale `(θ − origin) / unit`, within the core's limits.
    pub fn parameters(&self, origin: f64, unit: f64) -> Parameters {
        let within = |value: f64, limit: f32| (value as f32).clamp(-limit, limit);
        let difficulty = |step| within((self.difficulty(step) - origin) / unit, Curve::MAX_DIFFICULTY);
        Parameters {
            discrimination: within(self.slope * unit, Curve::MAX_DISCRIMINATION),
            difficulties: (0..self.intercepts.len()).map(difficulty).collect(),
            guessing: self.guessing.map_or(0.0, |guessing| (guessing as f32).min(0.99)),
        }
    }
}
