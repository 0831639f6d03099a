//! A posterior's costs on any grid, summed in 64 bits so that no number of responses saturates them.

use super::bits::{MAX_COST, fixed};
use super::{Likelihood, Response};
use crate::Prior;
use crate::model::{Grid, NODES};

/// A tabulated prior ends in a cliff, where a plain sum is biased. Gregory's rule weighs the three outer nodes
/// 3/8, 7/6 and 23/24, and the inner ones 1; these are those weights as costs above that of 7/6.
const END_RULE: [u32; 3] = [107_311, 0, 18_599];
const INNER_NODE: u32 = 14_575;
/// Sums under this have room in 32 bits for the costliest response that the limits on items allow.
const HEADROOM: u32 = 1 << 27;

/// Gives one response after another. A `dyn Iterator` would link methods that are never called into firmware.
type Responses<'f, 'r> = &'f mut dyn FnMut() -> Option<Response<'r>>;

#[derive(Debug, Clone)]
struct Sums {
    grid: Grid,
    /// The number of responses in the totals.
    counted: usize,
    totals: [u64; NODES],
}

impl Sums {
    #[inline(always)]
    fn new(grid: Grid) -> Self {
        Self { grid, counted: 0, totals: [0; NODES] }
    }

    /// Adds the responses, and puts all the costs so far in `joint`, with the least at 0.
    #[inline(always)]
    fn extend(&mut self, Likelihood { costs }: &mut Likelihood, prior: &Prior<'_>, next: Responses<'_, '_>) {
        match self.counted {
            0 => fill_with_prior(costs, prior, self.grid),
            _ => costs.fill(0),
        }
        let mut is_done = false;
        loop {
            let each = self.totals.iter_mut().zip(&mut *costs);
            each.for_each(|(total, cost)| *total += u64::from(core::mem::take(cost)));
            if is_done {
                break;
            }
            // A response's cost has one trough, so no node's sum is much above those of the two ends together.
            while !is_done && costs[0].saturating_add(costs[NODES - 1]) < HEADROOM {
                is_done = next().map(|response| response.add_costs(self.grid, 0, costs)).is_none();
                self.counted += usize::from(!is_done);
            }
        }
        let least = self.totals.iter().copied().fold(u64::MAX, u64::min);
        for (cost, total) in costs.iter_mut().zip(&self.totals) {
            *cost = (total - least).min(MAX_COST.into()) as u32;
        }
    }
}

#[inline(never)]
pub(super) fn fill_with_prior(costs: &mut [u32; NODES], prior: &Prior<'_>, grid: Grid) {
    for (node, cost) in costs.iter_mut().enumerate() {
        let from_end = if prior.is_normal() { NODES } else { node.min(NODES - 1 - node) };
        let end_rule = END_RULE.get(from_end).copied().unwrap_or(INNER_NODE);
        *cost = fixed(prior.surprisal(grid.theta(node as f32))).unsigned_abs() + end_rule;
    }
}

/// Puts the costs of the prior and the responses on `grid` in `joint`, with the least at 0.
#[inline(never)]
pub(super) fn sum_afresh(joint: &mut Likelihood, prior: &Prior<'_>, grid: Grid, next: Responses<'_, '_>) {
    Sums::new(grid).extend(joint, prior, next);
}

/// The sums on the grids that a sitting has needed. A long exam needs a fine grid at every step, and comes back to
/// the same few. A board has no RAM for them, and sums afresh.
#[derive(Debug, Clone, Default)]
pub(super) struct KeptSums {
    #[cfg(feature = "parts")]
    grids: alloc::vec::Vec<Sums>,
}

impl KeptSums {
    /// The same as [`sum_afresh`], for the `count` responses of one sitting so far.
    #[inline(always)]
    #[cfg_attr(not(feature = "parts"), expect(unused_variables))]
    pub fn sum<'r>(
        &mut self,
        joint: &mut Likelihood,
        prior: &Prior<'_>,
        grid: Grid,
        (count, mut responses): (usize, impl DoubleEndedIterator<Item = Response<'r>>),
    ) {
        #[cfg(feature = "parts")]
        {
            /// Steep items can ask for a new grid at every step.
            const MOST_GRIDS: usize = 64;
            let place = self.grids.iter().rposition(|sums| sums.grid == grid).unwrap_or_else(|| {
                if self.grids.len() == MOST_GRIDS {
                    self.grids.clear();
                }
                self.grids.push(Sums::new(grid));
                self.grids.len() - 1
            });
            if let Some(sums) = self.grids.get_mut(place) {
                let mut latest = responses.rev().take(count - sums.counted);
                return sums.extend(joint, prior, &mut || latest.next());
            }
        }
        sum_afresh(joint, prior, grid, &mut || responses.next());
    }
}
