//! The log-likelihood of responses at each node of a grid of abilities.

use core::f32::consts::LOG2_E;

use super::Response;
use super::bits::{fixed, softplus};
use crate::math::{clamp, log2};
use crate::model::Shape;
use crate::{Curve, Prior};

pub(crate) const NODES: usize = 96;
const MIDDLE: f32 = (NODES - 1) as f32 / 2.0;

/// The largest logit at a grid's centre, in bits. An item this far away is linear over the whole grid, so the
/// clamp only changes a constant, and fifteen steps of such logits still fit an `i32`.
const FARTHEST: f32 = 1000.0;

/// `NODES` equally spaced abilities.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Grid {
    pub centre: f32,
    pub step: f32,
}

impl Grid {
    pub fn theta(&self, position: f32) -> f32 {
        self.centre + (position - MIDDLE) * self.step
    }

    pub fn position(&self, theta: f32) -> f32 {
        (theta - self.centre) / self.step + MIDDLE
    }
}

/// The evidence of some responses, ready for [`Posterior::include`](crate::Posterior::include).
///
/// A program that scores many examinees computes this once for each item and score. Combining is exact, so the
/// result has the same bits as observing the responses one by one, in any order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Likelihood {
    /// Minus the log-likelihood at each node, in fixed-point bits, up to a constant.
    pub(super) costs: [u32; NODES],
}

impl Default for Likelihood {
    /// The evidence of no response.
    fn default() -> Self {
        Self { costs: [0; NODES] }
    }
}

impl Likelihood {
    /// The evidence of one response, for posteriors that start from `prior`.
    pub fn of(response: Response<'_>, prior: &Prior<'_>) -> Self {
        let mut likelihood = Self::default();
        likelihood.observe(response, prior.grid());
        likelihood
    }

    /// Adds the evidence of other responses.
    #[inline(always)]
    pub fn combine(&mut self, other: &Self) {
        for (cost, more) in self.costs.iter_mut().zip(&other.costs) {
            *cost = cost.saturating_add(*more);
        }
    }

    pub(super) fn observe(&mut self, Response { curve, score }: Response<'_>, grid: Grid) {
        let slope = LOG2_E * curve.discrimination;
        let rise = fixed(slope * grid.step);
        let first_logit = |difficulty: f32| {
            fixed(clamp(slope * (grid.centre - difficulty), -FARTHEST, FARTHEST))
                - rise * (NODES as i32 - 1) / 2
        };
        match curve.shape {
            Shape::RightWrong { difficulty, guessing } if score == 0 || guessing.to_bits() == 0 => {
                let against = if score == 0 { 1 } else { -1 };
                self.add(against * first_logit(difficulty), against * rise, softplus);
            }
            Shape::RightWrong { difficulty, guessing } => {
                // P = (1 + c·2⁻ᶻ) / (1 + 2⁻ᶻ)
                let log_guessing = fixed(log2(guessing).max(-FARTHEST));
                let cost = |against| softplus(against).saturating_sub(softplus(against + log_guessing));
                self.add(-first_logit(difficulty), -rise, cost);
            }
            Shape::PartialCredit { steps } => {
                let mut logits = [0; Curve::MAX_STEPS];
                logits.iter_mut().zip(steps.iter()).for_each(|(logit, step)| *logit = first_logit(step));
                let logits = logits.get(..steps.len()).unwrap_or_default();
                self.add(0, rise, |shift| partial_credit_cost(logits, shift, score));
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, first: i32, rise: i32, cost_at: impl Fn(i32) -> u32) {
        let mut logit = first;
        for cost in &mut self.costs {
            *cost = cost.saturating_add(cost_at(logit));
            logit += rise;
        }
    }
}

/// −log₂ P(score), where score k has the log-odds `logits[k − 1] + shift` against score k − 1.
fn partial_credit_cost(logits: &[i32], shift: i32, score: u8) -> u32 {
    let (mut numerator, mut observed, mut total) = (0, 0, 0);
    for (step, logit) in logits.iter().enumerate() {
        numerator += logit + shift;
        total += softplus(numerator - total).cast_signed();
        if step < score.into() {
            observed = numerator;
        }
    }
    total.abs_diff(observed)
}
