//! Estimates that solve an equation: the posterior mode and Warm's weighted likelihood.

use super::{Estimate, Posterior, Response};
use crate::math::{clamp, sqrt};

/// A search stops at a step this short, in units of θ.
const TOLERANCE: f32 = 1e-5;
/// How far from the posterior's peak a root is sought, in units of θ.
const REACH: f32 = 50.0;
/// This many steps cover `REACH` in the strides of the steepest right/wrong item, and then converge.
const MAX_STEPS: usize = 1400;
/// The least curvature of a weighted likelihood, as a share of the information. A peak can be all but flat.
const FLATTEST_PEAK: f32 = 1.0 / 16.0;
/// Keeps a standard error finite where the items say nothing.
const LEAST_INFORMATION: f32 = 1e-30;

impl Posterior<'_> {
    /// The posterior mode, with the standard error `1/√(information + 1/prior variance)`.
    pub fn map<'r>(&self, responses: impl IntoIterator<Item = Response<'r>> + Clone) -> Estimate {
        let precision = 1.0 / (self.prior.sd() * self.prior.sd());
        let start = self.resolve(responses.clone()).mode();
        solve(start, self.stride(responses.clone()), self.prior.support(), &|theta| {
            let totals = Totals::at(theta, responses.clone());
            (totals.gradient + self.prior.gradient(theta), totals.information + precision)
        })
    }

    /// Warm's weighted likelihood estimate. Its standard error is from the curvature of the weighted
    /// log-likelihood: the information less the second derivative of `ln √information`.
    ///
    /// The prior only chooses among several roots. With no response there is none, and the result is the prior's
    /// mean and SD.
    pub fn wle<'r>(&self, responses: impl IntoIterator<Item = Response<'r>> + Clone) -> Estimate {
        let summary = self.resolve(responses.clone());
        if responses.clone().into_iter().next().is_none() {
            return summary.estimate();
        }
        let stride = self.stride(responses.clone());
        let at = |theta| Totals::at(theta, responses.clone());
        let Estimate { theta, se } = solve(summary.mode(), stride, (f32::MIN, f32::MAX), &|theta| {
            let totals = at(theta);
            (totals.gradient + totals.weight_slope(), totals.information)
        });
        let (below, above) = (theta - 0.03 * stride, theta + 0.03 * stride);
        let bend = (at(above).weight_slope() - at(below).weight_slope()) / (above - below);
        Estimate { theta, se: se / sqrt((1.0 - bend * se * se).max(FLATTEST_PEAK)) }
    }

    /// The longest step of a search. The equations turn over distances of 1/(a × highest score), and a longer
    /// step could pass the nearest root, which alone is sure to rise with better answers.
    fn stride<'r>(&self, responses: impl IntoIterator<Item = Response<'r>>) -> f32 {
        let slopes = responses
            .into_iter()
            .map(|Response { curve, .. }| curve.discrimination().abs() * f32::from(curve.highest_score()));
        1.0 / slopes.fold(1.0 / self.prior.sd(), f32::max)
    }
}

/// The responses' derivatives, summed.
pub(super) struct Totals {
    gradient: f32,
    pub information: f32,
    skew: f32,
}

impl Totals {
    pub fn at<'r>(theta: f32, responses: impl IntoIterator<Item = Response<'r>>) -> Self {
        let mut totals = Self { gradient: 0.0, information: LEAST_INFORMATION, skew: 0.0 };
        for Response { curve, score } in responses {
            let terms = curve.derivatives(theta, score.min(curve.highest_score()));
            totals.gradient += terms.gradient;
            totals.information += terms.information;
            totals.skew += terms.skew;
        }
        totals
    }

    /// Warm's correction: the slope of the logarithm of his weight.
    fn weight_slope(&self) -> f32 {
        self.skew / (2.0 * self.information)
    }
}

/// Finds where `equation`, which returns its value and the information, falls through zero. Secant steps stay
/// inside a shrinking bracket, so flat stretches cannot throw the search off.
fn solve(start: f32, stride: f32, within: (f32, f32), equation: &dyn Fn(f32) -> (f32, f32)) -> Estimate {
    let (mut low, mut high) = (within.0.max(start - REACH), within.1.min(start + REACH));
    let mut theta = start;
    let (mut value, mut information) = equation(theta);
    let mut slope = information;
    for _ in 0..MAX_STEPS {
        if value > 0.0 {
            low = theta;
        } else {
            high = theta;
        }
        let step = clamp(value / slope, -stride, stride);
        if step.abs() < TOLERANCE || high - low < TOLERANCE * theta.abs().max(1.0) {
            break;
        }
        let next = if low < theta + step && theta + step < high { theta + step } else { 0.5 * (low + high) };
        let (next_value, next_information) = equation(next);
        let secant = (value - next_value) / (next - theta);
        slope = if secant > 0.0 { secant } else { next_information };
        (theta, value, information) = (next, next_value, next_information);
    }
    Estimate { theta, se: 1.0 / sqrt(information) }
}
