//! What a regression learns from: each trait's scores, standardised within each question.

use indexmap::IndexMap;
use thetabox_files::text::quoted;

use super::Essay;
use crate::math::{levels, moments};
use crate::{Error, Result};

/// The scored essays that each trait needs.
pub(super) const FEWEST_ESSAYS: usize = 20;
/// Those that each question needs for a scale of its own.
pub(super) const FEWEST_PER_QUESTION: usize = 10;

/// A trait's standardised score for each essay that has one.
pub(super) type Column = Vec<Option<f32>>;

/// One trait's scores.
pub(super) struct Target {
    pub column: Column,
    /// For each question, its essays' positions and scores.
    pub questions: IndexMap<String, Vec<(usize, f64)>>,
}

impl Target {
    pub fn new(name: &str, position: usize, essays: &[&Essay], notes: &mut Vec<String>) -> Result<Self> {
        let mut questions = IndexMap::<String, Vec<_>>::new();
        for (at, essay) in essays.iter().enumerate() {
            if let Some(score) = essay.scores.get(position).copied().flatten() {
                questions.entry(essay.question.clone()).or_default().push((at, score));
            }
        }
        let scored = questions.values().map(Vec::len).sum();
        if scored < FEWEST_ESSAYS {
            return Err(Error::TooFewScores { name: name.into(), scored, needed: FEWEST_ESSAYS });
        }
        if let [score] = levels(questions.values().flatten().map(|pair| pair.1))[..] {
            return Err(Error::EqualScores { name: name.into(), score });
        }
        let mut column = vec![None; essays.len()];
        questions.retain(|question, scores| {
            let (mean, spread) = moments(scores.iter().map(|pair| pair.1));
            let is_usable = scores.len() >= FEWEST_PER_QUESTION && spread > 1e-9;
            if is_usable {
                scores.iter().for_each(|&(at, score)| column[at] = Some(((score - mean) / spread) as f32));
            } else {
                let (question, name) = (quoted(question), quoted(name));
                notes.push(format!(
                    "Question {question} is left out of {name}: its scores are too few, or all equal."
                ));
            }
            is_usable
        });
        if column.iter().flatten().count() < FEWEST_ESSAYS {
            let (needed, per_question) = (FEWEST_ESSAYS, FEWEST_PER_QUESTION);
            return Err(Error::TooFewPerQuestion { name: name.into(), needed, per_question });
        }
        Ok(Self { column, questions })
    }
}

/// The positions and values of a column's scores.
pub(super) fn scored(column: &[Option<f32>]) -> impl Iterator<Item = (usize, f32)> + Clone {
    column.iter().enumerate().filter_map(|(at, score)| Some((at, (*score)?)))
}
