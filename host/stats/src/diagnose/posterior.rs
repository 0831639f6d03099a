//! Responses spread over abilities by each examinee's posterior.
//!
//! An estimated ability depends on the very answer being checked, and under adaptive selection so do the later
//! items. Posterior counts have the model's expectation regardless, as long as each examinee's prior is right; so
//! each form and group gets the ability distribution that its own responses show.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::sample::Sample;
use super::statistics::{FEWEST_EXAMINEES, dot};
use crate::Result;
use crate::responses::Attribute;

/// The number of quadrature nodes, which is that of [`thetabox_core::Prior::nodes`].
pub(super) const NODES: usize = 96;
/// A value for each ability on the grid.
pub(super) type Grid = [f32; NODES];

/// More examinees would not move a stratum's mean and SD enough to matter.
const ROWS_PER_FIT: usize = 10_000;
const MAX_EM_STEPS: usize = 200;
/// EM stops at a change below this, in SDs of the model's population.
const EM_TOLERANCE: f64 = 1e-4;
const LEAST_SD: f64 = 0.2;
/// Rows are summed in this many parts, whatever the number of threads.
const PARTS: usize = 16;
/// Two such factors still multiply to a normal float; subnormal ones are slow.
const LEAST_LOG_WEIGHT: f32 = -40.0;

pub(super) struct Posteriors<'s> {
    pub sample: &'s Sample<'s>,
    pub nodes: Grid,
    /// The model's population; it sums to 1.
    pub population: Grid,
    /// For each item, where its scores start in a table by item and score; then that table's length.
    starts: Vec<usize>,
    /// Log-likelihoods by item and score. They are zero for an item that does not count.
    log_likelihoods: Vec<Grid>,
}

/// The expected number of examinees at each ability who gave each score on each item.
pub(super) struct Counts<'p> {
    starts: &'p [usize],
    table: Vec<Grid>,
}

impl Counts<'_> {
    /// For each ability, the item's examinees and their total score.
    pub fn of(&self, item: usize) -> [(f64, f64); NODES] {
        let by_score = &self.table[self.starts[item]..self.starts[item + 1]];
        std::array::from_fn(|node| {
            let counts = by_score.iter().map(|counts| f64::from(counts[node]));
            (counts.clone().sum(), counts.zip(0_u8..).map(|(count, score)| count * f64::from(score)).sum())
        })
    }
}

impl<'s> Posteriors<'s> {
    pub fn new(sample: &'s Sample<'s>) -> Result<Self> {
        let prior = sample.model.population.prior()?;
        let nodes: Grid = Vec::from_iter(prior.nodes()).try_into().expect("the core's grid has 96 nodes");
        let (mut starts, mut log_likelihoods) = (vec![0], Vec::new());
        for item in &sample.items {
            log_likelihoods.extend((0..=item.steps() as u8).map(|score| {
                let log =
                    |theta| item.usable.map_or(0.0, |curve| curve.probability(theta, score).max(1e-30).ln());
                nodes.map(log)
            }));
            starts.push(log_likelihoods.len());
        }
        let population = normalised(weights(nodes.map(|theta| prior.log_density(theta))));
        Ok(Self { sample, nodes, population, starts, log_likelihoods })
    }

    fn log_posterior(&self, row: usize, mut log_prior: Grid) -> Grid {
        for (item, score) in self.sample.responses.row(row).iter() {
            add(&mut log_prior, &self.log_likelihoods[self.starts[item] + usize::from(score)]);
        }
        log_prior
    }

