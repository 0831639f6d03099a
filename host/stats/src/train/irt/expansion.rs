//! Expands each examinee's complete-data score on their posterior's own orthonormal polynomials.
//!
//! The score is smooth in θ, so the products of its first few coefficients sum to its posterior covariance.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8, f32x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use thetabox_core::ModelKind;
use thetabox_numeric::simd::{LANES, Lanes};

use super::cohort::{Cohort, CohortItem};
use super::curves::Curves;
use super::expectation::ITEMS_PER_TASK;
use super::posteriors::{self, Factors, NEGLIGIBLE_BITS, Posteriors};
use super::problem::Problem;
use super::quadrature::{Nodes, lanes};
use super::ragged::Ragged;
use crate::responses::Responses;

const USUAL_DEGREES: usize = 4;
/// On ten items, four polynomials leave a steep 3PL item's standard errors 3% short, and eight 0.3%.
const GUESSING_DEGREES: usize = 8;
/// With this many answers from each examinee, four leave them under 1% short.
const LONG_TEST: usize = 40;
/// The most layers in a run, which is as many as the registers hold. A shallower run has one or two.
pub(super) const DEEPEST: usize = 4;

/// One *layer* of a slot: for each of four degrees, the coefficients of its two unknowns' scores.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Coefficients(pub [f32; 2 * USUAL_DEGREES]);

impl Coefficients {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }
}

/// One cohort's complete-data scores at the nodes.
pub(super) struct Scores<'r> {
    responses: &'r Responses,
    z: Vec<Lanes>,
    /// By position in the responses.
    items: Vec<Rates>,
    /// The group's mean and log SD, as an item with one score.
    group: Rates,
    /// Each examinee takes this many layers.
    layers: usize,
    /// The square root of the weight of each examinee.
    scale: f32,
}

#[derive(Clone, Default)]
struct Rates {
    slots: Range<usize>,
    /// For each score, for each slot, for each node, the derivatives by the slot's two unknowns.
    pairs: Vec<[f32; 2]>,
}

impl Rates {
    /// All zero, for the unknowns that have these `places`.
    fn new(places: &[Option<usize>], scores: usize, nodes: usize) -> Self {
        let first = places.iter().flatten().next().map_or(0, |place| place / 2);
        let slots = first..first + places.iter().flatten().count().div_ceil(2);
        Self { pairs: vec![[0.0; 2]; scores * slots.len() * nodes], slots }
    }

    fn set(&mut self, place: Option<usize>, score: usize, rates: impl ExactSizeIterator<Item = f64>) {
        let Some(place) = place else { return };
        let row = score * self.slots.len() + place / 2 - self.slots.start;
        for (pair, rate) in self.pairs[row * rates.len()..].iter_mut().zip(rates) {
            // Flushing what is negligible keeps slow subnormal numbers out of the products.
            pair[place % 2] = if rate.abs() < 1e-7 { 0.0 } else { rate as f32 };
        }
    }
}

impl<'r> Scores<'r> {
    /// `places` has each unknown's place among the slots.
    pub fn new(
        problem: &Problem<'r>,
        x: &[f64],
        group: usize,
        cohort: &Cohort,
        nodes: &Nodes<'_>,
        places: &[Option<usize>],
        weight: f64,
    ) -> Self {
        let (responses, z) = (problem.specification.responses, &nodes.quadrature.nodes);
        let of_item = |curves: &mut Curves, item: &CohortItem| {
            let layout = problem.layout(item.item);
            let (trial, places) = (layout.at(x), &places[layout.range()]);
            let mut rates = Rates::new(places, item.scores, z.len());
            curves.set(&trial, &nodes.abilities);
            for score in 0..item.scores {
                let by = |offset| curves.rates_by(offset)[score * z.len()..][..z.len()].iter().copied();
                let by_logit = by(layout.offsets()).zip(&nodes.abilities);
                rates.set(places[0], score, by_logit.map(|(rate, theta)| rate * theta * trial.slope_rate));
                (0..layout.offsets()).for_each(|offset| rates.set(places[1 + offset], score, by(offset)));
            }
            (item.item, rates)
        };
        let given = cohort.items.par_iter().with_min_len(ITEMS_PER_TASK).map_init(Curves::default, of_item);
        let mut items = vec![Rates::default(); problem.items.len()];
        given.collect::<Vec<_>>().into_iter().for_each(|(item, rates)| items[item] = rates);

        let places = &places[problem.mean(group)..=problem.log_sd(group)];
        let mut group = Rates::new(places, 1, z.len());
        group.set(places[0], 0, z.iter().map(|z| z / nodes.sd));
        group.set(places[1], 0, z.iter().map(|z| z * z));
        let is_short = responses.count() < LONG_TEST * responses.examinees();
        let is_rough = problem.specification.kind == ModelKind::ThreePl && is_short;
        let layers = if is_rough { GUESSING_DEGREES / USUAL_DEGREES } else { 1 };
        Self { responses, z: lanes(z, |z| z), items, group, layers, scale: weight.sqrt() as f32 }
    }

