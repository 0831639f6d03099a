//! Numbers that describe an essay.

pub(super) mod measures;
pub(super) mod paper;
pub(super) mod spelling;

use serde::{Deserialize, Serialize};

/// What feedback speaks of. Features that rise and fall together are weighed together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Aspect {
    Length,
    Paragraphs,
    Sentences,
    Linking,
    Vocabulary,
    Spelling,
    Punctuation,
    Grammar,
    Phrases,
    Patterns,
    WordForms,
    Encoder,
}

impl Aspect {
    /// In the order of the variants.
    pub const NAMES: [&str; 12] = [
        "length",
        "paragraphs",
        "sentences",
        "linking",
        "vocabulary",
        "spelling",
        "punctuation",
        "grammar",
        "phrases",
        "sentence patterns",
        "word forms",
        "overall impression",
    ];
}

/// How feedback speaks of a feature.
#[derive(Debug, Clone, Copy)]
pub(super) struct Feature {
    pub aspect: Aspect,
    /// What an essay with a high value has.
    pub high: &'static str,
    pub low: &'static str,
    /// Whether more of it is never to be praised, whatever a few essays suggest.
    pub is_fault: bool,
}

const fn feature(aspect: Aspect, high: &'static str, low: &'static str) -> Feature {
    Feature { aspect, high, low, is_fault: false }
}

const fn fault(aspect: Aspect, high: &'static str, low: &'static str) -> Feature {
    Feature { is_fault: true, ..feature(aspect, high, low) }
}

/// Turns each feature into standard deviations from its mean in training.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Standardiser(Vec<(f32, f32)>);

impl Standardiser {
    pub fn fit(rows: &[impl AsRef<[f32]>]) -> Self {
        let mut sums = vec![(0.0, 0.0); rows.first().map_or(0, |row| row.as_ref().len())];
        for row in rows {
            for ((sum, squares), &value) in sums.iter_mut().zip(row.as_ref()) {
                (*sum, *squares) = (*sum + f64::from(value), *squares + f64::from(value).powi(2));
            }
        }
        let count = rows.len() as f64;
        let column = |(sum, squares): (f64, f64)| {
            let (mean, variance) = (sum / count, squares / count - (sum / count).powi(2));
            // A feature that never varied in training is always 0.
            (
                mean as f32,
                if variance > 1e-10 * (1.0 + mean * mean) { variance.sqrt().recip() as f32 } else { 0.0 },
            )
        };
        Self(sums.into_iter().map(column).collect())
    }

    pub fn width(&self) -> usize {
        self.0.len()
    }

    pub fn apply(&self, row: &[f32]) -> impl Iterator<Item = f32> {
        row.iter().zip(&self.0).map(|(value, (mean, scale))| (value - mean) * scale)
    }
}

/// `part / whole`, or 0 where there is no whole.
pub(super) fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}
