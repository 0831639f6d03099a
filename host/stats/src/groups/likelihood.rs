//! Each examinee's likelihood, which is all that a group's estimate needs of their answers.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use thetabox_core::format::Dependence;
use thetabox_core::{Curve, Estimate};
use thetabox_numeric::simd::exp2;

use super::grid::{NODES, Values, ability_at};
use crate::Result;
use crate::model::Model;
use crate::responses::Responses;

const ROWS_PER_TASK: usize = 1024;
/// With the floor of a density, this keeps their product clear of slow subnormal numbers.
const LEAST_LOG2: f32 = -60.0;

/// The model's items, by their position in the responses.
pub struct Likelihoods<'a> {
    model: &'a Model,
    responses: &'a Responses,
    /// An item that does not count is `None`.
    items: Vec<Option<CountedItem<'a>>>,
}

struct CountedItem<'a> {
    curve: Curve<'a>,
    passage: Option<usize>,
    log2_by_score: Vec<Values>,
}

impl<'a> Likelihoods<'a> {
    pub fn new(model: &'a Model, responses: &'a Responses) -> Result<Self> {
        let passages = model.testlets.by_item();
        let item = |position: usize| {
            let curve = model.items[position].scoring_curve()?;
            let log2 = |score| {
                let chance = |node| curve.probability(theta_at(model, node), score);
                Values::from_fn(|node| chance(node).max(f32::MIN_POSITIVE).log2().into())
            };
            Some(CountedItem {
                curve,
                passage: passages.get(&*model.items[position].item.name).copied(),
                log2_by_score: (0..=curve.highest_score()).map(log2).collect(),
            })
        };
        Ok(Self {
            model,
            responses,
            items: model.positions_of(responses)?.into_par_iter().map(item).collect(),
        })
    }

    /// Whether the examinee has a score.
    pub fn has_answers(&self, row: usize) -> bool {
        self.responses.row(row).iter().any(|(item, _)| self.items[item].is_some())
    }

    /// The likelihoods of these rows, each with 1 as its highest value.
    pub fn of(&self, rows: &[u32]) -> Vec<Values> {
        let level = Level::new();
        let likelihood = |&row: &u32| dispatch!(level, simd => likelihood(simd, self, row as usize));
        rows.par_iter().with_min_len(ROWS_PER_TASK).map(likelihood).collect()
    }

    /// As in a score, a forfeited question counts as wrong.
    fn counted(&self, row: usize) -> impl Iterator<Item = (&CountedItem<'a>, u8)> {
        let scores =
            self.responses.row(row).iter().chain(self.responses.forfeited(row).map(|item| (item, 0)));
        scores.filter_map(|(item, score)| Some((self.items[item].as_ref()?, score)))
    }

    /// Answers on one passage tell less than independent ones. This power widens the likelihood by as much.
    fn power(&self, row: usize, log2: &Values, testlet_variance: f32) -> f32 {
        let height = |node: usize| log2.at(node) * std::f64::consts::LN_2 - ability_at(node).powi(2) / 2.0;
        let mode =
            (0..NODES).max_by(|&one, &other| height(one).total_cmp(&height(other))).unwrap_or_default();
        let theta = theta_at(self.model, mode);
        let mut items: Vec<_> = self.counted(row).map(|(item, _)| item).collect();
        items.sort_unstable_by_key(|item| item.passage);
        let information: f32 = items.iter().map(|item| item.curve.information(theta)).sum();
        let se = information.max(f32::EPSILON).sqrt().recip();
        let mut dependence = Dependence::of(Estimate { theta, se });
        for passage in items.chunk_by(|one, other| one.passage.is_some() && one.passage == other.passage) {
            dependence.add_passage(passage.iter().map(|item| item.curve));
        }
        (se / dependence.widened(testlet_variance).se).powi(2)
    }
}

fn theta_at(model: &Model, node: usize) -> f32 {
    model.population.mean + model.population.sd * ability_at(node) as f32
}

#[simd]
fn likelihood<S: Simd>(simd: S, likelihoods: &Likelihoods<'_>, row: usize) -> Values {
    let mut sums = [f32x16::splat(simd, 0.0); 4];
    for (item, score) in likelihoods.counted(row) {
        for (sum, part) in sums.iter_mut().zip(&item.log2_by_score[usize::from(score)].0) {
            *sum += part.load(simd);
        }
    }
    let mut values = Values::default();
    values.0.iter_mut().zip(sums).for_each(|(part, sum)| part.store(sum));
    let testlet_variance = likelihoods.model.testlets.variance.filter(|&variance| variance > 0.0);
    let power = testlet_variance.map_or(1.0, |variance| likelihoods.power(row, &values, variance));
    let peak = sums[0].max(sums[1]).max(sums[2].max(sums[3])).reduce_max();
    for (part, sum) in values.0.iter_mut().zip(sums) {
        part.store(exp2(((sum - peak) * power).max(LEAST_LOG2)));
    }
    values
}
