//! The trained abilities' distribution, smoothed into the prior behind posterior-mean scores.

use rayon::prelude::*;
use statrs::statistics::Statistics;
use thetabox_core::Prior;

use super::loss::Answers;
use super::scale::Scale;
use crate::model::OwnedTable;
use crate::responses::Responses;

/// A perfect score has no finite estimate, and the network's only says how long training ran. Such an examinee
/// counts as this many answers short of perfect; likewise for a score of zero.
const SHORT_OF_PERFECT: f64 = 0.5;
/// A short test's abilities are a spike for each number right. Normal kernels merge from half the gap between them.
const GAPS_PER_BANDWIDTH: f64 = 0.6;
/// The share of a normal distribution in the result, so that no ability is ruled out.
const NORMAL_SHARE: f64 = 0.01;

/// One examinee's part of the density.
struct Kernel {
    centre: f64,
    bandwidth: f64,
}

/// The distribution of ability on a [`Scale`].
pub(super) struct Smoothed {
    pub mean: f64,
    pub sd: f64,
    /// The log-density at each of [`Prior::nodes`].
    pub log_density: OwnedTable<f32>,
}

pub(super) fn smoothed(scale: &Scale, responses: &Responses, answers: &Answers) -> Smoothed {
    let examinees = answers.rows.par_iter().zip(&scale.abilities);
    let mut kernels: Vec<Kernel> = examinees
        .filter_map(|(&row, &ability)| {
            let given = responses.row(row).iter().map(|(item, _)| item);
            kernel(scale, ability, given.filter(|&item| answers.item_counts[item].varies()))
        })
        .collect();
    let centres = || kernels.iter().map(|kernel| kernel.centre);
    let (mean, sd) = (centres().mean(), centres().population_std_dev());

    // Silverman's rule, but never finer than the table.
    let least = sd * (0.9 * (kernels.len() as f64).powf(-0.2)).max(0.125);
    kernels.iter_mut().for_each(|kernel| kernel.bandwidth = kernel.bandwidth.max(least).min(2.0 * sd));
    // Smoothing adds variance, which this takes out again.
    let smoothed_sd = sd.hypot(kernels.iter().map(|kernel| kernel.bandwidth).quadratic_mean());

    let bell = |z: f64| if z.abs() < 8.0 { (-0.5 * z * z).exp() } else { 0.0 };
    let nodes: Vec<f64> = Prior::STANDARD.nodes().map(f64::from).collect();
    let density = |&z: &f64| {
        let at = mean + z * smoothed_sd;
        let sum: f64 = kernels
            .iter()
            .map(|kernel| bell((at - kernel.centre) / kernel.bandwidth) / kernel.bandwidth)
            .sum();
        (1.0 - NORMAL_SHARE) * smoothed_sd * sum / kernels.len() as f64 + NORMAL_SHARE * bell(z)
    };
    let densities: Vec<f64> = nodes.par_iter().map(density).collect();
    let peak = densities.iter().copied().fold(0.0, f64::max);
    let log_density = densities.iter().map(|density| (density / peak).ln() as f32).collect();
    Smoothed { mean, sd, log_density }
}

/// An examinee who was given no item that tells people apart has no kernel.
fn kernel(scale: &Scale, ability: f64, items: impl Iterator<Item = usize> + Clone) -> Option<Kernel> {
    let most = items.clone().count() as f64 - SHORT_OF_PERFECT;
    if most < SHORT_OF_PERFECT {
        return None;
    }
    let expected_and_variance = |ability: f64| {
        let chances = items.clone().map(|item| scale.chance(ability, item));
        chances.fold((0.0, 0.0), |(sum, variance), chance| (sum + chance, variance + chance * (1.0 - chance)))
    };
    let (mut centre, (mut expected, mut variance)) = (ability, expected_and_variance(ability));
    let target = expected.clamp(SHORT_OF_PERFECT, most);
    // Newton's method, held to one logit a step where the curves are flat.
    for _ in 0..200 {
        if (expected - target).abs() < 1e-3 {
            break;
        }
        centre += ((target - expected) / variance).clamp(-1.0, 1.0) / scale.slope;
        (expected, variance) = expected_and_variance(centre);
    }
    // One more right answer moves the estimate by 1/variance logits.
    Some(Kernel { centre, bandwidth: GAPS_PER_BANDWIDTH / (variance * scale.slope) })
}
