//! Finds every group's distribution, by Gauss–Newton steps on the likelihoods and the groups' prior.

use std::array::from_fn;

use rayon::prelude::*;
use thetabox_files::Progress;

use super::borrowing::{Belief, Evidence, Spreads};
use super::cohort::Cohort;
use super::density::{Density, LOCATION, PARAMETERS, Parameters, SPREAD, variance_of};
use super::grid::sum_over_nodes;
use super::tally::Tally;
use crate::Result;
use crate::square::{Square, dot};

const MOST_STEPS: usize = 60;
/// Until the locations have settled, a term of shape would be taken up in their place.
const STEPS_WITHOUT_SHAPES: usize = 3;
/// A slope says little of what lies farther away than this.
const LONGEST_STEP: Parameters = [1.5, 0.5, 0.3, 0.1, 0.5, 0.3];
/// The squared length of a step, in standard errors, at which one group has settled.
const SETTLED: f64 = 1e-2;
const HALVINGS: usize = 6;
/// The information of a few examinees is too noisy to step by. Everyone's average counts for this many more.
const POOLED_EXAMINEES: f64 = 100.0;

pub struct Fit {
    pub parameters: Vec<Parameters>,
    pub spreads: Spreads,
    pub beliefs: Vec<Belief>,
}

/// A leaf's log likelihood around its present parameters.
struct Slope {
    log_likelihood: f64,
    gradient: Parameters,
    /// The sum of the outer products of the examinees' gradients.
    products: Square,
    location_information: f64,
}

pub fn fit(cohort: &Cohort, progress: Progress<'_>) -> Result<Fit> {
    let task = progress.task("Estimating groups", None);
    let nesting = &cohort.nesting;
    // An update of the spreads costs about as much for a group as a step does for 20 examinees.
    let updates = (nesting.rows.len() / (40 * nesting.groups.len())).clamp(1, 20);
    let mut parameters = vec![Parameters::default(); nesting.groups.len()];
    let (mut spreads, mut beliefs) = (Spreads::usual(nesting).without_shapes(), Vec::new());
    let mut present = slopes(cohort, &parameters);
    for step in 0..MOST_STEPS {
        task.advance(1)?;
        if step == STEPS_WITHOUT_SHAPES {
            spreads = Spreads::usual(nesting);
        }
        let mut evidence = evidence(cohort, &parameters, &present);
        let widening = widening(cohort, &parameters, &evidence, &beliefs);
        evidence.iter_mut().zip(&widening).for_each(|(evidence, widening)| evidence.pull[SPREAD] += widening);
        beliefs = spreads.beliefs(nesting, &evidence);
        for _ in (0..updates).filter(|_| step >= STEPS_WITHOUT_SHAPES) {
            spreads.update(nesting, &beliefs);
            beliefs = spreads.beliefs(nesting, &evidence);
        }
        let height = |parameters: &[Parameters], slopes: &[Slope]| {
            let leaves = nesting.leaves.iter().zip(slopes).zip(&widening);
            let own = leaves.map(|((&leaf, slope), by)| slope.log_likelihood + by * parameters[leaf][SPREAD]);
            own.sum::<f64>() + spreads.log_prior(nesting, parameters)
        };
        let before = height(&parameters, &present);
        let attempt = |halvings: usize| {
            let towards = |(old, belief): (&Parameters, &Belief)| {
                from_fn(|index| {
                    let by = (belief.mean[index] - old[index]) / f64::from(1 << halvings);
                    old[index] + by.clamp(-LONGEST_STEP[index], LONGEST_STEP[index])
                })
            };
            let moved: Vec<Parameters> = parameters.iter().zip(&beliefs).map(towards).collect();
            let slopes = slopes(cohort, &moved);
            (height(&moved, &slopes) > before).then_some((moved, slopes))
        };
        let mut length = 0.0;
        if let Some((moved, slopes)) = (0..HALVINGS).find_map(attempt) {
            for (&leaf, evidence) in nesting.leaves.iter().zip(&evidence) {
                let change: Parameters = from_fn(|index| moved[leaf][index] - parameters[leaf][index]);
                length += dot(&change, &evidence.information.times(&change));
            }
            (parameters, present) = (moved, slopes);
        }
        if step > STEPS_WITHOUT_SHAPES && length < SETTLED * (nesting.leaves.len() as f64).sqrt() {
            break;
        }
    }
    Ok(Fit { parameters, spreads, beliefs })
}

fn slopes(cohort: &Cohort, parameters: &[Parameters]) -> Vec<Slope> {
    let slope = |&leaf: &usize| {
        let Density { mass, derivatives } = Density::new(&parameters[leaf]);
        let tally = Tally::of(cohort.members(leaf), &mass, &derivatives);
        let if_abilities_were_known =
            sum_over_nodes(|node| mass.at(node) * derivatives[LOCATION].at(node).powi(2));
        Slope {
            log_likelihood: tally.log_likelihood,
            gradient: from_fn(|parameter| tally.total(&derivatives[parameter])),
            location_information: cohort.sizes[leaf].effective() * if_abilities_were_known
                - tally.covariance(&derivatives, LOCATION, LOCATION),
            products: tally.products,
        }
    };
    cohort.nesting.leaves.par_iter().map(slope).collect()
}

fn evidence(cohort: &Cohort, parameters: &[Parameters], slopes: &[Slope]) -> Vec<Evidence> {
    let leaves = &cohort.nesting.leaves;
    let everyone: f64 = leaves.iter().map(|&leaf| cohort.sizes[leaf].effective()).sum();
    let mut pooled = Square::zero(PARAMETERS);
    slopes.iter().for_each(|slope| pooled.add(&slope.products, POOLED_EXAMINEES / everyone));
    let of_leaf = |(&leaf, slope): (&usize, &Slope)| {
        let size = cohort.sizes[leaf].effective();
        let smoothed = |at| (slope.products[at] + pooled[at]) * size / (size + POOLED_EXAMINEES);
        // A class near the test's ceiling tells far less of its location than the average one does.
        let ratio = (slope.location_information / smoothed((LOCATION, LOCATION)).max(1e-12)).max(0.02).sqrt();
        let scale = |parameter| if parameter == LOCATION { ratio } else { 1.0 };
        let information =
            Square::from_fn(PARAMETERS, |row, column| smoothed((row, column)) * scale(row) * scale(column));
        let at_present = information.times(&parameters[leaf]);
        Evidence { pull: from_fn(|index| at_present[index] + slope.gradient[index]), information }
    };
    leaves.par_iter().zip(slopes).map(of_leaf).collect()
}

/// What restricted maximum likelihood adds to the gradient of each leaf's spread, as a sample's variance takes n − 1.
fn widening(
    cohort: &Cohort,
    parameters: &[Parameters],
    evidence: &[Evidence],
    beliefs: &[Belief],
) -> Vec<f64> {
    let of_leaf = |(&leaf, evidence): (&usize, &Evidence)| {
        let at = (LOCATION, LOCATION);
        let leverage =
            beliefs.get(leaf).map_or(0.0, |belief| evidence.information[at] * belief.covariance[at]);
        let reliability =
            variance_of(&parameters[leaf]) * evidence.information[at] / cohort.sizes[leaf].effective();
        leverage.min(1.0) * reliability.min(1.0)
    };
    cohort.nesting.leaves.iter().zip(evidence).map(of_leaf).collect()
}
