//! The paper's fine-tuned BERT: `[CLS] prompt [SEP] essay [SEP]`, and a small network on the output for `[CLS]`.
//!
//! The paper fine-tunes an encoder for each trait. Here the traits share one, and each has its own output, which
//! costs a CPU no more than one trait does. Training on a single trait gives the paper's model.

mod checkpoint;
mod regressor;
mod settings;
#[cfg(test)]
mod tests;
mod trainer;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use checkpoint::Checkpoint;
use rand::SeedableRng;
use rayon::prelude::*;
use regressor::Regressor;
use serde::{Deserialize, Serialize};
pub use settings::Settings;
use sha2::{Digest, Sha256};
use thetabox_files::Progress;
use thetabox_numeric::random::Generator;
use trainer::{Example, Trainer};

use crate::encoder::Encoder;
use crate::encoder::ops::floats;
use crate::encoder::pass::Pass;
use crate::encoder::tokens::Sequence;
use crate::math::moments;
use crate::{Error, Result};

/// The paper's limit, for prompt and essay together.
const TOKENS: usize = 512;
/// The most work that an interruption loses.
const SAVE_EVERY: Duration = Duration::from_secs(300);

/// The mean and SD of a trait's scores. Training standardises them, so that one rate suits every scale.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct MeanAndSd {
    mean: f32,
    sd: f32,
}

impl MeanAndSd {
    fn of_each_trait(scores: &[Vec<Option<f32>>]) -> Result<Vec<Self>> {
        let of = |column: usize| {
            let given: Vec<f64> = scores.iter().filter_map(|row| row[column]).map(f64::from).collect();
            let (mean, sd) = moments(given.into_iter());
            mean.is_finite().then_some(Self { mean: mean as f32, sd: sd as f32 })
        };
        let norms: Option<Vec<Self>> = (0..scores.first().map_or(0, Vec::len)).map(of).collect();
        norms.filter(|norms| !norms.is_empty()).ok_or(Error::UnscoredTrait)
    }

    fn standardise(self, score: f32) -> f32 {
        if self.sd > 0.0 { (score - self.mean) / self.sd } else { 0.0 }
    }
}

/// The weights that fine-tuning changed. The others stay in the encoder. Public for the benchmark.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FineTuned {
    fingerprint: String,
    top_layers: Option<usize>,
    /// The tokens whose embeddings were trained, in ascending order.
    vocabulary: Vec<u32>,
    norms: Vec<MeanAndSd>,
    weights: Vec<Vec<f32>>,
}

impl FineTuned {
    /// Trains on `(prompt, text)` pairs. `scores` has a row for each essay, with a place for each trait.
    pub fn train(
        encoder: &Encoder,
        essays: &[(&str, &str)],
        scores: &[Vec<Option<f32>>],
        settings: &Settings,
        progress: Progress<'_>,
    ) -> Result<Self> {
        settings.check(encoder)?;
        let norms = MeanAndSd::of_each_trait(scores)?;
        let examples = examples(sequences(encoder, essays)?, scores, &norms);
        let vocabulary = vocabulary(settings.top_layers, examples.iter().map(|example| &example.sequence));
        let trainer = Trainer::new(encoder.network(), &examples, &vocabulary, settings);
        let mut trainer = trainer.map_err(|cause| encoder.failure(cause))?;
        let checkpoint = checkpoint(encoder, &examples, settings)?;
        if let Some(state) = checkpoint.as_ref().map_or(Ok(None), Checkpoint::load)? {
            trainer.resume(state).map_err(|cause| encoder.failure(cause))?;
        }

        let steps = trainer.total_steps() - trainer.steps_taken;
        let (task, mut saved) = (progress.task("Fine-tuning", Some(steps as u64)), Instant::now());
        for _ in 0..steps {
            if !trainer.step().map_err(|cause| encoder.failure(cause))? {
                return Err(Error::Overflow);
            }
            let due =
                trainer.steps_taken.is_multiple_of(trainer.steps_per_epoch()) || saved.elapsed() > SAVE_EVERY;
            if let Some(checkpoint) = checkpoint.as_ref().filter(|_| due) {
                trainer.with_state(|state| checkpoint.save(state))?;
                saved = Instant::now();
            }
            task.advance(1)?;
        }
        let (fingerprint, weights) = (encoder.fingerprint().to_owned(), trainer.regressor.weights());
        Ok(Self { fingerprint, top_layers: settings.top_layers, vocabulary, norms, weights })
    }

