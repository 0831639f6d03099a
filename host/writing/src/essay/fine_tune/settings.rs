//! The settings of fine-tuning.

use std::path::PathBuf;

use crate::encoder::Encoder;
use crate::{Error, Result};

/// How to fine-tune.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// Passes over the essays.
    pub epochs: usize,
    /// How many of the encoder's layers learn, from the top. `None` trains them all, and the embeddings.
    pub top_layers: Option<usize>,
    /// Adam's highest learning rate.
    pub rate: f64,
    /// A folder in which to save progress, and from which to resume. Each run needs its own.
    pub checkpoints: Option<PathBuf>,
    /// The source of the head's first weights, the essays' order and dropout.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { epochs: 3, top_layers: None, rate: 5e-5, checkpoints: None, seed: 1 }
    }
}

impl Settings {
    pub(super) fn check(&self, encoder: &Encoder) -> Result<()> {
        let layers = encoder.network().layers.len();
        match self.top_layers {
            Some(top) if !(1..=layers).contains(&top) => {
                Err(Error::TopLayers { top, layers, encoder: encoder.name().into() })
            }
            _ if self.epochs == 0 => Err(Error::NoEpochs),
            _ if !(self.rate > 0.0 && self.rate < 1.0) => Err(Error::LearningRate(self.rate)),
            _ => Ok(()),
        }
    }
}
