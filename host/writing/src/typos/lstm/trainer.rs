//! Trains the network by Adam on shuffled trigrams.
//!
//! The softmax's sum over 50,000 words would be most of the work, so training estimates it: exactly for the
//! commonest words, and by importance sampling for the rest (Jean et al. 2015). Checking uses the exact sum.

use std::cmp::Reverse;

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;
use rayon::prelude::*;
use thetabox_files::{Progress, Result};
use thetabox_numeric::adam::{Adam, Step};
use thetabox_numeric::random::{Generator, generator};

use super::network::{Candidates, FEATURES, GATES, INPUTS, Network, UNITS};
use super::text::{Text, WordId};
use crate::typos::Options;
use crate::typos::packed::Packed;

const BATCH: usize = 1024;
/// A thread's share of a batch. It is fixed, and gradients are summed in order, so threads change nothing.
const CHUNK: usize = 256;
/// The learning rate at the first step. It falls to zero by the last.
const RATE: f32 = 0.005;
/// The usual ε, for a gradient that is a batch's sum and not its mean.
const ADAM: Adam = Adam { epsilon: 1e-8 * BATCH as f32, ..Adam::USUAL };
const EXACT_CANDIDATES: usize = 256;
const SAMPLED_CANDIDATES: usize = 256;

pub(super) fn train(
    text: &Text,
    vectors: Vec<f32>,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Network> {
    let mut random = generator(options.seed, 2);
    let mut network = untrained(&text.counts, vectors, &mut random);
    let (mut gates, mut output) = (Optimiser::new(network.gates.len()), Optimiser::new(network.output.len()));
    let (sampler, mut trigrams) = (Sampler::new(&text.counts), text.trigrams());
    let (steps, mut step) = (trigrams.len().div_ceil(BATCH) as u64 * u64::from(options.epochs), 0);
    let task = progress.task("Training the LSTM", Some(steps));
    for _ in 0..options.epochs {
        trigrams.shuffle(&mut random);
        for batch in trigrams.chunks(BATCH) {
            let candidates = sampler.draw(&mut random);
            let gradients: Vec<_> =
                batch.par_chunks(CHUNK).map(|chunk| network.gradient(chunk, &candidates)).collect();
            let mut touched = Vec::new();
            for (gradient, chunk) in gradients.iter().zip(batch.chunks(CHUNK)) {
                gates.add(0, &gradient.gates);
                let words = candidates.words.iter().chain(chunk.iter().map(|[_, _, word]| word));
                for (&word, row) in words.zip(gradient.output.chunks(FEATURES)) {
                    touched.push(usize::from(word) * FEATURES);
                    output.add(usize::from(word) * FEATURES, row);
                }
            }
            touched.sort_unstable();
            touched.dedup();
            let update = ADAM.step(step + 1, RATE * (1.0 - step as f32 / steps as f32));
            gates.update(0, &mut network.gates, update);
            touched
                .into_iter()
                .for_each(|row| output.update(row, &mut network.output[row..][..FEATURES], update));
            step += 1;
            task.advance(1)?;
        }
    }
    Ok(network)
}

/// It starts by giving each word its share of the text.
fn untrained(counts: &[u64], vectors: Vec<f32>, random: &mut Generator) -> Network {
    let reach = (UNITS as f32).sqrt().recip();
    let gates = (0..INPUTS * GATES).map(|_| random.random_range(-reach..reach)).collect();
    let output = counts.iter().flat_map(|&count| [0.0; UNITS].into_iter().chain([(count as f32 + 1.0).ln()]));
    Network { vectors: Packed(vectors), gates: Packed(gates), output: Packed(output.collect()) }
}

struct Sampler {
    /// Every word, the commonest first.
    words: Vec<WordId>,
    /// For the words after the exact ones: how likely each is to be drawn, and the means to draw them.
    chances: Vec<f64>,
    rare: Option<WeightedAliasIndex<f64>>,
}

impl Sampler {
    fn new(counts: &[u64]) -> Self {
        let mut words: Vec<WordId> = (0..counts.len() as WordId).collect();
        words.sort_by_key(|&word| Reverse(counts[usize::from(word)]));
        let weights = words
            .iter()
            .skip(EXACT_CANDIDATES)
            .map(|&word| (counts[usize::from(word)] as f64 + 1.0).powf(0.75));
        let total: f64 = weights.clone().sum();
        let chances: Vec<f64> = weights.map(|weight| weight / total).collect();
        Self { words, rare: WeightedAliasIndex::new(chances.clone()).ok(), chances }
    }

    fn draw(&self, random: &mut Generator) -> Candidates {
        let exact = self.words.iter().take(EXACT_CANDIDATES).map(|&word| (word, 0.0));
        let drawn = self.rare.as_ref().map(|rare| rare.sample_iter(random).take(SAMPLED_CANDIDATES));
        let sampled = drawn.into_iter().flatten().map(|rank: usize| {
            (
                self.words[EXACT_CANDIDATES + rank],
                -(SAMPLED_CANDIDATES as f64 * self.chances[rank]).ln() as f32,
            )
        });
        let (words, log_weights) = exact.chain(sampled).unzip();
        Candidates { words, log_weights }
    }
}

/// For each weight, the gradient so far in this step, and Adam's moments.
struct Optimiser {
    gradient: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
}

impl Optimiser {
    fn new(weights: usize) -> Self {
        Self { gradient: vec![0.0; weights], means: vec![0.0; weights], squares: vec![0.0; weights] }
    }

    fn add(&mut self, start: usize, gradient: &[f32]) {
        self.gradient[start..].iter_mut().zip(gradient).for_each(|(sum, part)| *sum += part);
    }

    /// Moves the `weights` that begin at `start`, and clears their gradient. The others' moments do not decay.
    fn update(&mut self, start: usize, weights: &mut [f32], step: Step) {
        let gradient = self.gradient[start..][..weights.len()].iter_mut().map(std::mem::take);
        step.descend(weights, gradient, &mut self.means[start..], &mut self.squares[start..]);
    }
}
