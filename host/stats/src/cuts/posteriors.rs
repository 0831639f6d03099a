//! What each examinee's answers say of their true ability, within the group that sat.

use rand::RngExt;
use rayon::prelude::*;
use thetabox_core::Estimate;
use thetabox_core::format::Dependence;

use super::retest::Scored;
use crate::Result;
use crate::model::Model;
use crate::responses::Responses;
use crate::synthetic::Generator;

/// The group's distribution is fitted to at most so many of its examinees.
const MOST_FITTED: usize = 20_000;
const NORMAL_STEPS: usize = 40;
const SHAPE_STEPS: usize = 20;
/// The model's population weighs as much as this many examinees in the group's mean and SD.
const POPULATION_WEIGHT: f64 = 1.0;
/// A normal curve weighs as much as this many in the group's shape, so that only a large group can bend it.
const NORMAL_WEIGHT: f64 = 200.0;

pub(super) struct Posteriors<'r> {
    responses: &'r Responses,
    items: &'r [Option<Scored<'r>>],
    nodes: Vec<f64>,
    /// For each item and score, the log of its chance at each node.
    log_chances: Vec<Vec<Vec<f32>>>,
    /// The group's share at each node.
    density: Vec<f64>,
}

impl<'r> Posteriors<'r> {
    /// Fits the distribution of ability in these `rows` by EM: first a normal curve, and then a free shape. The
    /// model's own would draw a weak or a strong group towards its mean.
    pub fn fit(
        model: &Model,
        responses: &'r Responses,
        items: &'r [Option<Scored<'r>>],
        rows: &[usize],
    ) -> Result<Self> {
        let nodes: Vec<f64> = model.population.prior()?.nodes().map(f64::from).collect();
        let log_chances = |Scored { curve, .. }: &Scored<'_>| {
            let at = |theta: f64, score| curve.probability(theta as f32, score).max(f32::MIN_POSITIVE).ln();
            (0..=curve.highest_score()).map(|score| nodes.iter().map(|&it| at(it, score)).collect()).collect()
        };
        let log_chances = items.iter().map(|item| item.as_ref().map_or(Vec::new(), log_chances)).collect();
        let mut fitted = Self { responses, items, nodes, log_chances, density: Vec::new() };
        // Multiples of the golden ratio spread evenly, and fall in step with no order of forms or classes.
        let is_fitted =
            |at: usize| (at as f64 * 0.618_033_988_75).fract() * (rows.len() as f64) < MOST_FITTED as f64;
        let sample = rows.par_iter().enumerate().filter(|&(at, _)| is_fitted(at));
        let likelihoods: Vec<_> = sample.map(|(_, &row)| fitted.likelihood(row)).collect();
        let population = fitted.normal(model.population.mean.into(), f64::from(model.population.sd).powi(2));
        fitted.density = population.clone();
        for _ in 0..NORMAL_STEPS {
            let shares = fitted.pooled(&likelihoods, &population, POPULATION_WEIGHT);
            let moment =
                |power| fitted.nodes.iter().zip(&shares).map(|(at, it)| it * at.powi(power)).sum::<f64>();
            fitted.density = fitted.normal(moment(1), moment(2) - moment(1).powi(2));
        }
        let normal = fitted.density.clone();
        for _ in 0..SHAPE_STEPS {
            fitted.density = fitted.pooled(&likelihoods, &normal, NORMAL_WEIGHT);
        }
        Ok(fitted)
    }

    /// So many plausible abilities for one examinee.
    pub fn draw(&self, row: usize, count: usize, generator: &mut Generator) -> Vec<f32> {
        let (mut below, mut total) = (self.posterior(&self.likelihood(row)), 0.0);
        for share in &mut below {
            total += *share;
            *share = total;
        }
        let step = self.nodes[1] - self.nodes[0];
        let draw = |number: usize| {
            let share = (number as f64 + generator.random::<f64>()) / count as f64;
            let node = below.partition_point(|&below| below < share).min(self.nodes.len() - 1);
            (self.nodes[node] + step * (generator.random::<f64>() - 0.5)) as f32
        };
        (0..count).map(draw).collect()
    }

    /// At each node, as a share of its peak. Forfeits count as wrong, as they do in a score.
    fn likelihood(&self, row: usize) -> Vec<f32> {
        let forfeits = self.responses.forfeited(row).map(|item| (item, 0));
        let (mut logs, mut answered) = (vec![0.0; self.nodes.len()], Vec::new());
        for (item, score) in self.responses.row(row).iter().chain(forfeits) {
            let Some(scored) = &self.items[item] else { continue };
            logs.iter_mut().zip(&self.log_chances[item][usize::from(score)]).for_each(|(sum, it)| *sum += it);
            answered.push(scored);
        }
        let peak = (0..logs.len()).max_by(|&one, &other| logs[one].total_cmp(&logs[other])).unwrap_or(0);
        let worth = independent_share(answered, self.nodes[peak] as f32);
        logs.iter().map(|log| (worth * (log - logs[peak])).exp()).collect()
    }

    fn posterior(&self, likelihood: &[f32]) -> Vec<f64> {
        normalised(likelihood.iter().zip(&self.density).map(|(&it, share)| f64::from(it) * share).collect())
    }

    /// The mean of the examinees' posteriors and of `weight` times a `guess`.
    fn pooled(&self, likelihoods: &[Vec<f32>], guess: &[f64], weight: f64) -> Vec<f64> {
        let mut sums: Vec<f64> = guess.iter().map(|share| weight * share).collect();
        for likelihood in likelihoods {
            sums.iter_mut().zip(self.posterior(likelihood)).for_each(|(sum, share)| *sum += share);
        }
        normalised(sums)
    }

    fn normal(&self, mean: f64, variance: f64) -> Vec<f64> {
        let density = |at: &f64| (-0.5 * (at - mean).powi(2) / variance.max(1e-4)).exp().max(1e-200);
        normalised(self.nodes.iter().map(density).collect())
    }
}

fn normalised(mut weights: Vec<f64>) -> Vec<f64> {
    let scale = weights.iter().sum::<f64>().recip();
    weights.iter_mut().for_each(|weight| *weight *= scale);
    weights
}

/// The share of their evidence that answers keep, where those on one passage lean on each other.
fn independent_share(mut answered: Vec<&Scored<'_>>, theta: f32) -> f32 {
    let Some((variance, _)) = answered.iter().find_map(|item| item.testlet) else { return 1.0 };
    let information: f32 = answered.iter().map(|item| item.curve.information(theta)).sum();
    let independent = Estimate { theta, se: information.max(0.01).sqrt().recip() };
    let mut dependence = Dependence::of(independent);
    answered.sort_unstable_by_key(|item| item.testlet.map(|(_, passage)| passage));
    for passage in answered.chunk_by(|one, other| one.testlet.is_some() && one.testlet == other.testlet) {
        dependence.add_passage(passage.iter().map(|item| item.curve));
    }
    (independent.se / dependence.widened(variance).se).powi(2)
}
