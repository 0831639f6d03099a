//! The default model: one ridge regression on features, three kinds of n-gram and, if given, an encoder's vector.

use foldhash::HashMap;
use indexmap::IndexSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use thetabox_files::{Progress, Result};

use super::features::measures::{MISSPELLINGS, measure};
use super::features::spelling::is_misspelt;
use super::features::{Aspect, Standardiser};
use super::feedback::{Correlations, Influence};
use super::fit::ridge::{Fit, Problem, SHARD};
use super::fit::{Row, least_squares, weighted};
use super::reading::Reading;
use super::targets::{Column, scored};
use super::text::{Document, Token};
use super::vocabulary::{Family, Vocabulary};
use crate::math::{add_scaled, dot};

/// The prior standard deviation of a standardised feature's weight.
const FEATURE_SCALE: f32 = 0.08;
/// The prior variance that each kind of n-gram adds to a standardised score, and what feedback calls it.
const FAMILIES: [(Family, f32, Aspect); 3] = [
    (Family::Characters, 0.3, Aspect::WordForms),
    (Family::Words, 0.3, Aspect::Phrases),
    (Family::Shapes, 0.4, Aspect::Patterns),
];
/// The prior variance that the encoder's whole vector adds.
const ENCODER_VARIANCE: f32 = 0.3;
/// No input counts for more than this many standard deviations, so no trick can run away with a score.
const MOST_SDS: f32 = 3.0;
/// The ridge penalty on what a trait borrows from the others, in essays' worth of evidence.
const BORROWING_PENALTY: f64 = 10.0;
/// An n-gram in this share of the essays is multiplied faster in a dense matrix.
const COMMON: f32 = 0.07;
/// Feedback compares an essay with the mean of this many training essays.
const TYPICAL_SAMPLE: usize = 400;
const QUOTES: usize = 3;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Joint {
    features: Standardiser,
    vector: Standardiser,
    /// For a constant, the features, the vector and the n-grams: each one's weights for all traits, side by side.
    weights: Vec<f32>,
    /// What each kind of n-gram adds to each trait in a typical essay.
    typical: [Vec<f32>; 3],
    correlations: Correlations,
}

fn values(reading: &Reading<'_>, vocabulary: &Vocabulary) -> Vec<f32> {
    measure(&reading.document, reading.typos, vocabulary.others(&reading.document))
        .into_iter()
        .map(|pair| pair.1)
        .collect()
}

/// Works on each of some essays in parallel, with the counters that [`Vocabulary::weigh`] needs.
fn with_counters<T: Sync, R: Send>(
    items: &[T],
    vocabulary: &Vocabulary,
    work: impl Fn(&T, &mut [u32]) -> R + Sync,
) -> Vec<R> {
    let counters = || vec![0; vocabulary.len()];
    items.par_iter().with_min_len(32).map_init(counters, |counters, item| work(item, counters)).collect()
}