    pub fn counts(&self, strata: &Strata, rows: &[usize]) -> Counts<'_> {
        let empty = || vec![[0.0; NODES]; self.log_likelihoods.len()];
        let log_priors: Vec<Grid> = strata.priors.iter().map(|prior| prior.map(f32::ln)).collect();
        let part = |rows: &[usize]| {
            let mut table = empty();
            for &row in rows {
                let posterior = normalised(weights(self.log_posterior(row, log_priors[strata.of_row[row]])));
                for (item, score) in self.sample.responses.row(row).iter() {
                    add(&mut table[self.starts[item] + usize::from(score)], &posterior);
                }
            }
            table
        };
        let parts: Vec<_> = rows.par_chunks(rows.len().div_ceil(PARTS).max(1024)).map(part).collect();
        let mut table = empty();
        for part in &parts {
            table.iter_mut().zip(part).for_each(|(total, part)| add(total, part));
        }
        Counts { starts: &self.starts, table }
    }

    /// The normal distribution under which the responses of `rows` are likeliest, by EM.
    fn fit_normal(&self, rows: &[usize]) -> Grid {
        let rows = rows.par_iter().step_by(rows.len().div_ceil(ROWS_PER_FIT));
        let likelihoods: Vec<Grid> =
            rows.map(|&row| weights(self.log_posterior(row, [0.0; NODES]))).collect();
        let population = &self.sample.model.population;
        let (mut mean, mut sd, unit) =
            (f64::from(population.mean), f64::from(population.sd), f64::from(population.sd));
        let normal = |mean: f64, sd: f64| {
            normalised(weights(
                self.nodes.map(|theta| (-0.5 * ((f64::from(theta) - mean) / sd).powi(2)) as f32),
            ))
        };
        for _ in 0..MAX_EM_STEPS {
            let prior = normal(mean, sd);
            let mut ratios = [0.0; NODES];
            for likelihood in &likelihoods {
                let scale = dot(likelihood, &prior).recip() as f32;
                ratios
                    .iter_mut()
                    .zip(likelihood)
                    .for_each(|(ratio, likelihood)| *ratio += scale * likelihood);
            }
            let shares = normalised(std::array::from_fn(|node| ratios[node] * prior[node]));
            let next_mean = dot(&shares, &self.nodes);
            let squares = self.nodes.map(|theta| (theta - next_mean as f32).powi(2));
            let next_sd = dot(&shares, &squares).sqrt().max(LEAST_SD * unit);
            let moved = (next_mean - mean).abs().max((next_sd - sd).abs());
            (mean, sd) = (next_mean, next_sd);
            if moved < EM_TOLERANCE * unit {
                break;
            }
        }
        normal(mean, sd)
    }
}

/// Examinees of one form and group, with their ability distribution.
pub(super) struct Strata {
    of_row: Vec<usize>,
    priors: Vec<Grid>,
}

impl Strata {
    /// Groups too small to fit are pooled within their form. A pool still too small takes the model's population.
    pub fn fit(posteriors: &Posteriors<'_>, grouping: Option<&Attribute>) -> Self {
        let sample = posteriors.sample;
        let examinees = sample.responses.examinees();
        let mut cells = BTreeMap::<_, Vec<usize>>::new();
        for row in sample.responses.rows_with_answers() {
            cells
                .entry((sample.form_of(row), grouping.map(|column| column.of_row[row])))
                .or_default()
                .push(row);
        }
        let mut strata = BTreeMap::<_, Vec<usize>>::new();
        for ((form, level), rows) in cells {
            strata.entry((form, level.filter(|_| rows.len() >= FEWEST_EXAMINEES))).or_default().extend(rows);
        }
        let strata: Vec<_> = strata.into_values().filter(|rows| rows.len() >= FEWEST_EXAMINEES).collect();
        let mut of_row = vec![strata.len(); examinees];
        for (stratum, rows) in strata.iter().enumerate() {
            rows.iter().for_each(|&row| of_row[row] = stratum);
        }
        let mut priors: Vec<_> = strata.par_iter().map(|rows| posteriors.fit_normal(rows)).collect();
        priors.push(posteriors.population);
        Self { of_row, priors }
    }

    /// The ability distribution of `rows` together.
    pub fn mixture(&self, rows: &[usize]) -> Grid {
        let mut sizes = vec![0_usize; self.priors.len()];
        rows.iter().for_each(|&row| sizes[self.of_row[row]] += 1);
        let mut mixture = [0.0; NODES];
        for (prior, size) in self.priors.iter().zip(sizes) {
            add(&mut mixture, &prior.map(|share| share * size as f32));
        }
        normalised(mixture)
    }
}

#[inline]
fn add(total: &mut Grid, part: &Grid) {
    total.iter_mut().zip(part).for_each(|(total, part)| *total += part);
}

/// The exponentials of `logs`, scaled so that the largest is 1.
fn weights(logs: Grid) -> Grid {
    let peak = logs.into_iter().fold(f32::MIN, f32::max);
    logs.map(|log| (log - peak).max(LEAST_LOG_WEIGHT).exp())
}

fn normalised(weights: Grid) -> Grid {
    let scale = dot(&weights, &[1.0; NODES]).recip() as f32;
    weights.map(|weight| weight * scale)
}