    /// For each essay, a continuous score on each trait. Refuses any encoder but the one it was trained from.
    pub fn predict(
        &self,
        encoder: &Encoder,
        essays: &[(&str, &str)],
        progress: Progress<'_>,
    ) -> Result<Vec<Vec<f32>>> {
        if encoder.fingerprint() != self.fingerprint {
            return Err(Error::TunedFromOtherEncoder(encoder.name().into()));
        }
        let sequences = sequences(encoder, essays)?;
        let regressor = self.regressor(encoder, &sequences).map_err(|cause| encoder.failure(cause))?;
        let task = progress.task("Scoring", Some(essays.len() as u64));
        let predict = |sequence: &Sequence| {
            let pass = &mut Pass::inference();
            let scores =
                regressor.lower_states(sequence, pass).and_then(|states| regressor.scores(states, pass));
            let scores = floats(&scores.map_err(|cause| encoder.failure(cause))?).to_vec();
            encoder.check_finite(&scores)?;
            task.advance(1)?;
            Ok(scores.iter().zip(&self.norms).map(|(score, norm)| norm.mean + norm.sd * score).collect())
        };
        sequences.par_iter().map(predict).collect()
    }

    /// The trained model, with the encoder's own embeddings for words that training never met.
    fn regressor<'a>(
        &self,
        encoder: &'a Encoder,
        sequences: &[Sequence],
    ) -> candle_core::Result<Regressor<'a>> {
        let mut new_words = vocabulary(self.top_layers, sequences.iter());
        new_words.retain(|token| self.vocabulary.binary_search(token).is_err());
        let words = [&self.vocabulary[..], &new_words].concat();
        // The head's random weights are replaced at once.
        let (base, random) = (encoder.network(), &mut Generator::seed_from_u64(0));
        let mut regressor = Regressor::new(base, self.top_layers, &words, self.norms.len(), random)?;
        regressor.set_weights(&self.weights, new_words.len())?;
        Ok(regressor)
    }
}

fn sequences(encoder: &Encoder, essays: &[(&str, &str)]) -> Result<Vec<Sequence>> {
    essays.par_iter().map(|(prompt, text)| encoder.pair(prompt, text, TOKENS)).collect()
}

/// The essays that have a score on some trait.
fn examples(sequences: Vec<Sequence>, scores: &[Vec<Option<f32>>], norms: &[MeanAndSd]) -> Vec<Example> {
    assert_eq!(sequences.len(), scores.len(), "each essay has a row of scores");
    let example = |(sequence, scores): (Sequence, &Vec<Option<f32>>)| {
        let targets =
            scores.iter().zip(norms).map(|(score, norm)| score.map(|score| norm.standardise(score)));
        Example { sequence, targets: targets.collect() }
    };
    sequences
        .into_iter()
        .zip(scores)
        .filter(|(_, scores)| scores.iter().any(Option::is_some))
        .map(example)
        .collect()
}

/// The tokens whose embeddings the regressor needs its own copy of.
fn vocabulary<'a>(top_layers: Option<usize>, sequences: impl Iterator<Item = &'a Sequence>) -> Vec<u32> {
    let tokens = sequences.filter(|_| top_layers.is_none()).flat_map(|sequence| &sequence.tokens);
    tokens.copied().collect::<BTreeSet<_>>().into_iter().collect()
}

fn checkpoint(encoder: &Encoder, examples: &[Example], settings: &Settings) -> Result<Option<Checkpoint>> {
    let Settings { epochs, top_layers, rate, seed, checkpoints: Some(folder) } = settings else {
        return Ok(None);
    };
    let examples: Vec<_> =
        examples.iter().map(|example| (&example.sequence.tokens, &example.targets)).collect();
    let run = postcard::to_allocvec(&(encoder.fingerprint(), epochs, top_layers, rate, seed, examples));
    let run = Sha256::digest(run.map_err(|cause| Error::file(folder, cause))?);
    Ok(Some(Checkpoint::new(folder, run.into())?))
}
