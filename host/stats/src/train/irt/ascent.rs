//! EM with quasi-Newton acceleration (Jamshidian and Jennrich, 1997).
//!
//! Each E-step gives the exact gradient. The M-step's curvature turns it into an EM step, a limited-memory BFGS
//! correction restores the missing information, and a line search keeps every step uphill.

use std::collections::VecDeque;

use thetabox_files::Task;

use super::cohort::Cohort;
use super::curvature::Curvature;
use super::evidence::Evidence;
use super::prior::Priors;
use super::problem::Problem;
use super::quadrature::Quadrature;
use crate::Result;
use crate::square::dot;

const MAX_E_STEPS: u32 = 2000;
const MEMORY: usize = 12;
/// The priors are held still once an update moves no spread by more than this share, or after this many.
const SETTLED: f64 = 0.01;
const MAX_PRIOR_UPDATES: u32 = 60;
/// The integral of a logistic curve stays within 1e-4 while its logit rises less than this from node to node.
const MAX_LOGIT_PER_NODE: f64 = 1.6;

pub(super) struct Solution<'p> {
    pub x: Vec<f64>,
    pub evidence: Evidence,
    pub quadrature: Quadrature,
    pub priors: Priors<'p>,
    pub e_steps: u32,
    pub converged: bool,
}

pub(super) fn maximise<'p>(problem: &'p Problem<'p>, task: &Task) -> Result<Solution<'p>> {
    let responses = problem.cohorts.iter().map(Cohort::answers).sum::<usize>() as f64;
    let examinees: usize = problem.cohorts.iter().map(|cohort| cohort.rows.len()).sum();
    let quadrature = Quadrature::for_length(responses as usize / examinees);
    let (x, priors) = (problem.start.clone(), Priors::new(problem));
    let evidence = Evidence::at(problem, &x, &quadrature);
    let mut state = Solution { x, evidence, quadrature, priors, e_steps: 1, converged: false };

    // The tolerance in log-likelihood grows with the data, since single-precision sums blur the gradient.
    let tolerance = 1e-5 + 1e-9 * responses;
    let near = (0.05 * state.x.len() as f64).max(1e-4 * responses);
    let mut updates_left = if problem.specification.priors { MAX_PRIOR_UPDATES } else { 0 };
    let mut history = History::default();
    while state.e_steps < MAX_E_STEPS {
        task.advance(1)?;
        let mut slope = Slope::at(problem, &state);
        if slope.promise < near {
            if let Some(finer) =
                state.needs_more_nodes(problem, examinees).then(|| state.quadrature.finer()).flatten()
            {
                state.evidence = Evidence::at(problem, &state.x, &finer);
                (state.quadrature, state.e_steps) = (finer, state.e_steps + 1);
                continue;
            }
            if updates_left > 0 {
                let terms = state.priors.terms(&state.x);
                let change = state.priors.learn(&state.x, &terms, &slope.curvature.determined(&terms));
                slope = Slope::at(problem, &state);
                updates_left =
                    if change < SETTLED && slope.promise < 0.1 * near { 0 } else { updates_left - 1 };
            }
        }
        if slope.promise < tolerance && updates_left == 0 {
            state.converged = true;
            break;
        }
        let direction = history.correct(&slope);
        match state.climb(problem, &slope, direction) {
            Some((step, fall)) => history.remember(step, fall),
            None if history.0.is_empty() => break,
            None => history.0.clear(),
        }
    }
    Ok(state)
}

/// The log posterior around the current point.
struct Slope<'p> {
    height: f64,
    gradient: Vec<f64>,
    curvature: Curvature<'p>,
    /// Twice the gain that the EM step predicts.
    promise: f64,
}

impl<'p> Slope<'p> {
    fn at(problem: &'p Problem<'p>, state: &Solution<'_>) -> Self {
        let terms = state.priors.terms(&state.x);
        let gradient = state.priors.gradient(&state.x, &state.evidence.gradient, &terms);
        let curvature = Curvature::new(problem, &state.x, &state.evidence, &terms);
        let height = state.evidence.log_likelihood + state.priors.log_density(&state.x, &terms);
        Self { height, promise: dot(&gradient, &curvature.solve(&gradient)), gradient, curvature }
    }
}

