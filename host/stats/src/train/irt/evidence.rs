//! What an E-step says of the parameters: the log-likelihood, its gradient, and each item's information.

use rayon::prelude::*;
use thetabox_numeric::simd::{LANES, Lanes};

use super::cohort::CohortItem;
use super::expectation::{abilities, expect, log_probabilities};
use super::item::{AtNode, ItemLayout, TrialItem};
use super::problem::Problem;
use super::quadrature::Quadrature;
use crate::square::Square;

pub(super) struct Evidence {
    pub log_likelihood: f64,
    /// The derivative by every unknown, fixed ones too.
    pub gradient: Vec<f64>,
    /// For each cohort and each of its items, the information about the item's parameters and then about a
    /// shift and a stretch of the cohort's abilities.
    pub information: Vec<Vec<Square>>,
    /// The number of examinees whose posterior needs more nodes.
    pub too_coarse: usize,
}

impl Evidence {
    pub fn at(problem: &Problem<'_>, x: &[f64], quadrature: &Quadrature) -> Self {
        let cohorts = problem.cohorts.par_iter().enumerate().map(|(group, cohort)| {
            let abilities = abilities(problem, x, group, quadrature);
            let expectation = expect(cohort, &log_probabilities(problem, x, cohort, &abilities), quadrature);
            let nodes = Nodes {
                standard: &quadrature.nodes,
                mean: x[problem.mean(group)],
                sd: x[problem.log_sd(group)].exp(),
            };
            let items = cohort.items.par_iter().with_min_len(16).map(|item| {
                let layout = problem.layout(item.item);
                let sums = Sums::of(&layout.at(x), layout, item, &expectation.counts, &nodes);
                (
                    sums.gradient(&layout.at(x), &nodes),
                    sums.information(&layout.at(x), &nodes, expectation.posterior_variance),
                )
            });
            let (gradients, information): (Vec<_>, Vec<_>) = items.unzip();
            (expectation.log_likelihood, expectation.too_coarse, gradients, information)
        });
        let mut evidence = Self {
            log_likelihood: 0.0,
            gradient: vec![0.0; x.len()],
            information: Vec::new(),
            too_coarse: 0,
        };
        for (group, (log_likelihood, too_coarse, gradients, information)) in
            cohorts.collect::<Vec<_>>().into_iter().enumerate()
        {
            for (item, gradient) in problem.cohorts[group].items.iter().zip(gradients) {
                let unknowns =
                    problem.layout(item.item).range().chain([problem.mean(group), problem.log_sd(group)]);
                unknowns.zip(gradient).for_each(|(unknown, rise)| evidence.gradient[unknown] += rise);
            }
            evidence.log_likelihood += log_likelihood;
            evidence.too_coarse += too_coarse;
            evidence.information.push(information);
        }
        evidence
    }

    /// The information about each item's parameters, over all cohorts.
    pub fn by_item(&self, problem: &Problem<'_>) -> Vec<Option<Square>> {
        let mut totals: Vec<Option<Square>> = vec![None; problem.items.len()];
        for (cohort, blocks) in problem.cohorts.iter().zip(&self.information) {
            for (item, block) in cohort.items.iter().zip(blocks) {
                let size = problem.layout(item.item).range().len();
                let total = totals[item.item].take().unwrap_or_else(|| Square::zero(size));
                totals[item.item] =
                    Some(Square::from_fn(size, |row, column| total[(row, column)] + block[(row, column)]));
            }
        }
        totals
    }
}

/// A group's abilities at the nodes: `mean + sd × z`.
pub(super) struct Nodes<'q> {
    pub standard: &'q [f64],
    pub mean: f64,
    pub sd: f64,
}

/// One item's scores and Fisher information in one cohort, summed over the expected counts.
///
/// The coordinates are the parameters after the slope, then `aθ`, then `aθ` weighted by z. Slope, shift and
/// stretch are all combinations of the last two.
pub(super) struct Sums {
    score: Vec<f64>,
    information: Square,
}

