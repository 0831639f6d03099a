//! The observed information, by Louis's formula: the complete-data information less the missing.
//!
//! An examinee's missing information is the posterior covariance of their complete-data score. That score is
//! smooth in θ, so its first few coefficients on the posterior's own orthonormal polynomials give the covariance,
//! and examinees with the same form share one matrix product.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatRef, Par};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use thetabox_core::ModelKind;
use thetabox_numeric::simd::{LANES, Lanes};

use super::cohort::{Cohort, CohortItem};
use super::evidence::{Nodes, Sums};
use super::expectation::{abilities, expect, log_probabilities, posterior};
use super::item::AtNode;
use super::problem::Problem;
use super::quadrature::{Quadrature, lanes};
use crate::responses::Responses;
use crate::square::Square;

const USUAL_DEGREES: usize = 4;
/// On ten items, four polynomials leave a steep 3PL item's standard errors 3% short, and eight 0.3%.
const GUESSING_DEGREES: usize = 8;
/// With this many answers from each examinee, four leave them under 1% short.
const LONG_TEST: usize = 40;
const ROWS_PER_PRODUCT: usize = 64;
/// Partial sums are whole matrices, so there are few, and always the same number.
const SHARDS: usize = 4;
/// With this many answers to each item, a systematic sample of a group gives standard errors to within 1%.
const AMPLE_ANSWERS: u64 = 15_000;

/// The lower triangle of the log-likelihood's negative Hessian, over all unknowns.
pub(super) fn information(problem: &Problem<'_>, x: &[f64], quadrature: &Quadrature) -> Square {
    let responses = problem.specification.responses;
    let mut information = Square::zero(x.len());
    for (group, whole) in problem.cohorts.iter().enumerate() {
        let stride = whole.items.iter().map(|item| item.answered / AMPLE_ANSWERS).min().unwrap_or(1);
        let sample = (stride > 1).then(|| {
            let included: Vec<bool> = problem.items.iter().map(Option::is_some).collect();
            // The golden ratio's multiples spread evenly, and fall in step with no rotation of forms.
            let chosen = |row: &u32| u64::from(row.wrapping_mul(0x9E37_79B9)) * stride < 1 << 32;
            Cohort::new(responses, whole.rows.iter().copied().filter(chosen).collect(), &included)
        });
        let cohort = sample.as_ref().unwrap_or(whole);
        let tables = Tables::new(problem, x, group, cohort, quadrature);
        let weight = whole.rows.len() as f64 / cohort.rows.len() as f64;
        add_complete(problem, x, group, cohort, &tables, weight, &mut information);
        let missing = match problem.specification.kind {
            ModelKind::ThreePl if responses.count() < LONG_TEST * responses.examinees() => {
                tables.missing::<GUESSING_DEGREES>(responses, cohort)
            }
            _ => tables.missing::<USUAL_DEGREES>(responses, cohort),
        };
        for shard in missing {
            for (index, &row) in tables.unknowns.iter().enumerate() {
                for (&column, &value) in tables.unknowns[..=index].iter().zip(&shard[triangle(index)..]) {
                    information[(row, column)] -= weight * f64::from(value);
                }
            }
        }
    }
    information
}

/// The number of entries in the first `rows` rows of a lower triangle.
fn triangle(rows: usize) -> usize {
    rows * (rows + 1) / 2
}

fn add_complete(
    problem: &Problem<'_>,
    x: &[f64],
    group: usize,
    cohort: &Cohort,
    tables: &Tables<'_>,
    weight: f64,
    information: &mut Square,
) {
    const NUDGE: f64 = 1e-6;
    let counts = expect(cohort, &tables.cell_rows, tables.quadrature).counts;
    let (mean, log_sd) = (problem.mean(group), problem.log_sd(group));
    let nodes = Nodes { standard: &tables.quadrature.nodes, mean: x[mean], sd: x[log_sd].exp() };
    // With the counts held still, differencing the exact gradient gives the Hessian for every kind of item.
    let hessian = |item: &CohortItem| {
        let layout = problem.layout(item.item);
        let gradient = |nudged: Option<usize>| {
            let own: Vec<f64> = layout
                .range()
                .map(|unknown| x[unknown] + if Some(unknown) == nudged { NUDGE } else { 0.0 })
                .collect();
            Sums::of(&layout.with(&own), layout, item, &counts, &nodes).gradient(&layout.with(&own), &nodes)
        };
        (gradient(None), layout.range().map(|unknown| gradient(Some(unknown))).collect::<Vec<_>>())
    };
    let hessians: Vec<_> = cohort.items.par_iter().map(hessian).collect();
    let (mut by_mean, mut by_log_sd) = (0.0, 0.0);
    for (item, (gradient, nudged)) in cohort.items.iter().zip(hessians) {
        let range = problem.layout(item.item).range();
        for (row, nudged) in range.clone().zip(nudged) {
            for ((column, before), after) in range.clone().zip(&gradient).zip(nudged) {
                information[(row, column)] += weight * (before - after) / NUDGE;
            }
        }
        (by_mean, by_log_sd) = (by_mean + gradient[range.len()], by_log_sd + gradient[range.len() + 1]);
    }
    // The normal density's own Hessian, in which Σz = σ × the mean's gradient and Σ(z² − 1) is the log SD's.
    let size = cohort.rows.len() as f64;
    information[(mean, mean)] += weight * size / (nodes.sd * nodes.sd);
    information[(log_sd, mean)] += weight * 2.0 * by_mean;
    information[(log_sd, log_sd)] += weight * 2.0 * (size + by_log_sd);
}

