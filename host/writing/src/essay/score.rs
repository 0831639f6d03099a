//! Scores essays, and writes the scores and the feedback.

use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;
use thetabox_files::Progress;
use thetabox_files::page::render;
use thetabox_files::tables::{Cell, TableWriter};

use super::feedback::{Influence, Remark, remarks};
use super::model::Regression;
use super::reading::{Reading, add_tool_inputs};
use super::{Essay, Essays, Model, Referral, Tools};
use crate::{Error, Result};

/// Feedback is worked out for this many essays at a time, which bounds its memory.
const BATCH: usize = 1000;

/// How to score.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Scoring {
    /// Whether to say what moved each score.
    pub feedback: bool,
    /// Whether to score essays that are referred to a person too. Such scores mean little.
    pub score_referred: bool,
}

/// What a model makes of one essay.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Scored {
    /// A score for each of the model's traits, or none where it is withheld.
    pub scores: Vec<Option<f64>>,
    /// Why a person must score it.
    pub referral: Option<Referral>,
    /// For each trait, what moved its score. Empty unless asked for.
    pub feedback: Vec<Vec<Remark>>,
}

/// The scores of a table of essays.
#[derive(Debug, Clone)]
pub struct Scores<'s> {
    model: &'s Model,
    essays: &'s Essays,
    /// One for each essay, in order.
    pub rows: Vec<Scored>,
}

impl Model {
    /// Scores each essay, or refers it to a person. `tools` must be those of training.
    pub fn score<'s>(
        &'s self,
        essays: &'s Essays,
        scoring: Scoring,
        tools: &Tools<'_>,
        progress: Progress<'_>,
    ) -> Result<Scores<'s>> {
        self.check_tools(tools)?;
        if scoring.feedback && matches!(self.regression, Regression::FineTuned(_)) {
            return Err(Error::BertGivesNoFeedback);
        }
        let mut readings = Reading::all(&essays.essays);
        add_tool_inputs(&mut readings, self.method, self.language(), tools, progress)?;
        let rows = self.score_readings(&readings.iter().collect::<Vec<_>>(), scoring, tools, progress)?;
        progress.check()?;
        Ok(Scores { model: self, essays, rows })
    }

    pub(super) fn score_readings(
        &self,
        readings: &[&Reading<'_>],
        scoring: Scoring,
        tools: &Tools<'_>,
        progress: Progress<'_>,
    ) -> Result<Vec<Scored>> {
        let outputs = match &self.regression {
            Regression::Joint(joint) => joint.predict(readings, &self.vocabulary, self.traits.len()),
            Regression::Linear(linear) => readings.iter().map(|reading| linear.predict(reading)).collect(),
            Regression::FineTuned(tuned) => {
                let pairs: Vec<_> = readings.iter().map(|reading| reading.pair()).collect();
                tuned.predict(tools.encoder.expect("the tools were checked"), &pairs, progress)?
            }
        };
        let referrals = self.screen.check(readings, &self.vocabulary);
        let mut influences =
            readings.chunks(BATCH).filter(|_| scoring.feedback).flat_map(|batch| self.explain(batch));
        let rows = readings.iter().zip(outputs).zip(referrals).map(|((reading, outputs), referral)| {
            let scales: Vec<_> = self.traits.iter().map(|each| each.scale(&reading.essay.question)).collect();
            let is_known = scales.iter().any(Option::is_some);
            let referral = if is_known || referral == Some(Referral::Empty) {
                referral
            } else {
                Some(Referral::UnknownQuestion)
            };
            let is_scored = referral.is_none() || (scoring.score_referred && !reading.document.is_empty());
            let scales = scales.into_iter().map(|scale| scale.filter(|_| is_scored));
            let scores =
                scales.clone().zip(outputs).map(|(scale, output)| Some(scale?.score(output))).collect();
            let feedback = scales.zip(influences.next().unwrap_or_default());
            let feedback = feedback
                .map(|(scale, influences)| scale.map_or(Vec::new(), |scale| remarks(influences, scale)));
            Scored { scores, referral, feedback: feedback.collect() }
        });
        Ok(rows.collect())
    }

    fn explain(&self, readings: &[&Reading<'_>]) -> Vec<Vec<Vec<Influence>>> {
        match &self.regression {
            Regression::Joint(joint) => joint.explain(readings, &self.vocabulary, self.traits.len()),
            Regression::Linear(linear) => {
                readings.iter().map(|reading| linear.explain(reading, self.language())).collect()
            }
            Regression::FineTuned(_) => Vec::new(),
        }
    }

    /// The header of the table of scores.
    pub fn columns(&self, essays: &Essays) -> Vec<&str> {
        let traits = self.traits.iter().map(|each| each.name.as_str());
        ["id"]
            .into_iter()
            .chain(traits)
            .chain(essays.has_questions.then_some("question"))
            .chain(["referred"])
            .collect()
    }
}

/// A score with no more digits than it has.
pub(super) fn score_cell(score: Option<f64>) -> Cell<'static> {
    score.map_or(Cell::Empty, |score| Cell::Exact(score as f32))
}