    /// What an examinee's answers bear on, each with its score.
    #[inline(always)]
    fn of(&self, row: u32) -> impl Iterator<Item = (&Rates, usize)> {
        let answers = self.responses.row(row as usize).iter();
        answers.map(|(item, score)| (&self.items[item], score.into())).chain([(&self.group, 0)])
    }
}

/// A batch of examinees, in *runs* of a few who were given the same items. It is reused from batch to batch.
#[derive(Default)]
pub(super) struct Expansion {
    /// Each run's slots, in rising order.
    slots: Ragged,
    /// The number of layers in each run.
    depths: Vec<usize>,
    /// For each run, for each of its slots, its layers.
    coefficients: Vec<Coefficients>,
    posteriors: Posteriors,
}

impl Expansion {
    #[inline(always)]
    pub fn runs(&self) -> impl Iterator<Item = (&[u32], &[Coefficients])> {
        let mut rest = &self.coefficients[..];
        let runs = self.slots.iter().zip(&self.depths);
        runs.map_while(move |(slots, depth)| Some((slots, rest.split_off(..slots.len() * depth)?)))
    }
}

/// Expands the scores of a `batch` of the examinees of a `chunk`, all of whom have these `rows` in the responses.
#[simd]
pub(super) fn expand<S: Simd>(
    simd: S,
    scores: &Scores<'_>,
    factors: &Factors<'_>,
    chunk: &Ragged,
    rows: &[u32],
    batch: Range<usize>,
    expansion: &mut Expansion,
) {
    let Expansion { slots, depths, coefficients, posteriors } = expansion;
    (*slots, *depths) = Default::default();
    posteriors::find(simd, factors, chunk, batch.clone(), posteriors);
    let (mut posteriors, mut filled, nodes) = (posteriors.iter(), 0, LANES * scores.z.len());
    let mut polynomials = Polynomials::default();
    let form = |row: &u32| scores.responses.item_set_of(*row as usize);
    let forms = rows[batch].chunk_by(|one, other| form(one) == form(other));
    for run in forms.flat_map(|rows| rows.chunks(DEEPEST / scores.layers)) {
        let (before, depth) = (slots.values.len(), (run.len() * scores.layers).next_power_of_two());
        for (rates, _) in scores.of(run[0]) {
            rates.slots.clone().for_each(|slot| slots.values.push(slot as u32));
        }
        slots.close();
        depths.push(depth);
        let end = filled + depth * (slots.values.len() - before);
        coefficients.resize(end.max(coefficients.len()), Coefficients::default());
        let coefficients = &mut coefficients[std::mem::replace(&mut filled, end)..end];
        if run.len() * scores.layers < depth {
            coefficients.fill(Coefficients::default());
        }
        for (member, (&row, (posterior, weights))) in run.iter().zip(&mut posteriors).enumerate() {
            let (z, weights) = (&scores.z[posterior.columns.clone()], &weights[posterior.columns.clone()]);
            match scores.layers {
                1 => polynomials.set::<S, USUAL_DEGREES>(simd, z, weights, posterior.total, scores.scale),
                _ => polynomials.set::<S, GUESSING_DEGREES>(simd, z, weights, posterior.total, scores.scale),
            }
            let first_node = LANES * posterior.columns.start + polynomials.skipped;
            for (layer, projections) in polynomials.by_layer[..scores.layers].iter().enumerate() {
                let mut at = member * scores.layers + layer;
                for (rates, score) in scores.of(row) {
                    for slot in 0..rates.slots.len() {
                        let pairs = &rates.pairs[(score * rates.slots.len() + slot) * nodes + first_node..];
                        project(simd, pairs, projections).store_array(&mut coefficients[at].0);
                        at += depth;
                    }
                }
            }
        }
    }
}

