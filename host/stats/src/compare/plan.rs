//! How a comparison splits the responses.

use crate::Result;

/// How the responses are split.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Plan {
    /// The folds of the cross-validation; at least 2.
    pub folds: u8,
    /// How many times the items are halved at random. Zero skips the split halves.
    pub halvings: u8,
    /// The most examinees to use. By default 5,000, or more if the average item needs them for 1,000 answers.
    pub sample: Option<usize>,
    /// The seed of the sample, the folds and the halves.
    pub seed: u64,
}

impl Default for Plan {
    fn default() -> Self {
        Self { folds: 10, halvings: 10, sample: None, seed: 0 }
    }
}

// Random streams of the seed, far from those that simulations give their examinees.
pub(super) const SAMPLE_STREAM: u64 = 1 << 62;

pub(super) const FOLD_STREAM: u64 = SAMPLE_STREAM + 1;

pub(super) const FIRST_HALVING_STREAM: u64 = SAMPLE_STREAM + 2;

/// Three measures of one candidate on one fold or halving.
pub(super) type Trial = Result<[f64; 3]>;
