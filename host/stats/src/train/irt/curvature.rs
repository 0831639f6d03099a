//! The M-step's curvature: a small block for each item, joined through the few unknowns that items share.
//!
//! Besides its mean and log SD, each group has a shift and a stretch of its examinees' actual abilities, as in
//! parameter-expanded EM. One step can then move a group together with its items, which plain EM does only in
//! hundreds. Eliminating the item blocks leaves one small dense system, whose inverse also gives the posterior
//! variances that learning the priors needs.

use rayon::prelude::*;

use super::evidence::Evidence;
use super::problem::Problem;
use super::term::{Rates, Term};
use crate::square::{Short, Square, dot};

pub(super) struct Curvature<'p> {
    problem: &'p Problem<'p>,
    /// One block for each item. That of an item left out is empty.
    blocks: Vec<Block>,
    /// The covariance of the shared unknowns, and then of each group's shift and stretch.
    shared: Square,
}

struct Block {
    /// The item's information, and once eliminated its inverse.
    own: Square,
    /// The shared unknowns that it touches, with the cross-information; once eliminated, `own⁻¹ ×` that.
    links: Short<(usize, Short<f64>)>,
}

impl Block {
    fn link(&mut self, shared: usize) -> &mut [f64] {
        let known = self.links.iter().position(|link| link.0 == shared).unwrap_or_else(|| {
            self.links.push((shared, Short::from_elem(0.0, self.own.size())));
            self.links.len() - 1
        });
        &mut self.links[known].1
    }
}

impl<'p> Curvature<'p> {
    pub fn new(problem: &'p Problem<'p>, x: &[f64], evidence: &Evidence, terms: &[Term]) -> Self {
        let first_shift = x.len() - problem.first_shared;
        let empty = |size| Block { own: Square::zero(size), links: Short::new() };
        let blocks = problem
            .items
            .iter()
            .map(|layout| empty(layout.map_or(0, |layout| layout.range().len())))
            .collect();
        let mut curvature =
            Self { problem, blocks, shared: Square::zero(first_shift + 2 * problem.cohorts.len()) };
        for (group, cohort) in problem.cohorts.iter().enumerate() {
            let (shift, size) = (first_shift + 2 * group, cohort.rows.len() as f64);
            for (item, information) in cohort.items.iter().zip(&evidence.information[group]) {
                curvature.add_responses(item.item, information, shift);
            }
            let variance = (2.0 * x[problem.log_sd(group)]).exp();
            let ties = [
                (problem.mean(group), shift, size / variance),
                (problem.log_sd(group), shift + 1, 2.0 * size),
            ];
            for (unknown, sample, precision) in ties {
                let (_, mut difference) = curvature.split(None, &[(unknown, 1.0)]);
                difference.push((sample, -1.0));
                curvature.shared.add_sparse_outer(&difference, precision);
            }
        }
        terms.iter().for_each(|term| curvature.add_term(term));
        curvature.eliminate_items();
        curvature
    }

    fn add_responses(&mut self, item: usize, information: &Square, shift: usize) {
        let (range, block) = (self.problem.layout(item).range(), &mut self.blocks[item]);
        let (size, fixed) = (range.len(), &self.problem.fixed[range]);
        let free = || (0..size).filter(|&parameter| !fixed[parameter]);
        for row in free() {
            free().for_each(|column| block.own[(row, column)] += information[(row, column)]);
        }
        for one in 0..2 {
            let cross = |row: usize| if fixed[row] { 0.0 } else { information[(row, size + one)] };
            block.links.push((shift + one, (0..size).map(cross).collect()));
            (0..2).for_each(|other| {
                self.shared[(shift + one, shift + other)] += information[(size + one, size + other)]
            });
        }
    }

    fn add_term(&mut self, term: &Term) {
        let (own, shared) = self.split(term.item, &term.rates);
        self.shared.add_sparse_outer(&shared, term.precision);
        let Some(block) = term.item.map(|item| &mut self.blocks[item]) else { return };
        block.own.add_outer(&own, term.precision);
        for (unknown, rate) in shared {
            block
                .link(unknown)
                .iter_mut()
                .zip(&own)
                .for_each(|(cross, own)| *cross += term.precision * rate * own);
        }
    }

    /// Sorts rates by unknown into the item's own, dense, and the shared, sparse. Fixed unknowns drop out.
    fn split(&self, item: Option<usize>, rates: &[(usize, f64)]) -> (Short<f64>, Rates) {
        let range = item.map_or(0..0, |item| self.problem.layout(item).range());
        let (mut own, mut shared) = (Short::from_elem(0.0, range.len()), Rates::new());
        for &(unknown, rate) in rates.iter().filter(|rate| !self.problem.fixed[rate.0]) {
            match unknown.checked_sub(self.problem.first_shared) {
                Some(index) => shared.push((index, rate)),
                None => own[unknown - range.start] += rate,
            }
        }
        (own, shared)
    }

