//! What a regression learns from: each trait's scores, standardised within each question.

use indexmap::IndexMap;
use thetabox::shared::{counted, quoted};
use thetabox::{Error, Result};

use super::Essay;
use crate::math::{levels, moments};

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
        let (name, scored) = (quoted(name), questions.values().map(Vec::len).sum::<usize>());
        let refuse = |fault: String| Err(Error::Refused(format!("{fault}, or leave it out with --traits")));
        if scored < FEWEST_ESSAYS {
            let essays = counted(scored, "essay");
            return refuse(format!("{name} has scores for {essays}, and needs {FEWEST_ESSAYS}; score more"));
        }
        if let [only] = levels(questions.values().flatten().map(|pair| pair.1))[..] {
            return refuse(format!("every score for {name} is {only}; add essays with other scores"));
        }
        let mut column = vec![None; essays.len()];
        questions.retain(|question, scores| {
            let (mean, spread) = moments(scores.iter().map(|pair| pair.1));
            let is_usable = scores.len() >= FEWEST_PER_QUESTION && spread > 1e-9;
            if is_usable {
                scores.iter().for_each(|&(at, score)| column[at] = Some(((score - mean) / spread) as f32));
            } else {
                let question = quoted(question);
                notes.push(format!(
                    "Question {question} is left out of {name}: its scores are too few, or all equal."
                ));
            }
            is_usable
        });
        if column.iter().flatten().count() < FEWEST_ESSAYS {
            return Err(Error::Refused(format!(
                "{name} needs {FEWEST_ESSAYS} scored essays, from questions with at least {FEWEST_PER_QUESTION} each \
                 that are not all equal; score more, or if all questions share one scale, delete the `question` column"
            )));
        }
        Ok(Self { column, questions })
    }
}

/// The positions and values of a column's scores.
pub(super) fn scored(column: &[Option<f32>]) -> impl Iterator<Item = (usize, f32)> + Clone {
    column.iter().enumerate().filter_map(|(at, score)| Some((at, (*score)?)))
}
