//! Takes the steps of fine-tuning.

use std::sync::OnceLock;

use candle_core::{Device, Result, Tensor};
use fearless_simd::{Level, dispatch};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use thetabox_numeric::adam::Adam;
use thetabox_numeric::random::Generator;

use super::checkpoint::State;
use super::regressor::Regressor;
use super::settings::Settings;
use crate::encoder::network::Network;
use crate::encoder::ops::{change_floats, floats, lanes};
use crate::encoder::pass::Pass;
use crate::encoder::tokens::Sequence;

/// The paper's settings.
const BATCH: usize = 4;
pub(super) const DROPOUT: f32 = 0.1;
/// BERT's usual settings.
const ADAM: Adam = Adam { epsilon: 1e-6, ..Adam::USUAL };
/// A longer gradient is shortened to this.
const LONGEST_GRADIENT: f32 = 1.0;
/// The share of the steps over which the rate rises.
const WARM_UP: f64 = 0.1;
/// The most memory to spend on keeping the frozen layers' output from one epoch to the next.
const KEPT_BYTES: usize = 2 << 30;

pub(super) struct Example {
    pub sequence: Sequence,
    /// A standardised score for each trait that was scored.
    pub targets: Vec<Option<f32>>,
}

pub(super) struct Trainer<'a> {
    pub regressor: Regressor<'a>,
    /// The regressor's own, in its order.
    pub parameters: Vec<Tensor>,
    examples: &'a [Example],
    settings: &'a Settings,
    pub steps_taken: usize,
    /// Adam's means, and then its squares, for each weight of each parameter.
    moments: [Vec<Vec<f32>>; 2],
    /// The frozen layers' output, for as many of the first examples as fit.
    kept: Vec<OnceLock<Tensor>>,
}

impl<'a> Trainer<'a> {
    pub fn new(
        base: &'a Network,
        examples: &'a [Example],
        vocabulary: &[u32],
        settings: &'a Settings,
    ) -> Result<Self> {
        let (traits, mut random) = (examples[0].targets.len(), Generator::seed_from_u64(settings.seed));
        let mut regressor = Regressor::new(base, settings.top_layers, vocabulary, traits, &mut random)?;
        let parameters: Vec<Tensor> = regressor.parameters().map(|parameter| parameter.clone()).collect();
        let (reused, mut bytes) = (settings.top_layers.is_some() && settings.epochs > 1, 0);
        let fitting = examples.iter().take_while(|example| {
            bytes += example.sequence.len() * base.width() * size_of::<f32>();
            reused && bytes <= KEPT_BYTES
        });
        let kept = fitting.map(|_| OnceLock::new()).collect();
        let zeros = || parameters.iter().map(|parameter| vec![0.0; parameter.elem_count()]).collect();
        Ok(Self {
            regressor,
            steps_taken: 0,
            moments: [zeros(), zeros()],
            parameters,
            examples,
            settings,
            kept,
        })
    }

    pub fn steps_per_epoch(&self) -> usize {
        self.examples.len().div_ceil(BATCH)
    }

    pub fn total_steps(&self) -> usize {
        self.steps_per_epoch().saturating_mul(self.settings.epochs)
    }

    /// Learns from the next batch. Returns false, and changes nothing, if the gradient has overflowed.
    pub fn step(&mut self) -> Result<bool> {
        let batch = self.batch();
        let scored =
            batch.iter().flat_map(|&(index, _)| self.examples[index].targets.iter().flatten()).count();
        let parts = batch.par_iter().map(|&(index, seed)| self.gradients(index, seed, 1.0 / scored as f32));
        let parts: Vec<Vec<Tensor>> = parts.collect::<Result<_>>()?;
        let (gradients, others) = parts.split_first().expect("a batch has an example");
        let squares = gradients.par_iter().enumerate().map(|(parameter, gradient)| {
            add_in_order(gradient, others.iter().map(|other| &other[parameter]))
        });
        let length = squares.collect::<Result<Vec<f32>>>()?.iter().sum::<f32>().sqrt();
        if length.is_finite() {
            self.descend(gradients, (LONGEST_GRADIENT / length).min(1.0))?;
        }
        Ok(length.is_finite())
    }

