//! The Deep Response Model's examinee network, and the training settings that fold-in reuses.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::encoding::{Table, record};

/// The examinee network without its per-examinee weights: `θ = output · tanh(hidden · tanh(w + first_bias) +
/// hidden_bias) + output_bias`. The output layer includes the scale's orientation and standardisation.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Network<'a> {
    /// One bias for each first-layer unit.
    #[serde(borrow)]
    pub first_bias: Table<'a, f32>,
    /// For each first-layer unit in turn, its weight into each second-layer unit.
    #[serde(borrow)]
    pub hidden: Table<'a, f32>,
    /// One bias for each second-layer unit.
    #[serde(borrow)]
    pub hidden_bias: Table<'a, f32>,
    /// One output weight for each second-layer unit.
    #[serde(borrow)]
    pub output: Table<'a, f32>,
    /// The output's bias.
    pub output_bias: f32,
    /// How a new examinee's weights are learned.
    pub optimiser: Optimiser,
    /// The extra loss on an examinee's surprising answers.
    pub examinee_costs: CostWeights,
}

impl Network<'_> {
    /// The number of units in the wider layer.
    pub fn width(&self) -> usize {
        self.first_bias.len().max(self.hidden_bias.len())
    }

    /// Checks that the layers fit each other, and that no value could make fold-in overflow or run for ever.
    pub fn check(&self) -> Result<(), Error> {
        let (first, second) = (self.first_bias.len(), self.hidden_bias.len());
        let fits = first > 0 && second > 0 && self.output.len() == second;
        if !fits || first.checked_mul(second) != Some(self.hidden.len()) {
            return Err(Error::Parameter("the network's layers must fit each other"));
        }
        let layers = [self.first_bias, self.hidden, self.hidden_bias, self.output];
        if !layers.iter().flat_map(Table::iter).chain([self.output_bias]).all(|weight| weight.abs() <= 1e4) {
            return Err(Error::Parameter("the network's weights must be within ±10,000"));
        }
        self.optimiser.check()?;
        self.examinee_costs.check()
    }
}

/// Adam's settings. The default is the paper's Table 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Optimiser {
    /// Full-batch steps.
    pub epochs: u16,
    /// The learning rate, μ.
    pub rate: f32,
    /// The decay of the mean gradient, α₁.
    pub mean_decay: f32,
    /// The decay of the mean squared gradient, α₂.
    pub square_decay: f32,
    /// The guard against division by zero, ε.
    pub epsilon: f32,
}

impl Default for Optimiser {
    fn default() -> Self {
        Self { epochs: 300, rate: 0.01, mean_decay: 0.9, square_decay: 0.999, epsilon: 1e-8 }
    }
}

impl Optimiser {
    /// Checks that every setting is in its range.
    pub fn check(&self) -> Result<(), Error> {
        let positive = |value| (1e-20..=1.0).contains(&value);
        let decay = |value| (0.0..1.0).contains(&value);
        if self.epochs == 0 || !positive(self.rate) || !positive(self.epsilon) {
            Err(Error::Parameter(
                "Adam needs at least one epoch, and a rate and epsilon above 0 and at most 1",
            ))
        } else if !decay(self.mean_decay) || !decay(self.square_decay) {
            Err(Error::Parameter("Adam's decays must be at least 0 and below 1"))
        } else {
            Ok(())
        }
    }
}

/// The cost-sensitive loss for one side, examinees or items. The default is the paper's Table 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CostWeights {
    /// At or under this proportion right, a right answer is a surprise.
    pub low_rate: f32,
    /// At or over this proportion right, a wrong answer is a surprise.
    pub high_rate: f32,
    /// The extra weight of a surprising right answer.
    pub right_weight: f32,
    /// The extra weight of a surprising wrong answer.
    pub wrong_weight: f32,
}

impl Default for CostWeights {
    fn default() -> Self {
        Self { low_rate: 0.2, high_rate: 0.8, right_weight: 0.1, wrong_weight: 0.1 }
    }
}

impl CostWeights {
    /// The extra weights for an examinee or item with `right` right answers out of `answered`.
    pub fn surprise(&self, right: u32, answered: u32) -> Surprise {
        let rate = right as f32 / answered.max(1) as f32;
        Surprise {
            right: if rate <= self.low_rate { self.right_weight } else { 0.0 },
            wrong: if rate >= self.high_rate { self.wrong_weight } else { 0.0 },
        }
    }

    /// Checks that every setting is in its range.
    pub fn check(&self) -> Result<(), Error> {
        let rates = [self.low_rate, self.high_rate].iter().all(|rate| (0.0..=1.0).contains(rate));
        if rates && (Surprise { right: self.right_weight, wrong: self.wrong_weight }).is_sound() {
            Ok(())
        } else {
            Err(Error::Parameter("the loss needs rates from 0 to 1 and weights from 0 to 100"))
        }
    }
}

record! {
    /// The extra weight that the loss gives each kind of answer from one examinee or on one item.
    pub struct Surprise {
        /// On a right answer.
        pub right: f32,
        /// On a wrong answer.
        pub wrong: f32,
    }
}

impl Surprise {
    /// The extra weight of an answer with this score.
    pub fn of(&self, score: u8) -> f32 {
        if score == 0 { self.wrong } else { self.right }
    }

    pub(crate) fn is_sound(&self) -> bool {
        [self.right, self.wrong].iter().all(|weight| (0.0..=100.0).contains(weight))
    }
}
