//! How to train a typo model.

use std::fmt;

use serde::Serialize;

/// The ways to find typos.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Finds the small edit that makes a sentence far more likely, and suggests it
    #[default]
    Edits,
    /// The paper's: flags a morpheme that is rare after the two before it
    Trigram,
    /// The paper's: the same, with probabilities from an LSTM over skip-gram vectors
    Lstm,
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// How to train.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Options {
    /// The kind of model.
    pub method: Method,
    /// The source of every random choice.
    pub seed: u64,
    /// For the LSTM: passes over the text, for the vectors and again for the network.
    pub epochs: u32,
    /// For the LSTM, which holds its text in memory: a corpus with more morphemes than this is sampled.
    pub morphemes: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { method: Method::default(), seed: 1, epochs: 2, morphemes: 20_000_000 }
    }
}
