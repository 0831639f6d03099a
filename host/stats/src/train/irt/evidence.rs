//! What an E-step says of the parameters: the log-likelihood, its gradient, and each item's information.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use thetabox_numeric::simd::Lanes;

use super::cohort::CohortItem;
use super::expectation::{ITEMS_PER_TASK, expect, factors};
use super::problem::Problem;
use super::quadrature::{Nodes, Quadrature};
use super::sums::{self, Scratch};
use crate::square::Square;

#[derive(Default)]
pub(super) struct Evidence {
    pub log_likelihood: f64,
    /// The derivative by every unknown, fixed ones too.
    pub gradient: Vec<f64>,
    /// For each cohort and each of its items, the information about the item's parameters and then about a
    /// shift and a stretch of the cohort's abilities.
    pub information: Vec<Vec<Square>>,
    /// For each cohort, for each column of nodes, each cell's expected counts.
    pub counts: Vec<Vec<Vec<Lanes>>>,
    /// The number of examinees whose posterior needs more nodes.
    pub too_coarse: usize,
}

impl Evidence {
    pub fn at(problem: &Problem<'_>, x: &[f64], quadrature: &Quadrature) -> Self {
        let level = Level::new();
        let cohorts = problem.cohorts.par_iter().enumerate().map(|(group, cohort)| {
            let nodes = Nodes::of(problem, x, group, quadrature);
            let expectation = expect(cohort, &factors(problem, x, cohort, &nodes), quadrature);
            let of_item = |scratch: &mut Scratch, item: &CohortItem| {
                let (trial, counts) = (problem.layout(item.item).at(x), &expectation.counts);
                let sums = dispatch!(level, simd => sums::of(simd, &trial, item, counts, &nodes, scratch));
                (sums.gradient(), sums.information(expectation.posterior_variance))
            };
            let items = cohort.items.par_iter().with_min_len(ITEMS_PER_TASK);
            let (gradients, information): (Vec<_>, Vec<_>) =
                items.map_init(Scratch::default, of_item).unzip();
            (expectation, gradients, information)
        });
        let mut evidence = Self { gradient: vec![0.0; x.len()], ..Self::default() };
        for (group, (expectation, gradients, information)) in
            cohorts.collect::<Vec<_>>().into_iter().enumerate()
        {
            for (item, gradient) in problem.cohorts[group].items.iter().zip(gradients) {
                let unknowns =
                    problem.layout(item.item).range().chain([problem.mean(group), problem.log_sd(group)]);
                unknowns.zip(gradient).for_each(|(unknown, rise)| evidence.gradient[unknown] += rise);
            }
            evidence.log_likelihood += expectation.log_likelihood;
            evidence.too_coarse += expectation.too_coarse;
            evidence.counts.push(expectation.counts);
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
