//! The observed information, by Louis's formula: the complete-data information less the missing.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use thetabox_numeric::random::share_of;
use thetabox_numeric::simd::Lanes;

use super::ascent::Solution;
use super::cohort::{Cohort, CohortItem};
use super::expectation::{ITEMS_PER_TASK, expect, factors};
use super::missing::Missing;
use super::problem::Problem;
use super::quadrature::Nodes;
use super::sums::{self, Scratch};
use crate::cholesky::Bordered;
use crate::square::Short;

/// With this many answers to each item, a systematic sample of a group gives standard errors to within 1%.
const AMPLE_ANSWERS: u64 = 15_000;

/// An unknown for the row, one for the column, and an amount to add there. The row is never before the column.
type Entry = (usize, usize, f64);

/// The log-likelihood's negative Hessian over the free unknowns. Those that items share are its border.
pub(super) fn information(problem: &Problem<'_>, solution: &Solution<'_>) -> Bordered {
    let (responses, x) = (problem.specification.responses, &solution.x);
    let (mut missing, mut entries) = (Missing::new(problem), Vec::new());
    for (group, whole) in problem.cohorts.iter().enumerate() {
        let stride = whole.items.iter().map(|item| item.answered / AMPLE_ANSWERS).min().unwrap_or(1);
        let sample = (stride > 1).then(|| {
            let included: Vec<bool> = problem.items.iter().map(Option::is_some).collect();
            let chosen = |&row: &u32| share_of(row, stride) == 0;
            Cohort::new(responses, whole.rows.iter().copied().filter(chosen).collect(), &included)
        });
        let (cohort, nodes) =
            (sample.as_ref().unwrap_or(whole), Nodes::of(problem, x, group, &solution.quadrature));
        let factors = factors(problem, x, cohort, &nodes);
        let of_sample = sample.as_ref().map(|sample| expect(sample, &factors, &solution.quadrature).counts);
        let counts = of_sample.as_ref().unwrap_or(&solution.evidence.counts[group]);
        let weight = whole.rows.len() as f64 / cohort.rows.len() as f64;
        let complete = complete(problem, x, group, cohort, counts, &nodes);
        entries.extend(complete.into_iter().map(|(row, column, value)| (row, column, weight * value)));
        missing.add(x, group, cohort, &factors, &nodes, weight);
    }
    let mut information = missing.negated();
    for (row, column, value) in entries {
        if let Some((row, column)) = problem.among_free(row).zip(problem.among_free(column)) {
            information.add(row, column, value);
        }
    }
    information
}

/// One cohort's complete-data information.
fn complete(
    problem: &Problem<'_>,
    x: &[f64],
    group: usize,
    cohort: &Cohort,
    counts: &[Vec<Lanes>],
    nodes: &Nodes<'_>,
) -> Vec<Entry> {
    const NUDGE: f64 = 1e-6;
    let (level, mean, log_sd) = (Level::new(), problem.mean(group), problem.log_sd(group));
    // With the counts held still, differencing the exact gradient gives the Hessian for every kind of item.
    let of_item = |scratch: &mut Scratch, item: &CohortItem| {
        let layout = problem.layout(item.item);
        let mut gradient = |nudged: Option<usize>| {
            let nudge = |unknown| x[unknown] + if Some(unknown) == nudged { NUDGE } else { 0.0 };
            let own: Short<f64> = layout.range().map(nudge).collect();
            dispatch!(level, simd => sums::of(simd, &layout.with(&own), item, counts, nodes, scratch))
                .gradient()
        };
        let (before, size) = (gradient(None), layout.range().len());
        // The normal density's own Hessian, in which Σz = σ × the mean's gradient and Σ(z² − 1) is the log SD's.
        let mut entries = vec![(log_sd, mean, 2.0 * before[size]), (log_sd, log_sd, 2.0 * before[size + 1])];
        for row in layout.range() {
            let falls =
                before.iter().zip(gradient(Some(row))).map(|(before, after)| (before - after) / NUDGE);
            entries.extend((layout.start..=row).zip(falls).map(|(column, fall)| (row, column, fall)));
        }
        entries
    };
    let items = cohort.items.par_iter().with_min_len(ITEMS_PER_TASK);
    let mut entries = items.map_init(Scratch::default, of_item).collect::<Vec<_>>().concat();
    let size = cohort.rows.len() as f64;
    entries.extend([(mean, mean, size / (nodes.sd * nodes.sd)), (log_sd, log_sd, 2.0 * size)]);
    entries
}
