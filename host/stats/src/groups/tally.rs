//! Weighted sums over examinees' posteriors. All the time of a summary that grows with its examinees is spent here.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::grid::{NODES, Values, sum_over_nodes};
use crate::square::Square;

/// Few enough for sums in single precision.
const EXAMINEES_PER_TASK: usize = 512;

/// Some examinees.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    pub likelihoods: &'a [Values],
    pub weights: &'a [f64],
}

pub struct Tally {
    pub log_likelihood: f64,
    /// The sum of the posteriors.
    pub counts: [f64; NODES],
    /// For each two functions, the sum of the products of their posterior means.
    pub products: Square,
}

impl Tally {
    /// Sums over `members`, whose prior is `mass`.
    pub fn of(members: Members<'_>, mass: &Values, functions: &[Values]) -> Self {
        let level = Level::new();
        let part = |(likelihoods, weights)| dispatch!(level, simd => tally(simd, Members { likelihoods, weights }, mass, functions));
        if members.weights.len() <= EXAMINEES_PER_TASK {
            return part((members.likelihoods, members.weights));
        }
        let tasks = members
            .likelihoods
            .par_chunks(EXAMINEES_PER_TASK)
            .zip(members.weights.par_chunks(EXAMINEES_PER_TASK));
        let parts: Vec<Self> = tasks.map(part).collect();
        parts.into_iter().reduce(Self::plus).expect("there are members")
    }

    /// The sum of the posterior means of a function.
    pub fn total(&self, function: &Values) -> f64 {
        sum_over_nodes(|node| self.counts[node] * function.at(node))
    }

    /// The sum of the posterior covariances of two of the `functions`.
    pub fn covariance(&self, functions: &[Values], one: usize, other: usize) -> f64 {
        let moment =
            sum_over_nodes(|node| self.counts[node] * functions[one].at(node) * functions[other].at(node));
        moment - self.products[(one, other)]
    }

    fn plus(mut self, other: Self) -> Self {
        self.log_likelihood += other.log_likelihood;
        self.counts.iter_mut().zip(other.counts).for_each(|(count, other)| *count += other);
        self.products.add(&other.products, 1.0);
        self
    }
}

#[simd]
fn tally<S: Simd>(simd: S, members: Members<'_>, mass: &Values, functions: &[Values]) -> Tally {
    let mut counts = [f32x16::splat(simd, 0.0); 4];
    let (mut log_likelihood, mut products) = (0.0, Square::zero(functions.len()));
    let mut means = vec![0.0; functions.len()];
    for (likelihood, &weight) in members.likelihoods.iter().zip(members.weights) {
        let mut joint = counts;
        for ((joint, likelihood), mass) in joint.iter_mut().zip(&likelihood.0).zip(&mass.0) {
            *joint = likelihood.load(simd) * mass.load(simd);
        }
        let marginal = ((joint[0] + joint[1]) + (joint[2] + joint[3])).reduce_sum();
        log_likelihood += weight * f64::from(marginal.ln());
        let scale = marginal.recip();
        for (count, joint) in counts.iter_mut().zip(&mut joint) {
            *joint *= scale;
            *count += *joint * weight as f32;
        }
        for (mean, Values([first, second, third, fourth])) in means.iter_mut().zip(functions) {
            let low = joint[0] * first.load(simd) + joint[1] * second.load(simd);
            let high = joint[2] * third.load(simd) + joint[3] * fourth.load(simd);
            *mean = (low + high).reduce_sum().into();
        }
        products.add_outer(&means, weight);
    }
    let mut sums = Values::default();
    sums.0.iter_mut().zip(counts).for_each(|(part, count)| part.store(count));
    Tally { log_likelihood, counts: std::array::from_fn(|node| sums.at(node)), products }
}
