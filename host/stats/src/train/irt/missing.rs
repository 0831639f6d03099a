//! The missing information: the sum over examinees of the posterior covariance of their complete-data score.
//!
//! Free unknowns go two to a *slot*, so that two slots meet in four neighbouring floats, which one vector addition
//! updates. Threads own bands of the matrix and go through the examinees in order, so their number changes no sum.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x4, f32x8};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::cohort::Cohort;
use super::expansion::{self, Coefficients, Expansion, Scores};
use super::posteriors::Factors;
use super::problem::Problem;
use super::quadrature::Nodes;
use crate::cholesky::Bordered;

/// The answers that one task expands, and the tasks whose results are held at once. Together they stay in the cache.
const ANSWERS_PER_TASK: usize = 4096;
const TASKS_PER_ROUND: usize = 8;
/// A band takes 128 KiB, unless that makes too few to share out, or so many that finding their slots is the main cost.
const BLOCKS_PER_BAND: usize = 8192;
const BANDS: (usize, usize) = (4, 16);

/// Where two slots meet: the later one's two unknowns against the earlier one's first, and then against its second.
type Block = [f32; 4];

pub(super) struct Missing<'p> {
    problem: &'p Problem<'p>,
    /// For each unknown, twice its slot plus its side. Those that are fixed, or that only priors bear on, have none.
    places: Vec<Option<usize>>,
    /// For each slot, its blocks with itself and each later slot.
    rows: Vec<Vec<Block>>,
}

impl<'p> Missing<'p> {
    pub fn new(problem: &'p Problem<'p>) -> Self {
        let groups = (0..problem.cohorts.len()).map(|group| problem.mean(group)..problem.log_sd(group) + 1);
        let (mut places, mut taken) = (vec![None; problem.fixed.len()], 0_usize);
        for unknowns in problem.calibrated().map(|(_, layout)| layout.range()).chain(groups) {
            for unknown in unknowns.filter(|&unknown| !problem.fixed[unknown]) {
                (places[unknown], taken) = (Some(taken), taken + 1);
            }
            taken = taken.next_multiple_of(2);
        }
        let rows = (0..taken / 2).into_par_iter().map(|slot| vec![[0.0; 4]; taken / 2 - slot]).collect();
        Self { problem, places, rows }
    }

    /// Adds a cohort's share, `weight` times over.
    pub fn add(
        &mut self,
        x: &[f64],
        group: usize,
        cohort: &Cohort,
        factors: &Factors<'_>,
        nodes: &Nodes<'_>,
        weight: f64,
    ) {
        let (level, scores) =
            (Level::new(), Scores::new(self.problem, x, group, cohort, nodes, &self.places, weight));
        let size = (ANSWERS_PER_TASK * cohort.rows.len())
            .div_ceil(cohort.answers().max(1))
            .min(256)
            .next_multiple_of(expansion::DEEPEST);
        let chunks = cohort.chunks.iter().zip(cohort.rows.chunks(cohort.chunks[0].len()));
        let tasks: Vec<_> = chunks
            .flat_map(|(chunk, rows)| chunk.batches(size).map(move |batch| (chunk, rows, batch)))
            .collect();
        let mut expansions: [Expansion; TASKS_PER_ROUND] = Default::default();
        let mut bands = bands(&mut self.rows);
        for round in tasks.chunks(TASKS_PER_ROUND) {
            expansions.par_iter_mut().zip(round).for_each(|(expansion, (chunk, rows, batch))| {
                dispatch!(level, simd => {
                    expansion::expand(simd, &scores, factors, chunk, rows, batch.clone(), expansion)
                });
            });
            bands.par_iter_mut().for_each(|(first, rows)| {
                dispatch!(level, simd => add_to_band(simd, &expansions[..round.len()], *first, rows));
            });
        }
    }

    /// Its negative, over the free unknowns.
    pub fn negated(&self) -> Bordered {
        let free = (0..self.places.len()).filter(|&unknown| !self.problem.fixed[unknown]);
        let own = free.clone().filter(|&unknown| unknown < self.problem.first_shared).count();
        let places: Vec<Option<usize>> = free.map(|unknown| self.places[unknown]).collect();
        Bordered::from_fn(own, places.len(), |row, column| {
            let Some((row, column)) = places[row].zip(places[column]) else { return 0.0 };
            -self.rows[column / 2][row / 2 - column / 2][column % 2 * 2 + row % 2]
        })
    }
}

/// Cuts the rows into bands of about equal area, each with its first slot.
fn bands(mut rows: &mut [Vec<Block>]) -> Vec<(usize, &mut [Vec<Block>])> {
    let slots = rows.len();
    let count = (slots * slots / 2 / BLOCKS_PER_BAND).clamp(BANDS.0, BANDS.1);
    let band = |later: usize| {
        let (first, left) = (slots - rows.len(), (slots * slots * later / count).isqrt());
        Some((first, rows.split_off_mut(..rows.len() - left)?))
    };
    (0..count).rev().filter_map(band).collect()
}

#[simd]
fn add_to_band<S: Simd>(simd: S, expansions: &[Expansion], first: usize, rows: &mut [Vec<Block>]) {
    for (slots, coefficients) in expansions.iter().flat_map(Expansion::runs) {
        let position = |bound: usize| slots.partition_point(|&slot| (slot as usize) < bound);
        let within = position(first)..position(first + rows.len());
        match coefficients.len() {
            length if length == slots.len() => {
                add_run::<S, 1>(simd, slots, coefficients, within, first, rows)
            }
            length if length == 2 * slots.len() => {
                add_run::<S, 2>(simd, slots, coefficients, within, first, rows)
            }
            _ => add_run::<S, { expansion::DEEPEST }>(simd, slots, coefficients, within, first, rows),
        }
    }
}

/// Adds the products of the slots at the positions `within` with themselves and all later ones.
#[inline(always)]
fn add_run<S: Simd, const DEPTH: usize>(
    simd: S,
    slots: &[u32],
    coefficients: &[Coefficients],
    within: Range<usize>,
    first: usize,
    rows: &mut [Vec<Block>],
) {
    let coefficients = coefficients.as_chunks::<DEPTH>().0;
    for position in within {
        let (slot, own) = (slots[position] as usize, &coefficients[position]);
        // Each half of a vector holds two degrees. `straight` gives a block the first degree of its first two entries
        // and the second of its last two. `crossed` gives the rest, with the two pairs exchanged.
        let (mut straight, mut crossed) =
            ([f32x8::splat(simd, 0.0); DEPTH], [f32x8::splat(simd, 0.0); DEPTH]);
        for (layer, &Coefficients([a, b, c, d, e, f, g, h])) in own.iter().enumerate() {
            straight[layer] = f32x8::simd_from(simd, [a, a, d, d, e, e, h, h]);
            crossed[layer] = f32x8::simd_from(simd, [b, b, c, c, f, f, g, g]);
        }
        let row = &mut rows[slot - first][..];
        for (&later, other) in slots[position..].iter().zip(&coefficients[position..]) {
            let (mut one, mut two) = (other[0].load(simd) * straight[0], other[0].load(simd) * crossed[0]);
            for layer in 1..DEPTH {
                one = other[layer].load(simd).mul_add(straight[layer], one);
                two = other[layer].load(simd).mul_add(crossed[layer], two);
            }
            let (low, high) = (one + two.slide_within_blocks::<2>(two)).split();
            let block = &mut row[later as usize - slot];
            (f32x4::load_array_ref(simd, block) + (low + high)).store_array(block);
        }
    }
}