/// One cohort's complete-data scores at the nodes.
struct Tables<'q> {
    quadrature: &'q Quadrature,
    z: Vec<Lanes>,
    cell_rows: Vec<Lanes>,
    /// Rows of scores: for each item, for each score, one for each parameter; then the mean's and the log SD's.
    score_rows: Vec<Lanes>,
    /// Each item's place, by its position in the responses.
    places: Vec<Option<Place>>,
    /// The unknowns that the cohort bears on, in rising order.
    unknowns: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Place {
    first_cell: usize,
    first_score_row: usize,
    first_unknown: usize,
    parameters: usize,
}

impl<'q> Tables<'q> {
    fn new(
        problem: &Problem<'_>,
        x: &[f64],
        group: usize,
        cohort: &Cohort,
        quadrature: &'q Quadrature,
    ) -> Self {
        let (abilities, width) = (abilities(problem, x, group, quadrature), quadrature.width());
        let (mut score_rows, mut unknowns, mut places) =
            (Vec::new(), Vec::new(), vec![None; problem.items.len()]);
        let mut node = AtNode::default();
        for item in &cohort.items {
            let layout = problem.layout(item.item);
            let (trial, parameters, first_score_row) =
                (layout.at(x), layout.range().len(), score_rows.len() / width);
            places[item.item] = Some(Place {
                first_cell: item.first_cell,
                first_score_row,
                first_unknown: unknowns.len(),
                parameters,
            });
            unknowns.extend(layout.range());
            score_rows.resize(score_rows.len() + item.scores * parameters * width, Lanes::default());
            for (index, &theta) in abilities.iter().enumerate() {
                trial.evaluate(theta, &mut node);
                for score in 0..item.scores {
                    let rates = [node.by_logit[score] * theta * trial.slope_rate]
                        .into_iter()
                        .chain(node.by_offset[score]);
                    for (row, rate) in (first_score_row + score * parameters..).zip(rates).take(parameters) {
                        // Flushing what is negligible keeps slow subnormal numbers out of the products.
                        score_rows[row * width + index / LANES].0[index % LANES] =
                            if rate.abs() < 1e-7 { 0.0 } else { rate as f32 };
                    }
                }
            }
        }
        let sd = x[problem.log_sd(group)].exp();
        score_rows.extend(lanes(&quadrature.nodes, |z| z / sd));
        score_rows.extend(lanes(&quadrature.nodes, |z| z * z));
        unknowns.extend([problem.mean(group), problem.log_sd(group)]);
        let cell_rows = log_probabilities(problem, x, cohort, &abilities);
        Self { quadrature, z: lanes(&quadrature.nodes, |z| z), cell_rows, score_rows, places, unknowns }
    }

    /// Packed lower triangles over `unknowns` that sum to the missing information.
    fn missing<const DEGREES: usize>(&self, responses: &Responses, cohort: &Cohort) -> Vec<Vec<f32>> {
        let mut rows = cohort.rows.clone();
        rows.sort_by_key(|&row| responses.item_set_of(row as usize));
        let level = Level::new();
        let shard = |rows: &[u32]| {
            let size = self.unknowns.len();
            let (mut total, mut coefficients, mut product) =
                (vec![0.0; triangle(size)], Vec::new(), Mat::<f32>::new());
            let same_form = |one: &u32, other: &u32| {
                responses.item_set_of(*one as usize) == responses.item_set_of(*other as usize)
            };
            for rows in rows.chunk_by(same_form).flat_map(|rows| rows.chunks(ROWS_PER_PRODUCT)) {
                let given = responses.row(rows[0] as usize).iter().filter_map(|(item, _)| self.places[item]);
                let touched =
                    given.flat_map(|place| place.first_unknown..place.first_unknown + place.parameters);
                let touched: Vec<usize> = touched.chain([size - 2, size - 1]).collect();
                coefficients.resize(touched.len() * DEGREES * rows.len(), 0.0);
                dispatch!(level, simd => expand_scores::<_, DEGREES>(simd, self, responses, rows, &mut coefficients));
                let coefficients =
                    MatRef::from_column_major_slice(&coefficients, touched.len(), DEGREES * rows.len());
                product.resize_with(touched.len(), touched.len(), |_, _| 0.0);
                matmul(&mut product, Accum::Replace, coefficients, coefficients.transpose(), 1.0, Par::Seq);
                for (index, &row) in touched.iter().enumerate() {
                    let total = &mut total[triangle(row)..][..=row];
                    touched[..=index]
                        .iter()
                        .zip(product.col_as_slice(index))
                        .for_each(|(&column, value)| total[column] += value);
                }
            }
            total
        };
        rows.par_chunks(rows.len().div_ceil(SHARDS).max(512)).map(shard).collect()
    }
}

