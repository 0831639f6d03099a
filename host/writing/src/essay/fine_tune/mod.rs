//! The paper's fine-tuned BERT.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use thetabox::{Error, Progress, Result};

use crate::encoder::Encoder;

/// How to fine-tune.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// Passes over the essays.
    pub epochs: usize,
    /// How many of the encoder's layers learn, from the top. `None` trains them all, and the embeddings.
    pub top_layers: Option<usize>,
    /// Adam's highest learning rate.
    pub rate: f64,
    /// A folder in which to save progress, and from which to resume. Each fold needs its own.
    pub checkpoints: Option<PathBuf>,
    /// The source of the head's first weights, the essays' order and dropout.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { epochs: 3, top_layers: None, rate: 5e-5, checkpoints: None, seed: 1 }
    }
}

/// The weights that fine-tuning changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FineTuned {}

impl FineTuned {
    /// Trains on `(prompt, text)` pairs. `scores` has a row for each essay, with a place for each trait.
    pub fn train(
        _encoder: &Encoder,
        _essays: &[(&str, &str)],
        _scores: &[Vec<Option<f32>>],
        _settings: &Settings,
        _progress: Progress,
    ) -> Result<Self> {
        Err(Error::Refused("not written yet".into()))
    }

    /// For each essay, a continuous score on each trait. Refuses any encoder but the one it was trained from.
    pub fn predict(&self, _: &Encoder, _essays: &[(&str, &str)], _: Progress) -> Result<Vec<Vec<f32>>> {
        Err(Error::Refused("not written yet".into()))
    }
}
