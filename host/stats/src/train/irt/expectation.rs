//! The E-step: the expected number of examinees in each cell at each node.

use std::f64::consts::{LN_2, TAU};

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use thetabox_numeric::elementary::log2;
use thetabox_numeric::simd::{LANES, Lanes};

use super::cohort::{Cohort, CohortItem};
use super::curves::Curves;
use super::posteriors::{self, Factors, Posteriors, sum_rows};
use super::problem::Problem;
use super::quadrature::{Nodes, Quadrature};
use super::ragged::Ragged;

/// One node holding more of a posterior than this means an SD under 0.8 of the spacing, where the rule errs.
const COARSE_PEAK: f32 = 0.5;
const EXAMINEES_PER_BATCH: usize = 1024;
pub(super) const ITEMS_PER_TASK: usize = 32;

/// One cohort's E-step.
pub(super) struct Expectation {
    pub log_likelihood: f64,
    /// For each column of nodes, each cell's expected counts.
    pub counts: Vec<Vec<Lanes>>,
    /// The typical posterior variance, as a share of the group's variance.
    pub posterior_variance: f64,
    /// The number of examinees whose posterior needs more nodes.
    pub too_coarse: usize,
}

/// The prior and the likelihoods of a cohort's tokens, with the items as in `x`.
pub(super) fn factors<'q>(
    problem: &Problem<'_>,
    x: &[f64],
    cohort: &Cohort,
    nodes: &Nodes<'q>,
) -> Factors<'q> {
    let level = Level::new();
    let of_column = |abilities: &[f64]| {
        let cells = cohort
            .items
            .par_chunks(8 * ITEMS_PER_TASK)
            .map(|items| dispatch!(level, simd => log_probabilities(simd, problem, x, items, abilities)));
        let cells = cells.collect::<Vec<_>>().concat();
        dispatch!(level, simd => gather_tokens(simd, &cohort.tokens, &cells))
    };
    Factors {
        prior: &nodes.quadrature.log_weights,
        likelihoods: nodes.abilities.par_chunks(LANES).map(of_column).collect(),
        is_unimodal: !cohort.items.iter().any(|item| problem.layout(item.item).guesses),
    }
}

/// Each cell's base-2 log-probabilities at one column of abilities.
#[simd]
fn log_probabilities<S: Simd>(
    _: S,
    problem: &Problem<'_>,
    x: &[f64],
    items: &[CohortItem],
    abilities: &[f64],
) -> Vec<Lanes> {
    let (mut cells, mut curves) = (Vec::with_capacity(2 * items.len()), Curves::default());
    for item in items {
        curves.set_probabilities(&problem.layout(item.item).at(x), &abilities[..LANES]);
        for probabilities in curves.probabilities.as_chunks::<LANES>().0 {
            let mut bits = Lanes::default();
            for (bits, &probability) in bits.0.iter_mut().zip(probabilities) {
                *bits = log2(probability) as f32;
            }
            cells.push(bits);
        }
    }
    cells
}

#[simd]
fn gather_tokens<S: Simd>(simd: S, tokens: &Ragged, cells: &[Lanes]) -> Vec<Lanes> {
    let mut sums = vec![Lanes::default(); tokens.len()];
    for (sum, own) in sums.iter_mut().zip(tokens.iter()) {
        sum.store(sum_rows(f32x16::splat(simd, 0.0), own, cells));
    }
    sums
}

pub(super) fn expect(cohort: &Cohort, factors: &Factors<'_>, quadrature: &Quadrature) -> Expectation {
    let level = Level::new();
    let tally = |chunk| dispatch!(level, simd => tally(simd, chunk, factors));
    let tallies: Vec<Tally> = cohort.chunks.par_iter().map(tally).collect();
    let squared_totals: f64 = tallies.iter().map(|tally| tally.squared_totals).sum();
    let count = |column| dispatch!(level, simd => count_cells(simd, cohort, &tallies, column));
    Expectation {
        log_likelihood: LN_2 * tallies.iter().map(|tally| tally.bits).sum::<f64>(),
        counts: (0..quadrature.width()).into_par_iter().map(count).collect(),
        // A normal curve of height 1 has the area σ√(2π).
        posterior_variance: quadrature.spacing().powi(2) * squared_totals / (TAU * cohort.rows.len() as f64),
        too_coarse: tallies.iter().map(|tally| tally.too_coarse).sum(),
    }
}

/// One chunk's share of an E-step.
#[derive(Default)]
struct Tally {
    bits: f64,
    /// For each column, each token's expected counts.
    counts: Vec<Vec<Lanes>>,
    squared_totals: f64,
    too_coarse: usize,
}

#[simd]
fn tally<S: Simd>(simd: S, chunk: &Ragged, factors: &Factors<'_>) -> Tally {
    let counts = factors.likelihoods.iter().map(|column| vec![Lanes::default(); column.len()]).collect();
    let (mut tally, mut batch) = (Tally { counts, ..Tally::default() }, Posteriors::default());
    let mut product = 1.0_f64;
    for examinees in chunk.batches(EXAMINEES_PER_BATCH) {
        posteriors::find(simd, factors, chunk, examinees.clone(), &mut batch);
        for (column, counts) in tally.counts.iter_mut().enumerate() {
            for ((posterior, weights), tokens) in batch.iter().zip(chunk.lists(examinees.clone())) {
                if posterior.columns.contains(&column) {
                    add_to_rows(weights[column].load(simd) * posterior.total.recip(), tokens, counts);
                }
            }
        }
        for (posterior, _) in batch.iter() {
            tally.bits += f64::from(posterior.peak);
            tally.squared_totals += f64::from(posterior.total * posterior.total);
            tally.too_coarse += usize::from(posterior.total * COARSE_PEAK < 1.0);
            // One logarithm serves hundreds of examinees.
            product *= f64::from(posterior.total);
            if product > 1e300 {
                tally.bits += std::mem::replace(&mut product, 1.0).log2();
            }
        }
    }
    tally.bits += product.log2();
    tally
}

#[inline(always)]
fn add_to_rows<S: Simd>(amount: f32x16<S>, chosen: &[u32], rows: &mut [Lanes]) {
    for &row in chosen {
        let count = &mut rows[row as usize];
        count.store(count.load(amount.token()) + amount);
    }
}

#[simd]
fn count_cells<S: Simd>(simd: S, cohort: &Cohort, tallies: &[Tally], column: usize) -> Vec<Lanes> {
    let mut counts = vec![Lanes::default(); cohort.cells];
    for (token, cells) in cohort.tokens.iter().enumerate() {
        let mut count = f32x16::splat(simd, 0.0);
        for tally in tallies {
            count += tally.counts[column][token].load(simd);
        }
        add_to_rows(count, cells, &mut counts);
    }
    counts
}