/// The sum over an even number of nodes of each pair of rates times each degree's projection.
#[inline(always)]
fn project<S: Simd>(simd: S, pairs: &[[f32; 2]], projections: &[Coefficients]) -> f32x8<S> {
    let mut sums = [f32x8::splat(simd, 0.0); 2];
    for (pairs, projections) in pairs.as_chunks::<2>().0.iter().zip(projections.as_chunks::<2>().0) {
        for node in 0..2 {
            let [a, b] = pairs[node];
            let rates = f32x8::simd_from(simd, [a, b, a, b, a, b, a, b]);
            sums[node] = rates.mul_add(projections[node].load(simd), sums[node]);
        }
    }
    sums[0] + sums[1]
}

/// A posterior times each of its orthonormal polynomials.
#[derive(Default)]
struct Polynomials {
    /// The nodes before the first that has weight.
    skipped: usize,
    /// For each node that has weight, each degree's value, once for each unknown of a slot.
    by_layer: [Vec<Coefficients>; GUESSING_DEGREES / USUAL_DEGREES],
    /// For each column, the posterior times each monic polynomial.
    monic: Vec<[Lanes; GUESSING_DEGREES]>,
}

impl Polynomials {
    /// By Stieltjes's three-term recurrence. Every value is multiplied by `scale`.
    #[inline(always)]
    fn set<S: Simd, const DEGREES: usize>(
        &mut self,
        simd: S,
        z: &[Lanes],
        weights: &[Lanes],
        total: f32,
        scale: f32,
    ) {
        self.monic.resize(z.len().max(self.monic.len()), Default::default());
        let (mut centres, mut norms) = ([0.0_f32; GUESSING_DEGREES + 1], [total; GUESSING_DEGREES + 1]);
        let (mut ratios, mut scales) = ([1.0_f32; GUESSING_DEGREES + 1], [0.0_f32; GUESSING_DEGREES + 1]);
        let mut exists = true;
        for degree in 0..=DEGREES {
            let (mut norm, mut moment) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
            for ((z, weight), stored) in z.iter().zip(weights).zip(&mut self.monic) {
                let (mut previous, mut monic) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
                for lower in 0..degree {
                    (previous, monic) =
                        (monic, (z.load(simd) - centres[lower]) * monic - previous * ratios[lower]);
                }
                let weighted = weight.load(simd) * monic;
                norm = weighted.mul_add(monic, norm);
                moment = (weighted * monic).mul_add(z.load(simd), moment);
                stored[degree.saturating_sub(1)].store(weighted);
            }
            norms[degree] = norm.reduce_sum().max(f32::MIN_POSITIVE);
            centres[degree] = moment.reduce_sum() / norms[degree];
            ratios[degree] = norms[degree] / norms[degree.saturating_sub(1)];
            // A posterior on fewer nodes than the degree has no such polynomial, only rounding error.
            exists &= ratios[degree] > 1e-6;
            scales[degree] = if exists { scale / (norms[degree] * total).sqrt() } else { 0.0 };
        }

        let held =
            |weights: &Lanes| weights.load(simd).simd_gt((-NEGLIGIBLE_BITS).exp2()).to_bitmask() as u16;
        let end = LANES * weights.len() - weights.last().map_or(0, held).leading_zeros() as usize;
        self.skipped = weights.first().map_or(0, held).trailing_zeros() as usize / 2 * 2;
        for (layer, values) in self.by_layer[..DEGREES / USUAL_DEGREES].iter_mut().enumerate() {
            values.clear();
            for node in self.skipped..end.next_multiple_of(2) {
                let value = |degree: usize| {
                    let degree = layer * USUAL_DEGREES + degree;
                    self.monic[node / LANES][degree].0[node % LANES] * scales[degree + 1]
                };
                let [a, b, c, d] = [value(0), value(1), value(2), value(3)];
                values.push(Coefficients([a, a, b, b, c, c, d, d]));
            }
        }
    }
}
