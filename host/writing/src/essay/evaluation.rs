//! The results of cross-validation, as text, tables and a page.

use std::fmt;
use std::path::Path;

use serde::Serialize;
use thetabox_files::Result;
use thetabox_files::page::render;
use thetabox_files::tables::{Cell, TableWriter};
use thetabox_files::text::counted;
use thetabox_files::text::printable;

use super::score::score_cell;
use super::{Agreement, Method, Referral};

/// How well held-out essays were scored.
///
/// An essay that would be referred to a person counts with the score that the model withholds, so referring more
/// essays cannot raise the figures.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The kind of model.
    pub model: Method,
    /// The essays that were held out.
    pub essays: usize,
    /// The folds that were run.
    pub folds: usize,
    /// The mean of the traits' QWKs.
    pub mean_qwk: f64,
    /// The same without the referred essays.
    pub mean_qwk_unreferred: f64,
    /// The essays that would go to a person.
    pub referred: usize,
    /// How many for each reason.
    pub referrals: Vec<(Referral, usize)>,
    /// Each trait's results, for each question apart.
    pub traits: Vec<TraitResult>,
    /// What was left out.
    pub notes: Vec<String>,
    #[serde(skip)]
    pub(super) trait_names: Vec<String>,
    #[serde(skip)]
    pub(super) held_out: Vec<HeldOut>,
}

/// One trait's results.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TraitResult {
    /// The trait.
    pub name: String,
    /// The question; empty if the table names none.
    pub question: String,
    /// The agreement over all its held-out essays.
    #[serde(flatten)]
    pub agreement: Agreement,
    /// The QWK without the referred essays.
    pub qwk_unreferred: f64,
}

#[derive(Debug, Clone)]
pub(super) struct HeldOut {
    pub id: String,
    pub question: String,
    pub fold: usize,
    pub marker: Vec<Option<f64>>,
    pub model: Vec<Option<f64>>,
    pub referral: Option<Referral>,
}

impl Evaluation {
    /// The header of [`write_table`](Self::write_table).
    pub const COLUMNS: [&str; 7] =
        ["trait", "question", "essays", "qwk", "exact", "adjacent", "qwk_unreferred"];
    /// The header of [`write_scores`](Self::write_scores).
    pub const SCORE_COLUMNS: [&str; 7] = ["id", "question", "fold", "trait", "marker", "model", "referred"];

    /// Writes a row for each trait.
    pub fn write_table(&self, file: Option<&Path>) -> Result<()> {
        let mut table = TableWriter::create(file, &Self::COLUMNS)?;
        for TraitResult { name, question, agreement, qwk_unreferred } in &self.traits {
            let figures =
                [agreement.qwk, agreement.exact, agreement.adjacent, *qwk_unreferred].map(Cell::Number);
            table.row(
                [Cell::Text(name), Cell::Text(question), agreement.essays.into()].into_iter().chain(figures),
            )?;
        }
        table.finish()
    }

    /// Writes the marker's score beside the model's, for each held-out essay and trait.
    pub fn write_scores(&self, file: Option<&Path>) -> Result<()> {
        let mut table = TableWriter::create(file, &Self::SCORE_COLUMNS)?;
        for essay in &self.held_out {
            for (name, (&marker, &model)) in
                self.trait_names.iter().zip(essay.marker.iter().zip(&essay.model))
            {
                let place =
                    [Cell::Text(&essay.id), Cell::Text(&essay.question), essay.fold.into(), Cell::Text(name)];
                let referred = essay.referral.map(Referral::reason).into();
                table.row(place.into_iter().chain([score_cell(marker), score_cell(model), referred]))?;
            }
        }
        table.finish()
    }

    /// One HTML file that works offline.
    pub fn page(&self) -> Result<String> {
        let reasons: Vec<_> =
            self.referrals.iter().map(|(referral, count)| (referral.reason(), count)).collect();
        let page = serde_json::json!({ "results": self, "reasons": reasons });
        render(include_str!("../../assets/essay/evaluation.html"), &page)
    }
}

impl TraitResult {
    fn title(&self) -> String {
        let title = if self.question.is_empty() {
            self.name.clone()
        } else {
            format!("{} ({})", self.name, self.question)
        };
        printable(&title).into_owned()
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Names come last, because Japanese ones have no simple width.
        writeln!(out, "   QWK   exact  adjacent   essays  trait")?;
        for result in &self.traits {
            let Agreement { qwk, exact, adjacent, essays, .. } = result.agreement;
            let (exact, adjacent) = (100.0 * exact, 100.0 * adjacent);
            writeln!(out, "{qwk:6.3}  {exact:5.1}%  {adjacent:7.1}%  {essays:7}  {}", result.title())?;
        }
        writeln!(out, "{:6.3}{:29}mean", self.mean_qwk, "")?;
        if self.referred > 0 {
            let (referred, qwk) = (counted(self.referred, "essay"), self.mean_qwk_unreferred);
            writeln!(
                out,
                "\n{referred} would go to a person. They count above; without them the mean is {qwk:.3}."
            )?;
            self.referrals
                .iter()
                .try_for_each(|(referral, count)| writeln!(out, "{count:6}  {}", referral.reason()))?;
        }
        for result in &self.traits {
            let Agreement { labels, confusion, essays, .. } = &result.agreement;
            let width = 2 + labels
                .iter()
                .map(|label| label.chars().count())
                .fold(essays.to_string().len(), usize::max);
            let row = |cells: &mut dyn Iterator<Item = String>| {
                cells.map(|cell| format!("{cell:>width$}")).collect::<String>()
            };
            writeln!(out, "\n{}: the marker's scores down, the model's across", result.title())?;
            writeln!(out, "{:width$}{}", "", row(&mut labels.iter().cloned()))?;
            for (label, counts) in labels.iter().zip(confusion) {
                let mut cells =
                    counts.iter().map(|&count| if count == 0 { ".".into() } else { count.to_string() });
                writeln!(out, "{label:>width$}{}", row(&mut cells))?;
            }
        }
        Ok(())
    }
}
