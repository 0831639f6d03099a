//! A posterior that is summarised after every answer, and so keeps only the nodes near its peak up to date.

use super::bits::{BIT, MAX_COST};
use super::likelihood::sharpest_bend;
use super::sums::KeptSums;
use super::window::{SPANNED, TOO_SHARP, WEIGHTLESS, Window};
use super::{Estimate, Likelihood, Posterior, Response};
use crate::Prior;
use crate::model::NODES;

/// Nodes this far under the peak are dropped. Answers that follow the model bring one back with odds of at most
/// about 2⁻ᵐ, for a margin of m bits.
const DROPPED: u32 = WEIGHTLESS + 6 * BIT;
/// Rounding moves the cost of a response by less than this for each of its item's steps.
const ROUNDING: u32 = 12;

/// Gives the same bits as a whole [`Posterior`], for about a third of the work.
#[derive(Debug, Clone)]
pub(crate) struct RunningPosterior<'a> {
    posterior: Posterior<'a>,
    /// At each end, a lower bound on the cost of the dropped nodes and of the live node next to them.
    floors: [u32; 2],
    /// An upper bound on the second difference of the costs.
    bend: u32,
    kept: KeptSums,
}

impl<'a> RunningPosterior<'a> {
    pub fn new(prior: Prior<'a>) -> Self {
        let posterior = Posterior::new(prior);
        let bends = posterior.joint.costs.array_windows().map(|&[a, b, c]| (a + c).saturating_sub(2 * b));
        Self { bend: bends.fold(0, u32::max), posterior, floors: [u32::MAX; 2], kept: KeptSums::default() }
    }

    #[inline]
    pub fn posterior(&self) -> &Posterior<'a> {
        &self.posterior
    }

    /// Takes `latest` into account, and returns the posterior mean and SD. `responses` are all `count` so far.
    #[inline]
    pub fn observe<'r>(
        &mut self,
        latest: &Response<'_>,
        count: usize,
        responses: impl DoubleEndedIterator<Item = Response<'r>> + Clone,
    ) -> Estimate {
        self.update(latest).unwrap_or_else(|| {
            let (least, prior) = (self.posterior.window().least, self.posterior.prior);
            let mut sum =
                |joint: &mut Likelihood, grid| self.kept.sum(joint, &prior, grid, (count, responses.clone()));
            if self.floors.iter().any(|&floor| floor < least + SPANNED) {
                (self.floors, self.posterior.live) = ([u32::MAX; 2], 0..NODES);
                sum(&mut self.posterior.joint, prior.grid());
            }
            self.posterior.resolve_by(&mut sum).estimate()
        })
    }

    /// Returns the estimate if the live nodes, on their own grid, are sure to settle it.
    #[inline(never)]
    fn update(&mut self, response: &Response<'_>) -> Option<Estimate> {
        let Posterior { prior, joint, live } = &mut self.posterior;
        let (grid, costs) = (prior.grid(), joint.costs.get_mut(live.clone())?);
        let (first, last) = (*costs.first()?, *costs.last()?);
        let least = response.add_costs(grid, live.start, costs);
        let rounding = ROUNDING * u32::from(response.curve.highest_score());
        self.bend = self.bend.saturating_add(sharpest_bend(response, grid) + 4 * rounding);

        // A response's cost has one trough, so beyond the end where it is higher it can only rise further.
        let (new_first, new_last) = (*costs.first()?, *costs.last()?);
        let (low, high) = (new_first - first, new_last - last);
        let [low_floor, high_floor] = &mut self.floors;
        if low > high + 2 * rounding && new_last < MAX_COST {
            *low_floor = low_floor.saturating_add(low - 2 * rounding);
        } else if high > low + 2 * rounding && new_first < MAX_COST {
            *high_floor = high_floor.saturating_add(high - 2 * rounding);
        }

        let mut costs = &*costs;
        while let [outer, inner, ..] = *costs
            && outer.min(inner) >= least + DROPPED
        {
            *low_floor = outer.min(inner).min(*low_floor);
            costs.split_off_first();
            live.start += 1;
        }
        while let [.., inner, outer] = *costs
            && outer.min(inner) >= least + DROPPED
        {
            *high_floor = outer.min(inner).min(*high_floor);
            costs.split_off_last();
        }
        let window = Window { start: live.start, costs, least };
        live.end = window.nodes().end;
        let doubtful = (*low_floor).min(*high_floor) < least + WEIGHTLESS
            || self.bend > TOO_SHARP
            || window.is_cut_off()
            || window.is_saturated();
        (!doubtful).then(|| window.estimate(grid))
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::vec::Vec;

    use super::*;
    use crate::Curve;
    use crate::encoding::Table;

    /// Marsaglia's xorshift, from 0 to 1.
    fn draw(state: &mut u32) -> f32 {
        *state ^= *state << 13;
        *state ^= *state >> 17;
        *state ^= *state << 5;
        (*state >> 8) as f32 / (1 << 24) as f32
    }

    #[test]
    fn dropping_nodes_never_changes_a_bit() {
        let (state, mut returns) = (&mut 1, 0);
        let humps =
            (0..96).map(|node| -0.01 * ((node - 25) * (node - 70)) as f32).map(|x| -x.abs() * x.abs());
        let humps: Vec<u8> = humps.flat_map(|x| x.max(-1000.0).to_le_bytes()).collect();
        for case in 0..600 {
            let prior = Prior::normal(0.3, [1.0, 0.5, 4.0][case % 3]).unwrap();
            let prior = if case % 7 == 0 { prior.with_shape(Table::new(&humps)).unwrap() } else { prior };
            let (steepest, reach) =
                [(2.5, 2.0), (2.5, 4.0), (6.0, 3.0), (25.0, 3.0), (25.0, 999.0)][case % 5];
            let steps: Vec<u8> =
                (0..900).flat_map(|_| ((2.0 * draw(state) - 1.0) * reach).to_le_bytes()).collect();
            let (mut running, mut whole) = (RunningPosterior::new(prior), Posterior::new(prior));
            let mut responses = Vec::new();
            for (index, steps) in steps.chunks(60).enumerate() {
                let (slope, difficulty) = (steepest * draw(state), (2.0 * draw(state) - 1.0) * reach);
                let curve = match case % 4 {
                    0 => Curve::partial_credit(slope, Table::new(&steps[..4 + 4 * (case % 15)])),
                    1 => Curve::three_pl(slope, difficulty, 0.4 * draw(state)),
                    _ => Curve::two_pl(slope, difficulty),
                };
                let curve = curve.unwrap();
                // Someone who changes halfway drags the peak back over nodes that were dropped.
                let skill = if (index < 25) == (case % 11 < 5) { 0.3 } else { -0.3 };
                let score = (draw(state) + skill) * f32::from(curve.highest_score() + 1);
                let response = Response { curve, score: score as u8 };
                responses.push(response);
                whole.observe(response);
                let live = running.posterior.live.len();
                let found = running.observe(&response, responses.len(), responses.iter().copied());
                returns += usize::from(running.posterior.live.len() > live);
                assert_eq!(found, whole.eap(responses.iter().copied()), "case {case}, answer {index}");
                if !whole.window().is_saturated() {
                    assert_eq!(running.posterior.sketch::<16>(), whole.sketch::<16>());
                }
            }
        }
        assert!(returns > 100, "only {returns} answers brought nodes back");
    }
}
