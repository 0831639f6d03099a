//! The posterior distribution of ability, and its mean and SD.

use core::ops::Range;

use super::bits::weight;
use super::sums::{fill_with_prior, sum_afresh};
use super::window::{CUT_OFF, Window};
use super::{Estimate, Likelihood, Response};
use crate::Prior;
use crate::model::{Grid, NODES};

/// This many changes of grid can move it by 60 SDs and then narrow it a millionfold.
const MAX_REGRIDS: usize = 16;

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
    pub(super) joint: Likelihood,
    /// The nodes that are up to date: all of them, except inside a `RunningPosterior`.
    pub(super) live: Range<usize>,
}

impl<'a> Posterior<'a> {
    /// The posterior before any response.
    pub fn new(prior: Prior<'a>) -> Self {
        let mut posterior = Self { prior, joint: Likelihood::default(), live: 0..NODES };
        fill_with_prior(&mut posterior.joint.costs, &prior, prior.grid());
        posterior
    }

    /// The posterior after `responses`.
    pub fn after<'r>(prior: Prior<'a>, responses: impl IntoIterator<Item = Response<'r>>) -> Self {
        let mut posterior = Self::new(prior);
        responses.into_iter().for_each(|response| posterior.observe(response));
        posterior
    }

    /// Takes one more response into account.
    pub fn observe(&mut self, response: Response<'_>) {
        response.add_costs(self.prior.grid(), 0, &mut self.joint.costs);
    }

    /// Takes the responses behind `likelihood` into account.
    #[doc(hidden)]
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
        let bulk = self.window().within(CUT_OFF);
        let mut points = heapless::Vec::new();
        let mut total = 0;
        let (mut offset, stride) = (0, bulk.costs.len().saturating_sub(1) / N + 1);
        while let Some(cost) = bulk.costs.get(offset) {
            let mass = weight(cost - bulk.least);
            total += mass;
            let _ = points.push((self.prior.grid().theta((bulk.start + offset) as f32), mass as f32));
            offset += stride;
        }
        points.iter_mut().for_each(|(_, mass)| *mass /= total as f32);
        points
    }

    /// Summarises the posterior on a grid that holds all of it, finely enough.
    #[inline]
    pub(super) fn resolve<'r>(&self, responses: impl IntoIterator<Item = Response<'r>> + Clone) -> Summary {
        self.resolve_by(&mut |joint, grid| {
            let mut responses = responses.clone().into_iter();
            sum_afresh(joint, &self.prior, grid, &mut || responses.next());
        })
    }

    /// The same, where `sum` gives the costs on another grid.
    pub(super) fn resolve_by(&self, sum: &mut dyn FnMut(&mut Likelihood, Grid)) -> Summary {
        let window = self.window();
        let mut summary = Summary::of(window, self.prior.grid(), &self.prior);
        // Saturated costs are first summed again on the same grid, which takes one more pass.
        for _ in 0..MAX_REGRIDS + usize::from(window.is_saturated()) {
            let Some(grid) = summary.better_grid else { break };
            let mut joint = Likelihood::default();
            sum(&mut joint, grid);
            summary = Summary::of(Window { start: 0, costs: &joint.costs, least: 0 }, grid, &self.prior);
        }
        summary
    }

    #[inline]
    pub(super) fn window(&self) -> Window<'_> {
        Window::new(self.live.start, self.joint.costs.get(self.live.clone()).unwrap_or_default())
    }
}

/// The posterior on one grid.
pub(super) struct Summary {
    estimate: Estimate,
    mode: f32,
    better_grid: Option<Grid>,
}

impl Summary {
    #[inline(never)]
    fn of(window: Window<'_>, grid: Grid, prior: &Prior<'_>) -> Self {
        let better_grid = window.better_grid(grid, prior.is_normal());
        Self { estimate: window.estimate(grid), mode: window.mode(grid), better_grid }
    }

    /// The ability at the heaviest node.
    pub fn mode(&self) -> f32 {
        self.mode
    }

    pub fn estimate(&self) -> Estimate {
        self.estimate
    }
}