impl Sums {
    pub fn of(
        trial: &TrialItem<'_>,
        layout: ItemLayout,
        item: &CohortItem,
        counts: &[Lanes],
        nodes: &Nodes<'_>,
    ) -> Self {
        let (offsets, width) = (layout.offsets(), nodes.standard.len() / LANES);
        let mut sums = Self { score: vec![0.0; offsets + 2], information: Square::zero(offsets + 2) };
        let (mut node, mut rates) = (AtNode::default(), vec![0.0; offsets + 2]);
        for (index, &z) in nodes.standard.iter().enumerate() {
            let count = |score: usize| {
                f64::from(counts[(item.first_cell + score) * width + index / LANES].0[index % LANES])
            };
            let examinees: f64 = (0..item.scores).map(count).sum();
            if examinees < 1e-9 {
                continue;
            }
            trial.evaluate(nodes.mean + nodes.sd * z, &mut node);
            for score in 0..item.scores {
                rates
                    .iter_mut()
                    .zip(&node.by_offset[score][..offsets])
                    .for_each(|(rate, value)| *rate = *value);
                (rates[offsets], rates[offsets + 1]) = (node.by_logit[score], node.by_logit[score] * z);
                sums.score.iter_mut().zip(&rates).for_each(|(sum, rate)| *sum += count(score) * rate);
                sums.information.add_outer(&rates, examinees * node.probabilities[score]);
            }
        }
        sums
    }

    /// How each of the item's parameters, the shift and the stretch moves the coordinates.
    fn directions(&self, trial: &TrialItem<'_>, nodes: &Nodes<'_>) -> Vec<[(usize, f64); 2]> {
        let (plain, by_z) = (self.score.len() - 2, self.score.len() - 1);
        let logit = |plain_rate, z_rate| [(plain, plain_rate), (by_z, z_rate)];
        let slope = logit(trial.slope_rate * nodes.mean, trial.slope_rate * nodes.sd);
        let offsets = (0..plain).map(|offset| [(offset, 1.0), (offset, 0.0)]);
        [slope]
            .into_iter()
            .chain(offsets)
            .chain([logit(trial.slope, 0.0), logit(0.0, trial.slope * nodes.sd)])
            .collect()
    }

    /// The log-likelihood's gradient by the item's parameters, the group's mean and its log SD.
    pub fn gradient(&self, trial: &TrialItem<'_>, nodes: &Nodes<'_>) -> Vec<f64> {
        let along =
            |direction: &[(usize, f64); 2]| direction.iter().map(|&(at, rate)| rate * self.score[at]).sum();
        self.directions(trial, nodes).iter().map(along).collect()
    }

    fn information(mut self, trial: &TrialItem<'_>, nodes: &Nodes<'_>, posterior_variance: f64) -> Square {
        self.discount_uncertain_spread(posterior_variance);
        let directions = self.directions(trial, nodes);
        Square::from_fn(directions.len(), |row, column| {
            self.information.between(&directions[row], &directions[column])
        })
    }

    /// Expected counts treat abilities as known. The part of their spread that is only posterior uncertainty
    /// says nothing of a slope, and counting it is what makes plain EM slow.
    fn discount_uncertain_spread(&mut self, posterior_variance: f64) {
        let (plain, by_z) = (self.score.len() - 2, self.score.len() - 1);
        let ridge = 1e-9 * self.information[(plain, plain)] + 1e-30;
        let offsets = Square::from_fn(plain, |row, column| {
            self.information[(row, column)] + if row == column { ridge } else { 0.0 }
        });
        let overlap: Vec<_> = (0..plain).map(|offset| (offset, self.information[(offset, by_z)])).collect();
        let own = (self.information[(by_z, by_z)] - offsets.inverse().between(&overlap, &overlap)).max(0.0);
        let spread = own / (self.information[(plain, plain)] + ridge);
        let noise = posterior_variance / (1.0 - posterior_variance).max(0.05);
        self.information[(by_z, by_z)] -= own * (noise / (spread + noise)).min(0.9);
    }
}
