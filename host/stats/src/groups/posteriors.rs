//! Single examinees' posteriors under their group's distribution. They serve groups' figures, and are never a score.

use std::array::from_fn;

use rand::RngExt;
use rayon::prelude::*;
use thetabox_numeric::random::{generator, normal};

use super::cohort::Cohort;
use super::density::{Density, Parameters};
use super::fit::Fit;
use super::grid::{NODES, STEP, Values, ability_at, sum_over_nodes};

const EXAMINEES_PER_TASK: usize = 1024;

/// One plausible value for each examinee, in the order of the nesting.
///
/// Each draw has distributions of its own, so that the spread between draws includes their uncertainty.
pub fn draw(cohort: &Cohort, fit: &Fit, seed: u64, draw: u32) -> Vec<f64> {
    let stream = |row: u32| generator(seed, u64::from(draw) << 32 | u64::from(row));
    let (nesting, random) = (&cohort.nesting, &mut stream(u32::MAX));
    let mut errors: Vec<Parameters> = Vec::with_capacity(nesting.groups.len());
    for (group, belief) in fit.beliefs.iter().enumerate() {
        let noise: Parameters = from_fn(|_| normal(random, 0.0, 1.0).into());
        let own = belief.given_parent.cholesky().times(&noise);
        let parent = nesting.groups[group].parent.map_or(Parameters::default(), |parent| errors[parent]);
        let inherited = belief.leaning(fit.spreads.of(nesting, group)).times(&parent);
        errors.push(from_fn(|index| own[index] + inherited[index]));
    }
    let drawn = |leaf: usize| from_fn(|index| fit.parameters[leaf][index] + errors[leaf][index]);
    for_each_examinee(cohort, drawn, |row, joint| {
        let mut left = stream(row).random::<f64>() * joint.iter().sum::<f64>();
        let mut node = 0;
        while node < NODES - 1 && left >= joint[node] {
            left -= joint[node];
            node += 1;
        }
        ability_at(node) + STEP * ((left / joint[node]).min(1.0) - 0.5)
    })
}

/// How far each examinee's posterior mean is from their leaf's average, in the order of the nesting.
pub fn deviations(cohort: &Cohort, fit: &Fit) -> Vec<f64> {
    let mean = |_, joint: &[f64; NODES]| {
        sum_over_nodes(|node| joint[node] * ability_at(node)) / joint.iter().sum::<f64>()
    };
    let mut means = for_each_examinee(cohort, |leaf| fit.parameters[leaf], mean);
    for &leaf in &cohort.nesting.leaves {
        let own = &mut means[cohort.nesting.groups[leaf].members.clone()];
        let average = own.iter().sum::<f64>() / own.len() as f64;
        own.iter_mut().for_each(|mean| *mean -= average);
    }
    means
}

/// `value` gets an examinee's row, and their posterior up to a factor.
fn for_each_examinee(
    cohort: &Cohort,
    parameters: impl Fn(usize) -> Parameters + Sync,
    value: impl Fn(u32, &[f64; NODES]) -> f64 + Sync,
) -> Vec<f64> {
    let of_leaf = |&leaf: &usize| {
        let Density { mass, .. } = Density::new(&parameters(leaf));
        let rows = &cohort.nesting.rows[cohort.nesting.groups[leaf].members.clone()];
        let examinees =
            rows.par_iter().zip(cohort.members(leaf).likelihoods).with_min_len(EXAMINEES_PER_TASK);
        let one = |(&row, likelihood): (&u32, &Values)| {
            value(row, &from_fn(|node| likelihood.at(node) * mass.at(node)))
        };
        examinees.map(one).collect::<Vec<_>>()
    };
    cohort.nesting.leaves.par_iter().map(of_leaf).collect::<Vec<_>>().concat()
}