impl Joint {
    /// Also gives each essay's outputs as if it had been held out.
    pub fn train(
        readings: &[&Reading<'_>],
        targets: &[&Column],
        vocabulary: &Vocabulary,
        progress: Progress<'_>,
    ) -> Result<(Self, Vec<Vec<f32>>)> {
        let values: Vec<_> = readings.par_iter().map(|reading| values(reading, vocabulary)).collect();
        let mut model = Self {
            features: Standardiser::fit(&values),
            vector: Standardiser::fit(&readings.iter().map(|reading| &reading.vector).collect::<Vec<_>>()),
            weights: Vec::new(),
            typical: Default::default(),
            correlations: Correlations::fit(&values, targets),
        };
        let rows = &|essays: &[usize]| {
            with_counters(essays, vocabulary, |&at, counters| {
                model.row(readings[at], &values[at], vocabulary, counters)
            })
        };
        let (dense, sparse, common) =
            (model.dense_width(), vocabulary.len(), vocabulary.commoner_than(COMMON));
        let mut fit = Problem { rows, dense, sparse, common, shard: SHARD }.fit(targets, progress)?;
        borrow_between_traits(&mut fit, targets);
        model.weights = fit.weights;

        let sample: Vec<_> = readings.iter().step_by(readings.len().div_ceil(TYPICAL_SAMPLE)).collect();
        let effects = with_counters(&sample, vocabulary, |reading, counters| {
            model.n_gram_effects(&reading.document, vocabulary, counters, targets.len())
        });
        model.typical = std::array::from_fn(|family| {
            let mut mean = vec![0.0; targets.len()];
            effects
                .iter()
                .for_each(|effects| add_scaled(&mut mean, (sample.len() as f32).recip(), &effects[family]));
            mean
        });
        Ok((model, fit.held_out))
    }

    pub fn is_consistent(&self, vocabulary: &Vocabulary, traits: usize) -> bool {
        let blank = Document::default();
        let features = measure(&blank, 0.0, vocabulary.others(&blank)).len();
        self.features.width() == features
            && self.weights.len() == (self.dense_width() + vocabulary.len()) * traits
            && self.typical.iter().all(|typical| typical.len() == traits)
            && self.correlations.is_consistent(features, traits)
    }

    fn dense_width(&self) -> usize {
        1 + self.features.width() + self.vector.width()
    }

    fn dense(&self, reading: &Reading<'_>, values: &[f32]) -> Vec<f32> {
        let vector_scale = (ENCODER_VARIANCE / self.vector.width() as f32).sqrt();
        let features =
            self.features.apply(values).map(|value| FEATURE_SCALE * value.clamp(-MOST_SDS, MOST_SDS));
        let vector =
            self.vector.apply(&reading.vector).map(|value| vector_scale * value.clamp(-MOST_SDS, MOST_SDS));
        [1.0].into_iter().chain(features).chain(vector).collect()
    }

    fn row(
        &self,
        reading: &Reading<'_>,
        values: &[f32],
        vocabulary: &Vocabulary,
        counters: &mut [u32],
    ) -> Row {
        let mut sparse = Vec::with_capacity(2 * reading.document.text.len());
        for (family, variance, _) in FAMILIES {
            vocabulary.weigh(&reading.document, family, variance, counters, &mut sparse);
        }
        sparse.shrink_to_fit();
        Row { dense: self.dense(reading, values), sparse }
    }

    pub fn predict(
        &self,
        readings: &[&Reading<'_>],
        vocabulary: &Vocabulary,
        traits: usize,
    ) -> Vec<Vec<f32>> {
        with_counters(readings, vocabulary, |reading, counters| {
            self.row(reading, &values(reading, vocabulary), vocabulary, counters).times(&self.weights, traits)
        })
    }

    fn n_gram_effects(
        &self,
        essay: &Document,
        vocabulary: &Vocabulary,
        counters: &mut [u32],
        traits: usize,
    ) -> [Vec<f32>; 3] {
        FAMILIES.map(|(family, variance, _)| {
            let mut entries = Vec::new();
            vocabulary.weigh(essay, family, variance, counters, &mut entries);
            let entries = entries.into_iter().map(|(column, value)| (column as usize, value));
            weighted(entries, &self.weights[self.dense_width() * traits..], traits)
        })
    }

    /// For each essay and trait, the parts of its output, which sum to its distance from a typical essay's.
    pub fn explain(
        &self,
        readings: &[&Reading<'_>],
        vocabulary: &Vocabulary,
        traits: usize,
    ) -> Vec<Vec<Vec<Influence>>> {
        with_counters(readings, vocabulary, |reading, counters| {
            let (essay, others) = (&reading.document, vocabulary.others(&reading.document));
            let (features, values): (Vec<_>, Vec<_>) =
                measure(essay, reading.typos, others).into_iter().unzip();
            let (dense, n_grams) =
                (self.dense(reading, &values), self.n_gram_effects(essay, vocabulary, counters, traits));
            let misspelt = essay.words().filter(|word| is_misspelt(essay, word, others));
            let misspelt: IndexSet<_> = misspelt.map(|word| essay.spelling(word).to_owned()).collect();
            let of_trait = |position: usize| {
                let effect = |column: usize| dense[column] * self.weights[column * traits + position];
                let mut influences = Vec::new();
                for (at, &feature) in features.iter().enumerate() {
                    let mut influence =
                        self.correlations.influence(feature, (at, position), dense[at + 1], effect(at + 1));
                    if influence.cause == Some(MISSPELLINGS) {
                        influence.examples = misspelt.iter().take(2 * QUOTES).cloned().collect();
                    }
                    influences.push(influence);
                }
                influences.push(Influence::of(
                    Aspect::Encoder,
                    (1 + features.len()..dense.len()).map(effect).sum(),
                ));
                for (at, (family, _, aspect)) in FAMILIES.into_iter().enumerate() {
                    let effect = n_grams[at][position] - self.typical[at][position];
                    let weight = |key| {
                        Some(
                            effect
                                * self.weights[(dense.len() + vocabulary.column(key)?) * traits + position],
                        )
                    };
                    influences.push(Influence {
                        examples: quotes(essay, family, weight),
                        ..Influence::of(aspect, effect)
                    });
                }
                influences
            };
            (0..traits).map(of_trait).collect()
        })
    }
}

/// The essay's own phrases whose n-grams have the highest `weight`.
fn quotes(essay: &Document, family: Family, weight: impl Fn(u32) -> Option<f32>) -> Vec<String> {
    let length = match family {
        Family::Characters => return Vec::new(),
        Family::Words => 2,
        Family::Shapes => 3,
    };
    let mut weights = HashMap::default();
    for (at, run) in essay.tokens.windows(length).enumerate().filter(|run| run.1.iter().all(Token::is_word)) {
        let key = family.key(run);
        weights.entry(key).or_insert_with(|| (weight(key).unwrap_or(0.0), essay.phrase(at..at + length)));
    }
    let mut quotes: Vec<_> = weights.into_values().filter(|quote| quote.0 > 0.0).collect();
    quotes.sort_unstable_by(|left, right| right.0.total_cmp(&left.0).then(left.1.cmp(right.1)));
    let distinct: IndexSet<_> = quotes.into_iter().map(|quote| quote.1).collect();
    distinct.into_iter().take(QUOTES).map(str::to_owned).collect()
}

/// Adds to each trait what the others' held-out outputs say of its errors. A trait that few essays were scored on gains
/// most. The result is still linear, so it goes into the weights.
fn borrow_between_traits(fit: &mut Fit, targets: &[&Column]) {
    let blend = |(position, target): (usize, &&Column)| {
        let errors =
            scored(target).map(|(at, score)| (&fit.held_out[at][..], score - fit.held_out[at][position]));
        let (outputs, errors): (Vec<_>, Vec<_>) = errors.unzip();
        let mut blend = least_squares::solve(&outputs, &errors, BORROWING_PENALTY);
        blend[position] += 1.0;
        blend
    };
    let blends: Vec<Vec<f32>> = targets.iter().enumerate().map(blend).collect();
    let mut own = vec![0.0; targets.len()];
    for values in fit.weights.chunks_mut(targets.len()).chain(fit.held_out.iter_mut().map(Vec::as_mut_slice))
    {
        own.copy_from_slice(values);
        values.iter_mut().zip(&blends).for_each(|(value, blend)| *value = dot(&own, blend));
    }
}