    /// Fixed unknowns have empty rows; a 1 on the diagonal keeps them out of the way.
    fn eliminate_items(&mut self) {
        let fixed = &self.problem.fixed;
        for (item, layout) in self.problem.calibrated() {
            let block = &mut self.blocks[item];
            layout
                .range()
                .enumerate()
                .filter(|&(_, unknown)| fixed[unknown])
                .for_each(|(at, _)| block.own[(at, at)] = 1.0);
            block.own = block.own.inverse();
            block.links.sort_unstable_by_key(|link| link.0);
            let crosses = block.links.clone();
            block.links.iter_mut().for_each(|(_, link)| *link = block.own.times(link));
            for parameter in 0..block.own.size() {
                let solved: Rates =
                    block.links.iter().map(|(unknown, link)| (*unknown, link[parameter])).collect();
                // The inverse reads only the lower triangle.
                for (at, (row, cross)) in crosses.iter().enumerate() {
                    self.shared.add_to_row(*row, &solved[..=at], -cross[parameter]);
                }
            }
        }
        for (at, _) in fixed[self.problem.first_shared..].iter().enumerate().filter(|(_, fixed)| **fixed) {
            self.shared[(at, at)] = 1.0;
        }
        self.shared = self.shared.inverse();
    }

    /// The M-step for `gradient`, which must be zero at fixed unknowns.
    pub fn solve(&self, gradient: &[f64]) -> Vec<f64> {
        let mut reduced = gradient[self.problem.first_shared..].to_vec();
        reduced.resize(self.shared.size(), 0.0);
        for (item, layout) in self.problem.calibrated() {
            for (unknown, link) in &self.blocks[item].links {
                reduced[*unknown] -= dot(link, &gradient[layout.range()]);
            }
        }
        let shared_step = self.shared.times(&reduced);
        let mut step = Vec::with_capacity(gradient.len());
        for (item, layout) in self.problem.calibrated() {
            step.extend(self.blocks[item].own.times(&gradient[layout.range()]));
            for (unknown, link) in &self.blocks[item].links {
                step[layout.range()]
                    .iter_mut()
                    .zip(link)
                    .for_each(|(step, link)| *step -= link * shared_step[*unknown]);
            }
        }
        step.extend_from_slice(&shared_step[..gradient.len() - self.problem.first_shared]);
        step
    }

    /// The posterior variance of a combination of one item's parameters and shared unknowns.
    pub fn variance(&self, item: Option<usize>, rates: &[(usize, f64)]) -> f64 {
        let (own, shared) = self.split_through_links(item, rates);
        item.map_or(0.0, |item| dot(&own, &self.blocks[item].own.times(&own)))
            + self.shared.between(&shared, &shared)
    }

    /// The covariance that two combinations of an item's parameters have through the shared unknowns.
    pub fn shared_covariance(&self, item: usize, one: &[(usize, f64)], other: &[(usize, f64)]) -> f64 {
        let [one, other] = [one, other].map(|rates| self.split_through_links(Some(item), rates).1);
        self.shared.between(&one, &other)
    }

    /// How many of an item's parameters its answers, which hold this `information`, determine and the priors do not.
    pub fn free_parameters(&self, item: usize, information: &Square) -> f64 {
        let (range, own) = (self.problem.layout(item).range(), &self.blocks[item].own);
        let free = || (0..range.len()).filter(|at| !self.problem.fixed[range.start + at]);
        free().flat_map(|row| free().map(move |column| own[(row, column)] * information[(row, column)])).sum()
    }

    /// As [`split`](Self::split), with the shared unknowns that the item's parameters follow.
    fn split_through_links(&self, item: Option<usize>, rates: &[(usize, f64)]) -> (Short<f64>, Rates) {
        let (own, mut shared) = self.split(item, rates);
        let links = item.iter().flat_map(|&item| &self.blocks[item].links);
        shared.extend(links.map(|(unknown, link)| (*unknown, -dot(link, &own))));
        (own, shared)
    }

    /// For each term, how far the data and not the prior determine its residual, from 0 to 1.
    pub fn determined(&self, terms: &[Term]) -> Vec<f64> {
        let share =
            |term: &Term| (1.0 - term.precision * self.variance(term.item, &term.rates)).clamp(0.0, 1.0);
        terms.par_iter().with_min_len(256).map(share).collect()
    }
}