    /// Moves the parameters against `scale` times their `gradients`.
    fn descend(&mut self, gradients: &[Tensor], scale: f32) -> Result<()> {
        let rate = self.settings.rate * rate_share(self.steps_taken, self.total_steps());
        self.steps_taken += 1;
        let (step, [means, squares]) = (ADAM.step(self.steps_taken, rate as f32), &mut self.moments);
        let each = (&self.parameters, gradients, means, squares).into_par_iter();
        each.try_for_each(|(parameter, gradient, means, squares)| {
            change_floats(parameter, |weights| {
                step.descend(weights, floats(gradient).iter().map(|slope| slope * scale), means, squares)
            })
        })
    }

    /// The next step's examples, each with the seed of its dropout. They follow from the step's number alone.
    fn batch(&self) -> Vec<(usize, u64)> {
        let (epoch, step) =
            (self.steps_taken / self.steps_per_epoch(), self.steps_taken % self.steps_per_epoch());
        let mut random = Generator::seed_from_u64(self.settings.seed);
        (0..=epoch).for_each(|_| random.jump());
        let mut order: Vec<_> = (0..self.examples.len()).map(|index| (index, random.next_u64())).collect();
        order.shuffle(&mut random);
        order.into_iter().skip(step * BATCH).take(BATCH).collect()
    }

    /// For each parameter, the gradient of `weight` times one example's sum of squared errors.
    pub fn gradients(&self, index: usize, seed: u64, weight: f32) -> Result<Vec<Tensor>> {
        let mut pass = Pass::training(DROPOUT, seed);
        let scores = self.scores(index, &mut pass)?;
        let slope = |(score, target): (&f32, &Option<f32>)| {
            target.map_or(0.0, |target| 2.0 * weight * (score - target))
        };
        let slopes = floats(&scores).iter().zip(&self.examples[index].targets).map(slope).collect();
        let gradients = pass.gradients(&scores, Tensor::from_vec(slopes, scores.shape(), &Device::Cpu)?)?;
        Ok(self.parameters.iter().map(|parameter| gradients[&parameter.id()].clone()).collect())
    }

    pub fn scores(&self, index: usize, pass: &mut Pass) -> Result<Tensor> {
        let place = self.kept.get(index);
        let states = match place.and_then(OnceLock::get) {
            Some(states) => states.clone(),
            None => self.regressor.lower_states(&self.examples[index].sequence, pass)?,
        };
        if let Some(place) = place {
            place.get_or_init(|| states.clone());
        }
        self.regressor.scores(states, pass)
    }

    /// Passes the present state to `save`.
    pub fn with_state<T>(&mut self, save: impl FnOnce(&State<&[Vec<f32>]>) -> T) -> T {
        let unfinished = self.steps_taken < self.total_steps();
        let moments = unfinished.then_some(self.moments.each_ref().map(Vec::as_slice));
        save(&State { steps: self.steps_taken, weights: &self.regressor.weights(), moments })
    }

    pub fn resume(&mut self, state: State<Vec<Vec<f32>>>) -> Result<()> {
        (self.steps_taken, self.moments) = (state.steps, state.moments.unwrap_or_default());
        self.regressor.set_weights(&state.weights, 0)
    }
}

/// The share of the highest rate for the step after `taken` steps: it rises, then falls in a line towards zero.
pub(super) fn rate_share(taken: usize, total: usize) -> f64 {
    let (step, total) = (taken as f64, total as f64);
    let rising = (WARM_UP * total).ceil();
    ((step + 1.0) / rising).min((total - step) / (total - rising + 1.0))
}

/// Adds `others` to `total`, and returns its squared length.
fn add_in_order<'a>(total: &Tensor, others: impl Iterator<Item = &'a Tensor>) -> Result<f32> {
    for other in others {
        change_floats(total, |sums| {
            sums.iter_mut().zip(&*floats(other)).for_each(|(sum, slope)| *sum += slope)
        })?;
    }
    let total = &*floats(total);
    Ok(dispatch!(Level::new(), simd => lanes::dot(simd, total, total)))
}
