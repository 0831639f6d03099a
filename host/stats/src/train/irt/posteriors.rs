//! The posteriors of a batch of examinees, computed only where they have weight.
//!
//! A *column* is sixteen neighbouring nodes. The batch goes through one column of the table at a time, which then stays
//! in the cache however many items there are.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16};
use fearless_simd_macros::simd;
use thetabox_numeric::simd::{LANES, Lanes, exp2};

use super::ragged::Ragged;

/// A node this many bits below the peak is lost in the rounding of the sum.
pub(super) const NEGLIGIBLE_BITS: f32 = 24.0;

/// What the posteriors of one cohort are made of, in base-2 logarithms.
pub(super) struct Factors<'q> {
    pub prior: &'q [Lanes],
    /// For each column, each token's likelihood.
    pub likelihoods: Vec<Vec<Lanes>>,
    /// Whether every posterior has one peak, so that a tail that has died away stays dead. Guessing breaks that.
    pub is_unimodal: bool,
}

#[derive(Clone)]
pub(super) struct Posterior {
    /// The columns that have weight.
    pub columns: Range<usize>,
    /// The highest log₂ density.
    pub peak: f32,
    /// The sum of the weights, of which the highest is 1.
    pub total: f32,
}

/// Scratch space, reused from batch to batch.
#[derive(Default)]
pub(super) struct Posteriors {
    each: Vec<Posterior>,
    weights: Vec<Lanes>,
    width: usize,
}

impl Posteriors {
    /// Each posterior, with a row of weights that holds only in its own columns.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (&Posterior, &[Lanes])> {
        self.each.iter().zip(self.weights.chunks_exact(self.width))
    }
}

/// Finds the posteriors of the `examinees` of a `chunk`.
#[simd]
pub(super) fn find<S: Simd>(
    simd: S,
    factors: &Factors<'_>,
    chunk: &Ragged,
    examinees: Range<usize>,
    found: &mut Posteriors,
) {
    let (width, middle) = (factors.prior.len(), factors.prior.len() / 2);
    found.width = width;
    found.weights.resize(examinees.len() * width, Lanes::default());
    found.each.clear();
    found.each.resize(examinees.len(), Posterior { columns: middle..middle, peak: f32::MIN, total: 0.0 });
    for column in (middle..width).chain((0..middle).rev()) {
        let (prior, likelihoods) = (factors.prior[column].load(simd), &factors.likelihoods[column][..]);
        let (inner, edge) = if column > middle { (column - 1, LANES - 1) } else { (column + 1, 0) };
        let is_for_all = column == middle || !factors.is_unimodal;
        let rows = found.each.iter_mut().zip(found.weights.chunks_exact_mut(width));
        for ((Posterior { columns, peak, .. }, weights), tokens) in rows.zip(chunk.lists(examinees.clone())) {
            if is_for_all || (columns.contains(&inner) && weights[inner].0[edge] > *peak - NEGLIGIBLE_BITS) {
                let density = sum_rows(prior, tokens, likelihoods);
                weights[column].store(density);
                *peak = peak.max(density.reduce_max());
                *columns = columns.start.min(column)..columns.end.max(column + 1);
            }
        }
    }
    for (posterior, weights) in found.each.iter_mut().zip(found.weights.chunks_exact_mut(width)) {
        let (mut total, mut held) = (f32x16::splat(simd, 0.0), 0_u64);
        for column in posterior.columns.clone() {
            let bits = weights[column].load(simd) - posterior.peak;
            held |= u64::from(!bits.simd_lt(-NEGLIGIBLE_BITS).all_true()) << column;
            let weight = exp2(bits);
            total += weight;
            weights[column].store(weight);
        }
        posterior.total = total.reduce_sum();
        posterior.columns = held.trailing_zeros() as usize..(u64::BITS - held.leading_zeros()) as usize;
    }
}

/// `start` plus the `chosen` rows.
#[inline(always)]
pub(super) fn sum_rows<S: Simd>(start: f32x16<S>, chosen: &[u32], rows: &[Lanes]) -> f32x16<S> {
    // Two sums, so that an addition need not wait for the one before it.
    let (simd, (pairs, last)) = (start.token(), chosen.as_chunks());
    let (mut even, mut odd) = (start, f32x16::splat(simd, 0.0));
    for &[one, other] in pairs {
        even += rows[one as usize].load(simd);
        odd += rows[other as usize].load(simd);
    }
    for &row in last {
        odd += rows[row as usize].load(simd);
    }
    even + odd
}
