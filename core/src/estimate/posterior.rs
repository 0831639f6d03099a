//! The posterior distribution of ability, and its mean and SD.

use super::bits::{BIT, WEIGHT_BITS, fixed, weight};
use super::{Estimate, Grid, Likelihood, NODES, Response};
use crate::Prior;
use crate::math::sqrt;

/// A grid whose end is within this of the peak cuts off enough mass to move the mean by 1e-4.
const CUT_OFF: u32 = 12 * BIT;
/// A second difference of cost beyond this (an SD under 0.75 steps) is too sharp for the trapezoid rule.
const TOO_SHARP: u32 = 5 * BIT / 2;
/// Sharp bends matter only this close to the peak.
const NEAR_PEAK: u32 = 8 * BIT;
/// Enough to walk 60 SDs and then narrow a millionfold.
const MAX_REGRIDS: usize = 16;
/// A tabulated prior ends in a cliff, where a plain sum is biased. Gregory's rule weighs the three outer nodes
/// 3/8, 7/6 and 23/24, and the inner ones 1; these are those weights as costs above that of 7/6.
const END_RULE: [u32; 3] = [107_311, 0, 18_599];
const INNER_NODE: u32 = 14_575;

/// What is known of an examinee's ability: a prior and the responses so far.
///
/// Each estimate takes the responses again, because a long or steep test needs a finer grid than the one held.
///
/// ```
/// use thetabox_core::{Curve, Posterior, Prior, Response};
///
/// let responses = [
///     Response { curve: Curve::two_pl(1.2, -0.5)?, score: 1 },
///     Response { curve: Curve::two_pl(1.2, 0.5)?, score: 0 },
/// ];
/// let estimate = Posterior::after(Prior::STANDARD, responses).eap(responses);
/// assert!(estimate.theta.abs() < 1e-4 && estimate.se < 1.0);
/// # Ok::<(), thetabox_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Posterior<'a> {
    pub(super) prior: Prior<'a>,
    joint: Likelihood,
}

impl<'a> Posterior<'a> {
    /// The posterior before any response.
    pub fn new(prior: Prior<'a>) -> Self {
        Self { prior, joint: prior_costs(&prior, prior.grid()) }
    }

    /// The posterior after `responses`.
    pub fn after<'r>(prior: Prior<'a>, responses: impl IntoIterator<Item = Response<'r>>) -> Self {
        let mut posterior = Self::new(prior);
        responses.into_iter().for_each(|response| posterior.observe(response));
        posterior
    }

    /// Takes one more response into account.
    pub fn observe(&mut self, response: Response<'_>) {
        self.joint.observe(response, self.prior.grid());
    }

    /// Takes the responses behind `likelihood` into account.
    #[inline(always)]
    pub fn include(&mut self, likelihood: &Likelihood) {
        self.joint.combine(likelihood);
    }

    /// The posterior mean and SD. `responses` are all those taken into account.
    pub fn eap<'r>(&self, responses: impl IntoIterator<Item = Response<'r>> + Clone) -> Estimate {
        self.resolve(responses).estimate()
    }

    /// At most `N` equally spaced abilities across the bulk of the posterior, with weights that sum to 1.
    pub(crate) fn sketch<const N: usize>(&self) -> heapless::Vec<(f32, f32), N> {
        let costs = &self.joint.costs;
        let least = costs.iter().copied().fold(u32::MAX, u32::min);
        let in_bulk = |cost: &u32| cost - least < CUT_OFF;
        let first = costs.iter().position(in_bulk).unwrap_or(0);
        let last = costs.iter().rposition(in_bulk).unwrap_or(0);
        let mut points = heapless::Vec::new();
        let mut total = 0;
        for node in (first..=last).step_by((last - first) / N + 1) {
            let mass = costs.get(node).filter(|cost| in_bulk(cost)).map_or(0, |cost| weight(cost - least));
            total += mass;
            let _ = points.push((self.prior.grid().theta(node as f32), mass as f32));
        }
        points.iter_mut().for_each(|(_, mass)| *mass /= total as f32);
        points
    }

    /// Summarises the posterior on a grid that holds all of it, finely enough.
    #[inline]
    pub(super) fn resolve<'r>(&self, responses: impl IntoIterator<Item = Response<'r>> + Clone) -> Summary {
        let mut summary = Summary::of(&self.joint, self.prior.grid());
        for _ in 0..MAX_REGRIDS {
            let Some(grid) = summary.better_grid(self.prior.is_normal()) else { break };
            summary = summarise_afresh(&self.prior, grid, &mut responses.clone().into_iter());
        }
        summary
    }
}

