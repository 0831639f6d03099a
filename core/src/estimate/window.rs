//! The nodes of a posterior that carry weight: their moments, and how well their grid suits them.

use core::ops::Range;

use super::Estimate;
use super::bits::{BIT, MAX_COST, weight};
use crate::math::{at_least, sqrt};
use crate::model::{Grid, NODES};

/// Nodes this far under the peak have a millionth of its weight, and are left out.
pub(super) const WEIGHTLESS: u32 = 20 * BIT;
/// A finer grid spans the nodes that are less than this under the peak.
pub(super) const SPANNED: u32 = 24 * BIT;
/// A grid whose end is within this of the peak cuts off enough mass to move the mean by 1e-4.
pub(super) const CUT_OFF: u32 = 12 * BIT;
/// A second difference of cost beyond this (an SD under 0.75 steps) is too sharp for the trapezoid rule.
pub(super) const TOO_SHARP: u32 = 5 * BIT / 2;
/// Sharp bends matter only this close to the peak.
const NEAR_PEAK: u32 = 8 * BIT;

/// The costs of neighbouring nodes. At each end is either the grid's last node, or one with no weight at or beyond it.
#[derive(Clone, Copy)]
pub(super) struct Window<'c> {
    /// The first node.
    pub start: usize,
    pub costs: &'c [u32],
    pub least: u32,
}

impl<'c> Window<'c> {
    pub fn new(start: usize, costs: &'c [u32]) -> Self {
        Self { start, costs, least: costs.iter().copied().fold(MAX_COST, u32::min) }
    }

    #[inline(always)]
    pub fn nodes(&self) -> Range<usize> {
        self.start..self.start + self.costs.len()
    }

    /// From the first to the last node that is less than `depth` under the peak.
    #[inline(always)]
    pub fn within(&self, depth: u32) -> Self {
        let (limit, mut costs) = (self.least + depth, self.costs);
        while let [cost, rest @ ..] = costs
            && *cost >= limit
        {
            costs = rest;
        }
        let start = self.start + self.costs.len() - costs.len();
        while let [rest @ .., cost] = costs
            && *cost >= limit
        {
            costs = rest;
        }
        Self { start, costs, least: self.least }
    }

    /// The mean and SD.
    #[inline(never)]
    pub fn estimate(&self, grid: Grid) -> Estimate {
        let heavy = self.within(WEIGHTLESS);
        let (total, once, twice) = sums_of_sums(heavy.costs, self.least);
        // Moments about a whole node beside the mean are exact, and small enough to lose nothing in f32.
        let centre = (once >> 8) as u32 / (total >> 8).max(1);
        let shifted = u64::from(centre) * u64::from(total);
        let first = shifted.wrapping_sub(once) as i32;
        let second = 2 * twice + u64::from(centre) * shifted - u64::from(2 * centre + 1) * once;
        // A Cortex-M converts 64 bits only in a library call.
        let second = (second >> 16) as u32 as f32 * 65536.0 + f32::from(second as u16);
        let scale = 1.0 / total as f32;
        let mean = first as f32 * scale;
        // One node stands for a whole step, whose own variance is 1/12.
        let variance = at_least(second * scale - mean * mean, 1.0 / 12.0);
        Estimate {
            theta: grid.theta((heavy.nodes().end as u32 - centre) as f32) + mean * grid.step,
            se: sqrt(variance) * grid.step,
        }
    }

    /// The ability at the heaviest node.
    pub fn mode(&self, grid: Grid) -> f32 {
        grid.theta((self.start + self.costs.iter().take_while(|&&cost| cost != self.least).count()) as f32)
    }

    #[inline(always)]
    pub fn is_saturated(&self) -> bool {
        self.least > MAX_COST - 2 * SPANNED
    }

    #[inline(always)]
    pub fn is_cut_off(&self) -> bool {
        matches!(*self.costs, [first, .., last] if first.min(last) - self.least < CUT_OFF)
    }

    /// A grid that holds more of the posterior than `grid` does, or follows it more closely.
    pub fn better_grid(&self, grid: Grid, unbounded: bool) -> Option<Grid> {
        if self.is_saturated() {
            return Some(grid);
        }
        let cut_off = self.is_cut_off();
        if cut_off && unbounded {
            return Some(Grid { centre: self.mode(grid), ..grid });
        }
        let too_sharp = self.costs.array_windows().fold(false, |found, &[before, cost, after]| {
            let excess = cost - self.least;
            found | (excess < NEAR_PEAK) & (before + after > cost.wrapping_mul(2).wrapping_add(TOO_SHARP))
        });
        if !(too_sharp || cut_off) {
            return None;
        }
        let span = self.within(SPANNED).nodes();
        let (from, to) = (span.start.saturating_sub(1), (NODES - 1).min(span.end));
        // At the end of a bounded prior the posterior is a cliff, however gently it bends.
        (to - from < if too_sharp { NODES * 3 / 4 } else { NODES / 4 }).then(|| Grid {
            centre: grid.theta((from + to) as f32 / 2.0),
            step: grid.step * (to - from) as f32 / (NODES - 1) as f32,
        })
    }
}

/// Σw, Σwj and Σwj(j + 1)/2, where j counts nodes from 1 at the last, with no multiplication.
#[inline(never)]
fn sums_of_sums(costs: &[u32], least: u32) -> (u32, u64, u64) {
    let (mut total, mut once, mut twice) = (0, 0, 0);
    for cost in costs {
        total += weight(cost - least);
        once += u64::from(total);
        twice += once;
    }
    (total, once, twice)
}
