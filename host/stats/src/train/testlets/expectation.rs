//! The E-step. Given the ability, passages are independent, so each one's effect is summed out on its own.

use rayon::prelude::*;

use super::item::{ABILITIES, EFFECTS, Grid, TestletItem};
use crate::responses::Row;

/// The sample is cut into this many parts, which are summed in order whatever the number of threads.
const PARTS: usize = 4;
/// A product of this many probabilities cannot underflow.
const SAFE_FACTORS: usize = 32;

/// An examinee's items and scores: a list for each passage, and one for all the discrete items.
pub(super) struct Examinee(Vec<Vec<(usize, u8)>>);

impl Examinee {
    /// None unless they answered twice on one passage and once off it. Less cannot tell its effect from ability.
    pub fn of(row: Row<'_>, items: &[Option<TestletItem<'_>>]) -> Option<Self> {
        let mut answers: Vec<_> = row
            .iter()
            .filter_map(|(item, score)| Some((items[item].as_ref()?.passage, (item, score))))
            .collect();
        answers.sort_unstable();
        let units = || answers.chunk_by(|one, other| one.0 == other.0);
        (units().count() > 1 && units().any(|unit| unit.len() > 1 && unit[0].0.is_some()))
            .then(|| Self(units().map(|unit| unit.iter().map(|answer| answer.1).collect()).collect()))
    }
}

pub(super) struct Expectation {
    /// For each item and score, the expected number of answers at each node.
    pub counts: Vec<Vec<Grid>>,
    /// Over the examinees, the sums of 1, of the ability and of its square.
    ability: [f64; 3],
    /// The sums of the log-likelihood's derivative by the variance, and of its square.
    gradient: [f64; 2],
}

/// What every examinee's posterior is worked out from.
struct Tables {
    probabilities: Vec<Vec<Grid>>,
    ability_weights: Vec<f64>,
    effect_weights: Vec<f64>,
    /// The derivative of each effect's log weight by the variance.
    effect_gradients: Vec<f64>,
}

impl Expectation {
    pub fn of(sample: &[Examinee], items: &[Option<TestletItem<'_>>], variance: f64) -> Self {
        let effect_weights = EFFECTS.weights();
        let mean_square: f64 =
            EFFECTS.values().zip(&effect_weights).map(|(it, weight)| it * it * weight).sum();
        let probabilities = items
            .par_iter()
            .map(|item| item.as_ref().map_or(Vec::new(), |item| item.probabilities(variance)));
        let tables = Tables {
            probabilities: probabilities.collect(),
            ability_weights: ABILITIES.weights(),
            effect_gradients: EFFECTS.values().map(|it| (it * it - mean_square) / (2.0 * variance)).collect(),
            effect_weights,
        };
        let of_part = |part: &[Examinee]| {
            let counts = tables.probabilities.iter().map(|scores| vec![[0.0; _]; scores.len()]).collect();
            let mut sums = Self { counts, ability: [0.0; 3], gradient: [0.0; 2] };
            part.iter().for_each(|examinee| sums.add(examinee, &tables));
            sums
        };
        let parts: Vec<Self> = sample.par_chunks(sample.len().div_ceil(PARTS)).map(of_part).collect();
        parts.into_iter().reduce(Self::merged).expect("the sample is not empty")
    }

    /// The mean and SD of the examinees' posteriors together.
    pub fn ability(&self) -> (f64, f64) {
        let [count, sum, squares] = self.ability;
        (sum / count, (squares / count - (sum / count).powi(2)).sqrt())
    }

    /// Newton's step, with the squared gradients for the information.
    pub fn variance_step(&self) -> f64 {
        self.gradient[0] / self.gradient[1].max(f64::MIN_POSITIVE)
    }

    fn add(&mut self, Examinee(units): &Examinee, tables: &Tables) {
        let mut posterior = tables.ability_weights.clone();
        // Each unit's distribution of effects at each ability.
        let mut conditionals: Vec<Grid> = Vec::with_capacity(units.len());
        for answers in units {
            let mut joint: Grid = [0.0; _];
            joint.chunks_exact_mut(EFFECTS.count).for_each(|row| row.copy_from_slice(&tables.effect_weights));
            for some in answers.chunks(SAFE_FACTORS) {
                normalise(&mut joint);
                for &(item, score) in some {
                    let chances = &tables.probabilities[item][usize::from(score)];
                    joint.iter_mut().zip(chances).for_each(|(weight, chance)| *weight *= chance);
                }
            }
            for (row, weight) in joint.chunks_exact_mut(EFFECTS.count).zip(&mut posterior) {
                *weight *= normalise(row);
            }
            normalise(&mut posterior);
            conditionals.push(joint);
        }

        let mut gradient = 0.0;
        for (answers, joint) in units.iter().zip(&mut conditionals) {
            for (row, weight) in joint.chunks_exact_mut(EFFECTS.count).zip(&posterior) {
                for (share, by_variance) in row.iter_mut().zip(&tables.effect_gradients) {
                    *share *= weight;
                    gradient += *share * by_variance;
                }
            }
            answers
                .iter()
                .for_each(|&(item, score)| accumulate(&mut self.counts[item][usize::from(score)], joint));
        }
        accumulate(&mut self.gradient, &[gradient, gradient * gradient]);
        for (ability, weight) in ABILITIES.values().zip(posterior) {
            accumulate(&mut self.ability, &[weight, weight * ability, weight * ability * ability]);
        }
    }

    fn merged(mut self, other: Self) -> Self {
        for (counts, more) in self.counts.iter_mut().flatten().zip(other.counts.iter().flatten()) {
            accumulate(counts, more);
        }
        accumulate(&mut self.ability, &other.ability);
        accumulate(&mut self.gradient, &other.gradient);
        self
    }
}

fn accumulate<const N: usize>(sums: &mut [f64; N], more: &[f64; N]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

/// Scales `weights` to add up to 1, and returns what they added up to.
fn normalise(weights: &mut [f64]) -> f64 {
    let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let scale = total.recip();
    weights.iter_mut().for_each(|weight| *weight *= scale);
    total
}