fn prior_costs(prior: &Prior<'_>, grid: Grid) -> Likelihood {
    let cost = |node: usize| {
        let from_end = if prior.is_normal() { NODES } else { node.min(NODES - 1 - node) };
        let end_rule = END_RULE.get(from_end).copied().unwrap_or(INNER_NODE);
        fixed(prior.surprisal(grid.theta(node as f32))).unsigned_abs() + end_rule
    };
    Likelihood { costs: core::array::from_fn(cost) }
}

/// Sums in 64 bits, so that no number of responses saturates the costs.
#[inline(never)]
fn summarise_afresh(
    prior: &Prior<'_>,
    grid: Grid,
    responses: &mut dyn Iterator<Item = Response<'_>>,
) -> Summary {
    let mut scratch = prior_costs(prior, grid);
    let mut totals = scratch.costs.map(u64::from);
    for response in responses {
        scratch.costs.fill(0);
        scratch.observe(response, grid);
        totals.iter_mut().zip(&scratch.costs).for_each(|(total, &cost)| *total += u64::from(cost));
    }
    let least = totals.iter().copied().min().unwrap_or(0);
    for (cost, total) in scratch.costs.iter_mut().zip(&totals) {
        *cost = u32::try_from(total - least).unwrap_or(u32::MAX);
    }
    Summary::of(&scratch, grid)
}

/// The posterior's moments on one grid, and how well that grid suits it.
pub(super) struct Summary {
    grid: Grid,
    /// The first and last node with any weight, and the heaviest.
    first: usize,
    last: usize,
    peak: usize,
    /// Σw, Σwk and Σwk², where k counts nodes from the peak.
    moments: (u32, i64, i64),
    saturated: bool,
    cut_off: bool,
    too_sharp: bool,
}

impl Summary {
    fn of(Likelihood { costs }: &Likelihood, grid: Grid) -> Self {
        let least = costs.iter().copied().fold(u32::MAX, u32::min);
        let weightless = least.saturating_add(WEIGHT_BITS * BIT);
        let first = costs.iter().position(|&cost| cost < weightless).unwrap_or(0);
        let last = costs.iter().rposition(|&cost| cost < weightless).unwrap_or(0);
        let window = costs.get(first..=last).unwrap_or_default();
        let before_peak = window.iter().position(|&cost| cost == least).unwrap_or(0);

        let mut moments = (0, 0, 0);
        for (&cost, offset) in window.iter().zip(-(before_peak as i32)..NODES as i32) {
            if cost < weightless {
                let weight = weight(cost - least);
                let moment = weight.cast_signed() * offset;
                moments.0 += weight;
                moments.1 += i64::from(moment);
                moments.2 += i64::from(moment) * i64::from(offset);
            }
        }
        let padded = costs.get(first.saturating_sub(1)..NODES.min(last + 2)).unwrap_or_default();
        let too_sharp = padded.array_windows().any(|&[before, cost, after]| {
            cost - least < NEAR_PEAK
                && (before - least).saturating_add(after - least) > 2 * (cost - least) + TOO_SHARP
        });
        let [lowest, .., highest] = *costs;
        let cut_off = lowest.min(highest) - least < CUT_OFF;
        Self {
            grid,
            first,
            last,
            peak: first + before_peak,
            moments,
            saturated: weightless == u32::MAX,
            cut_off,
            too_sharp,
        }
    }

    fn better_grid(&self, unbounded: bool) -> Option<Grid> {
        if self.saturated {
            return Some(self.grid);
        }
        if self.cut_off && unbounded {
            return Some(Grid { centre: self.mode(), ..self.grid });
        }
        let (from, to) = (self.first.saturating_sub(1), (NODES - 1).min(self.last + 1));
        // At the end of a bounded prior the posterior is a cliff, however gently it bends.
        let worthwhile =
            (self.too_sharp && to - from < NODES * 3 / 4) || (self.cut_off && to - from < NODES / 4);
        worthwhile.then(|| Grid {
            centre: self.grid.theta((from + to) as f32 / 2.0),
            step: self.grid.step * (to - from) as f32 / (NODES - 1) as f32,
        })
    }

    /// The ability at the heaviest node.
    pub fn mode(&self) -> f32 {
        self.grid.theta(self.peak as f32)
    }

    pub fn estimate(&self) -> Estimate {
        let scale = 1.0 / self.moments.0.max(1) as f32;
        let mean = self.moments.1 as f32 * scale;
        let variance = self.moments.2 as f32 * scale - mean * mean;
        Estimate { theta: self.mode() + mean * self.grid.step, se: sqrt(variance.max(0.0)) * self.grid.step }
    }
}