impl Solution<'_> {
    fn needs_more_nodes(&self, problem: &Problem<'_>, examinees: usize) -> bool {
        let too_steep = problem.cohorts.iter().enumerate().any(|(group, cohort)| {
            let spacing = self.quadrature.spacing() * self.x[problem.log_sd(group)].exp();
            cohort
                .items
                .iter()
                .any(|item| problem.layout(item.item).at(&self.x).slope.abs() * spacing > MAX_LOGIT_PER_NODE)
        });
        too_steep || 100 * self.evidence.too_coarse > examinees
    }

    /// Moves uphill along `direction`. Returns the step taken, and how the gradient fell.
    fn climb(
        &mut self,
        problem: &Problem<'_>,
        slope: &Slope<'_>,
        direction: Vec<f64>,
    ) -> Option<(Vec<f64>, Vec<f64>)> {
        let mut step = rein_in(problem, &self.x, direction, &slope.gradient);
        let noise = 1e-5 + 3e-8 * self.evidence.log_likelihood.abs();
        for _ in 0..10 {
            let expected = Some(dot(&step, &slope.gradient)).filter(|&rise| rise > 0.0)?;
            let x: Vec<f64> = self.x.iter().zip(&step).map(|(x, step)| x + step).collect();
            let (evidence, terms) = (Evidence::at(problem, &x, &self.quadrature), self.priors.terms(&x));
            self.e_steps += 1;
            let gain = evidence.log_likelihood + self.priors.log_density(&x, &terms) - slope.height;
            if gain >= 1e-4 * expected - noise {
                let gradient = self.priors.gradient(&x, &evidence.gradient, &terms);
                (self.x, self.evidence) = (x, evidence);
                return Some((
                    step,
                    slope.gradient.iter().zip(gradient).map(|(old, new)| old - new).collect(),
                ));
            }
            // The peak of the parabola through both ends; `max` also disposes of NaN.
            let shrink = (0.5 * expected / (expected - gain)).max(0.1);
            step.iter_mut().for_each(|step| *step *= shrink.min(0.5));
        }
        None
    }
}

/// Shortens a step that trusts the quadratic model too far. Item by item where that stays uphill, so that one
/// wild item does not hold back the rest.
fn rein_in(problem: &Problem<'_>, x: &[f64], step: Vec<f64>, gradient: &[f64]) -> Vec<f64> {
    let shorten = |step: &mut [f64], x: &[f64]| {
        let excess =
            step.iter().zip(x).map(|(step, x)| step.abs() / (1.0 + 0.25 * x.abs())).fold(1.0, f64::max);
        step.iter_mut().for_each(|step| *step /= excess);
    };
    let (mut whole, mut piecewise) = (step.clone(), step);
    shorten(&mut whole, x);
    let shared = problem.first_shared..x.len();
    for range in problem.calibrated().map(|(_, layout)| layout.range()).chain([shared.clone()]) {
        shorten(&mut piecewise[range.clone()], &x[range]);
    }
    if dot(&piecewise, gradient) > dot(&whole, gradient) { piecewise } else { whole }
}

/// Recent steps, each with the fall in gradient that it brought.
#[derive(Default)]
struct History(VecDeque<(Vec<f64>, Vec<f64>)>);

impl History {
    fn remember(&mut self, step: Vec<f64>, fall: Vec<f64>) {
        if dot(&step, &fall) > 0.0 {
            self.0.push_front((step, fall));
            self.0.truncate(MEMORY);
        }
    }

    /// The two-loop recursion, with the EM step in its middle.
    fn correct(&self, slope: &Slope<'_>) -> Vec<f64> {
        let add = |sum: &mut [f64], factor: f64, more: &[f64]| {
            sum.iter_mut().zip(more).for_each(|(sum, more)| *sum += factor * more)
        };
        let (mut rest, mut shares) = (slope.gradient.clone(), Vec::new());
        for (step, fall) in &self.0 {
            let share = dot(step, &rest) / dot(step, fall);
            add(&mut rest, -share, fall);
            shares.push(share);
        }
        let mut direction = slope.curvature.solve(&rest);
        for ((step, fall), share) in self.0.iter().zip(shares).rev() {
            let overshoot = dot(fall, &direction) / dot(step, fall);
            add(&mut direction, share - overshoot, step);
        }
        direction
    }
}
