//! The E-step: each examinee's posterior, and the expected number of examinees in each cell at each node.

use std::f64::consts::{LN_2, TAU};

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use thetabox_numeric::simd::{LANES, Lanes, exp2};

use super::cohort::{Cohort, Ragged};
use super::item::AtNode;
use super::problem::Problem;
use super::quadrature::Quadrature;

/// One node holding more of a posterior than this means an SD under 0.8 of the spacing, where the rule errs.
const COARSE_PEAK: f32 = 0.5;

/// One cohort's E-step.
pub(super) struct Expectation {
    pub log_likelihood: f64,
    /// For each cell, a row of expected counts.
    pub counts: Vec<Lanes>,
    /// The typical posterior variance, as a share of the group's variance.
    pub posterior_variance: f64,
    /// The number of examinees whose posterior needs more nodes.
    pub too_coarse: usize,
}

/// The abilities at the nodes, for one group.
pub(super) fn abilities(problem: &Problem<'_>, x: &[f64], group: usize, quadrature: &Quadrature) -> Vec<f64> {
    let (mean, sd) = (x[problem.mean(group)], x[problem.log_sd(group)].exp());
    quadrature.nodes.iter().map(|z| mean + sd * z).collect()
}

/// For each of the cohort's cells, a row of base-2 log-probabilities.
pub(super) fn log_probabilities(
    problem: &Problem<'_>,
    x: &[f64],
    cohort: &Cohort,
    abilities: &[f64],
) -> Vec<Lanes> {
    let width = abilities.len() / LANES;
    let rows = cohort.items.par_chunks(32).map(|items| {
        let mut rows = vec![Lanes::default(); width * items.iter().map(|item| item.scores).sum::<usize>()];
        let mut node = AtNode::default();
        for item in items {
            let (trial, first) = (problem.layout(item.item).at(x), item.first_cell - items[0].first_cell);
            for (index, &theta) in abilities.iter().enumerate() {
                trial.evaluate(theta, &mut node);
                for (score, probability) in node.probabilities[..item.scores].iter().enumerate() {
                    rows[(first + score) * width + index / LANES].0[index % LANES] =
                        probability.log2() as f32;
                }
            }
        }
        rows
    });
    rows.collect::<Vec<_>>().concat()
}

pub(super) fn expect(cohort: &Cohort, cell_rows: &[Lanes], quadrature: &Quadrature) -> Expectation {
    let (level, width) = (Level::new(), quadrature.width());
    let token_rows = dispatch!(level, simd => gather_tokens(simd, &cohort.tokens, cell_rows, width));
    let tally = |chunk| dispatch!(level, simd => tally(simd, chunk, &token_rows, &quadrature.log_weights));
    let tallies: Vec<Tally> = cohort.chunks.par_iter().map(tally).collect();
    let squared_totals: f64 = tallies.iter().map(|tally| tally.squared_totals).sum();
    Expectation {
        log_likelihood: LN_2 * tallies.iter().map(|tally| tally.bits).sum::<f64>(),
        counts: dispatch!(level, simd => count_cells(simd, cohort, &tallies, width)),
        // A normal curve of height 1 has the area σ√(2π).
        posterior_variance: quadrature.spacing().powi(2) * squared_totals / (TAU * cohort.rows.len() as f64),
        too_coarse: tallies.iter().map(|tally| tally.too_coarse).sum(),
    }
}

/// One chunk's share of an E-step.
#[derive(Default)]
struct Tally {
    bits: f64,
    token_counts: Vec<Lanes>,
    squared_totals: f64,
    too_coarse: usize,
}

/// Fills `weights` with the posterior scaled to a peak of 1. Returns the peak's log₂ density and the weights' sum.
#[inline(always)]
pub(super) fn posterior<S: Simd>(
    simd: S,
    own: &[u32],
    rows: &[Lanes],
    prior: &[Lanes],
    weights: &mut [Lanes],
) -> (f32, f32) {
    let mut peak = f32x16::splat(simd, f32::MIN);
    for (column, (weight, start)) in weights.iter_mut().zip(prior).enumerate() {
        let sum = sum_rows(start.load(simd), own, &rows[column.min(rows.len())..], prior.len());
        peak = peak.max(sum);
        weight.store(sum);
    }
    let (peak, mut total) = (peak.reduce_max(), f32x16::splat(simd, 0.0));
    for weight in weights {
        let density = exp2(weight.load(simd) - peak);
        total += density;
        weight.store(density);
    }
    (peak, total.reduce_sum())
}

#[inline(always)]
fn sum_rows<S: Simd>(mut sum: f32x16<S>, chosen: &[u32], rows: &[Lanes], width: usize) -> f32x16<S> {
    for &row in chosen {
        sum += rows[row as usize * width].load(sum.token());
    }
    sum
}

#[inline(always)]
fn add_to_rows<S: Simd>(amount: f32x16<S>, chosen: &[u32], rows: &mut [Lanes], width: usize) {
    for &row in chosen {
        let count = &mut rows[row as usize * width];
        count.store(count.load(amount.token()) + amount);
    }
}

#[simd]
fn gather_tokens<S: Simd>(simd: S, tokens: &Ragged, cell_rows: &[Lanes], width: usize) -> Vec<Lanes> {
    let mut token_rows = vec![Lanes::default(); tokens.len() * width];
    for (row, cells) in token_rows.chunks_exact_mut(width).zip(tokens.iter()) {
        for (column, value) in row.iter_mut().enumerate() {
            value.store(sum_rows(f32x16::splat(simd, 0.0), cells, &cell_rows[column..], width));
        }
    }
    token_rows
}

#[simd]
fn tally<S: Simd>(simd: S, chunk: &Ragged, token_rows: &[Lanes], prior: &[Lanes]) -> Tally {
    let mut tally = Tally { token_counts: vec![Lanes::default(); token_rows.len()], ..Tally::default() };
    let mut weights = vec![Lanes::default(); prior.len()];
    let mut product = 1.0_f64;
    for tokens in chunk.iter() {
        let (peak, total) = posterior(simd, tokens, token_rows, prior, &mut weights);
        for (column, weight) in weights.iter().enumerate() {
            let counts = &mut tally.token_counts[column.min(token_rows.len())..];
            add_to_rows(weight.load(simd) * total.recip(), tokens, counts, prior.len());
        }
        tally.bits += f64::from(peak);
        tally.squared_totals += f64::from(total * total);
        tally.too_coarse += usize::from(total * COARSE_PEAK < 1.0);
        // One logarithm serves hundreds of examinees.
        product *= f64::from(total);
        if product > 1e300 {
            tally.bits += std::mem::replace(&mut product, 1.0).log2();
        }
    }
    tally.bits += product.log2();
    tally
}

#[simd]
fn count_cells<S: Simd>(simd: S, cohort: &Cohort, tallies: &[Tally], width: usize) -> Vec<Lanes> {
    let mut counts = vec![Lanes::default(); cohort.cells * width];
    for (token, cells) in cohort.tokens.iter().enumerate() {
        for column in 0..width {
            let mut count = f32x16::splat(simd, 0.0);
            for tally in tallies {
                count += tally.token_counts[token * width + column].load(simd);
            }
            add_to_rows(count, cells, &mut counts[column..], width);
        }
    }
    counts
}