/// For each row and each degree, writes the coefficient of every score that the row touches.
#[simd]
fn expand_scores<S: Simd, const DEGREES: usize>(
    simd: S,
    tables: &Tables<'_>,
    responses: &Responses,
    rows: &[u32],
    coefficients: &mut [f32],
) {
    let width = tables.z.len();
    let touched = coefficients.len() / (DEGREES * rows.len());
    let (mut cells, mut score_rows) = (Vec::new(), Vec::with_capacity(touched));
    let (mut weights, mut projections) =
        (vec![Lanes::default(); width], vec![[Lanes::default(); DEGREES]; width]);
    for (&row, coefficients) in rows.iter().zip(coefficients.chunks_exact_mut(DEGREES * touched)) {
        cells.clear();
        score_rows.clear();
        for (item, score) in responses.row(row as usize).iter() {
            let Some(place) = tables.places[item] else { continue };
            cells.push((place.first_cell + usize::from(score)) as u32);
            let first = place.first_score_row + usize::from(score) * place.parameters;
            score_rows.extend(first..first + place.parameters);
        }
        score_rows.extend([2, 1].map(|back| tables.score_rows.len() / width - back));
        let (_, total) =
            posterior(simd, &cells, &tables.cell_rows, &tables.quadrature.log_weights, &mut weights);
        project(simd, &tables.z, &weights, total, &mut projections);
        for (index, score_row) in score_rows.iter().enumerate() {
            let mut sums = [f32x16::splat(simd, 0.0); DEGREES];
            for (scores, projections) in tables.score_rows[score_row * width..].iter().zip(&projections) {
                for degree in 0..DEGREES {
                    sums[degree] = scores.load(simd).mul_add(projections[degree].load(simd), sums[degree]);
                }
            }
            for degree in 0..DEGREES {
                coefficients[degree * touched + index] = sums[degree].reduce_sum();
            }
        }
    }
}

/// Writes the posterior times each of its orthonormal polynomials, by Stieltjes's three-term recurrence.
#[inline(always)]
fn project<S: Simd, const DEGREES: usize>(
    simd: S,
    z: &[Lanes],
    weights: &[Lanes],
    total: f32,
    projections: &mut [[Lanes; DEGREES]],
) {
    let (mut centres, mut norms) = ([0.0_f32; GUESSING_DEGREES + 1], [total; GUESSING_DEGREES + 1]);
    for degree in 0..=DEGREES {
        let (mut norm, mut moment) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        for ((z, weight), projections) in z.iter().zip(weights).zip(projections.iter_mut()) {
            let (mut previous, mut monic) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
            for lower in 0..degree {
                let ratio = norms[lower] / norms[lower.saturating_sub(1)];
                (previous, monic) = (monic, (z.load(simd) - centres[lower]) * monic - previous * ratio);
            }
            let weighted = weight.load(simd) * monic;
            norm = weighted.mul_add(monic, norm);
            moment = (weighted * monic).mul_add(z.load(simd), moment);
            if degree > 0 {
                projections[degree - 1].store(weighted);
            }
        }
        norms[degree] = norm.reduce_sum().max(f32::MIN_POSITIVE);
        centres[degree] = moment.reduce_sum() / norms[degree];
    }
    for degree in 1..=DEGREES {
        // A posterior on fewer nodes than the degree has no such polynomial, only rounding error.
        let exists = (1..=degree).all(|lower| norms[lower] > 1e-6 * norms[lower - 1]);
        let scale = if exists { (norms[degree] * total).sqrt().recip() } else { 0.0 };
        for projections in projections.iter_mut() {
            projections[degree - 1].store(projections[degree - 1].load(simd) * scale);
        }
    }
}
