//! The log-likelihood of responses at each node of a grid of abilities.

use core::f32::consts::LOG2_E;

use super::Response;
use super::bits::{BIT, MAX_COST, fixed, softplus, softplus_tail};
use crate::math::{at_least, clamp, log2};
use crate::model::{Grid, NODES, Shape};
use crate::{Curve, Prior};

/// The largest logit at a grid's centre, in bits. An item this far away is linear over the whole grid, so the
/// clamp only changes a constant, and fifteen steps of such logits still fit an `i32`.
const FARTHEST: f32 = 1000.0;

/// The evidence of some responses, ready for [`Posterior::include`](crate::Posterior::include).
///
/// A program that scores many examinees computes this once for each item and score. Combining is exact, so the
/// result has the same bits as observing the responses one by one, in any order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Likelihood {
    /// Minus the log-likelihood at each node, in fixed-point bits, up to a constant and at most `MAX_COST`.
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
        response.add_costs(prior.grid(), 0, &mut likelihood.costs);
        likelihood
    }

    /// Adds the evidence of other responses.
    #[inline(always)]
    pub fn combine(&mut self, other: &Self) {
        for (cost, more) in self.costs.iter_mut().zip(&other.costs) {
            *cost = (*cost + more).min(MAX_COST);
        }
    }
}

impl Response<'_> {
    /// Adds this response's cost to `costs`, which begin at node `start`, and returns the least of the sums.
    #[inline(never)]
    pub(super) fn add_costs(&self, grid: Grid, start: usize, costs: &mut [u32]) -> u32 {
        let Self { curve, score } = *self;
        let slope = LOG2_E * curve.discrimination;
        let rise = fixed(slope * grid.step);
        let to_first = rise * start as i32 - rise * (NODES as i32 - 1) / 2;
        let first_logit = |difficulty: f32| {
            fixed(clamp(slope * (grid.centre - difficulty), -FARTHEST, FARTHEST)) + to_first
        };
        match curve.shape {
            Shape::RightWrong { difficulty, guessing } => {
                let first = first_logit(difficulty);
                if score == 0 || guessing.to_bits() == 0 {
                    let against = if score == 0 { 1 } else { -1 };
                    add_softplus(costs, against * first, against * rise)
                } else {
                    // P = (1 + c·2⁻ᶻ) / (1 + 2⁻ᶻ)
                    let log_guessing = fixed(at_least(log2(guessing), -FARTHEST));
                    let cost = |against| softplus(against).saturating_sub(softplus(against + log_guessing));
                    add(costs, -first, -rise, cost)
                }
            }
            Shape::PartialCredit { steps } => {
                let mut logits = [0; Curve::MAX_STEPS];
                logits.iter_mut().zip(steps.iter()).for_each(|(logit, step)| *logit = first_logit(step));
                let logits = logits.get(..steps.len()).unwrap_or_default();
                add(costs, 0, rise, |shift| partial_credit_cost(logits, shift, score))
            }
        }
    }
}

/// An upper bound on the second difference of a response's cost: the step squared, times the most information.
#[inline]
pub(super) fn sharpest_bend(response: &Response<'_>, grid: Grid) -> u32 {
    let reach = response.curve.discrimination * grid.step * f32::from(response.curve.highest_score());
    (LOG2_E / 4.0 * BIT as f32 * reach * reach) as u32
}

/// `add` with `softplus`, the commonest case, in a loop for each sign of the logit.
#[inline(always)]
fn add_softplus(costs: &mut [u32], first: i32, rise: i32) -> u32 {
    let turn = match first.unsigned_abs().checked_div(rise.unsigned_abs()) {
        Some(steps) if (first < 0) != (rise < 0) => costs.len().min(steps as usize + 1),
        _ => costs.len(),
    };
    let (head, tail) = costs.split_at_mut_checked(turn).unwrap_or_default();
    let (head, tail) = ((head, first), (tail, first + rise * turn as i32));
    let ((below, from_below), (above, from_above)) = if first < 0 { (head, tail) } else { (tail, head) };
    let least = add(below, -from_below, -rise, |distance| softplus_tail(distance.cast_unsigned()));
    add(above, from_above, rise, |logit| logit.cast_unsigned() + softplus_tail(logit.cast_unsigned()))
        .min(least)
}

/// Adds `cost_at` each node's logit, and returns the least sum. It is not inlined, so that the loop has every register.
#[inline(never)]
fn add(costs: &mut [u32], first: i32, rise: i32, cost_at: impl Fn(i32) -> u32) -> u32 {
    let (mut logit, mut least) = (first + rise * costs.len() as i32, u32::MAX);
    for cost in costs.iter_mut().rev() {
        logit -= rise;
        *cost = cost.cast_signed().saturating_add(cost_at(logit).cast_signed()).cast_unsigned();
        least = least.min(*cost);
    }
    least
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