/// How many essays were referred for each reason, the commonest first.
pub(super) fn tally(referrals: impl Iterator<Item = Option<Referral>>) -> Vec<(Referral, usize)> {
    let mut counts = IndexMap::<Referral, usize>::new();
    referrals.flatten().for_each(|referral| *counts.entry(referral).or_default() += 1);
    counts.sorted_by(|_, left, _, right| right.cmp(left)).collect()
}

impl Scores<'_> {
    /// The header of the table of feedback.
    pub const FEEDBACK_COLUMNS: [&'static str; 8] =
        ["id", "question", "trait", "score", "aspect", "points", "reason", "examples"];

    /// How many essays were referred for each reason, the commonest first.
    pub fn referrals(&self) -> Vec<(Referral, usize)> {
        tally(self.rows.iter().map(|row| row.referral))
    }

    fn each(&self) -> impl Iterator<Item = (&Essay, &Scored)> {
        self.essays.essays.iter().zip(&self.rows)
    }

    /// Writes a row for each essay, to a file or to standard output.
    pub fn write_table(&self, file: Option<&Path>) -> thetabox_files::Result<()> {
        let mut table = TableWriter::create(file, &self.model.columns(self.essays))?;
        for (essay, row) in self.each() {
            let scores = row.scores.iter().map(|&score| score_cell(score));
            let question = self.essays.has_questions.then_some(Cell::Text(&essay.question));
            let referred = row.referral.map(Referral::reason).into();
            table.row([Cell::Text(&essay.id)].into_iter().chain(scores).chain(question).chain([referred]))?;
        }
        table.finish()
    }

    /// Writes a row for each remark, and one for each referral.
    pub fn write_feedback(&self, file: Option<&Path>) -> thetabox_files::Result<()> {
        let mut table = TableWriter::create(file, &Self::FEEDBACK_COLUMNS)?;
        for (essay, row) in self.each() {
            let mut write = |cells: [Cell<'_>; 6]| {
                table.row([Cell::Text(&essay.id), Cell::Text(&essay.question)].into_iter().chain(cells))
            };
            if let Some(referral) = row.referral {
                write([
                    Cell::Empty,
                    Cell::Empty,
                    "referred".into(),
                    Cell::Empty,
                    referral.reason().into(),
                    Cell::Empty,
                ])?;
            }
            for ((each, &score), remarks) in self.model.traits.iter().zip(&row.scores).zip(&row.feedback) {
                for Remark { aspect, points, reason, examples } in remarks {
                    let (points, examples) =
                        (score_cell(Some((points * 100.0).round() / 100.0)), examples.join(" | "));
                    write([
                        Cell::Text(&each.name),
                        score_cell(score),
                        Cell::Text(aspect),
                        points,
                        Cell::Text(reason),
                        Cell::Text(&examples),
                    ])?;
                }
            }
        }
        table.finish()
    }

    /// One HTML file with each essay, its scores and its feedback.
    pub fn page(&self) -> thetabox_files::Result<String> {
        #[derive(Serialize)]
        struct Card<'c> {
            id: &'c str,
            question: &'c str,
            prompt: &'c str,
            text: &'c str,
            referred: Option<&'static str>,
            /// Each trait's name, score, highest score and remarks.
            traits: Vec<(&'c str, String, String, &'c [Remark])>,
        }
        #[derive(Serialize)]
        struct Page<'p> {
            cards: Vec<Card<'p>>,
            warnings: Vec<String>,
        }
        let cards = self.each().map(|(essay, row)| {
            let traits = self.model.traits.iter().enumerate().filter_map(|(at, each)| {
                let (score, highest) = ((*row.scores.get(at)?)?, each.range(&essay.question)?.1);
                let remarks = row.feedback.get(at).map_or(&[][..], Vec::as_slice);
                Some((each.name.as_str(), score.to_string(), highest.to_string(), remarks))
            });
            let Essay { id, question, prompt, text, .. } = essay;
            Card {
                id,
                question,
                prompt,
                text,
                referred: row.referral.map(Referral::reason),
                traits: traits.collect(),
            }
        });
        let page = Page { cards: cards.collect(), warnings: self.model.warnings().collect() };
        render(include_str!("../../assets/essay/feedback.html"), &page)
    }
}
