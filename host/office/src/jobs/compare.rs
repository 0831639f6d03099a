//! Which model suits some responses.

use std::iter::once;
use std::path::{Path, PathBuf};

use thetabox_core::ModelKind;
use thetabox_files::outputs::{Output, check_outputs};
use thetabox_files::tables::{Cell, TableWriter};
use thetabox_files::{Notebook, Progress};
use thetabox_stats::compare::{Candidate, Comparison, Measure, Plan, compare};
use thetabox_stats::responses::Responses;
use thetabox_stats::train::Options;
use thetabox_stats::train::drm::Settings;

use super::ResponseFiles;
use crate::Result;

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The responses.
    pub responses: ResponseFiles,
    /// The models to compare. If it is empty, they are all those that suit the responses.
    pub models: Vec<ModelKind>,
    /// How each is trained, as far as it applies.
    pub training: Options,
    /// The DRM's settings, in place of those in `training`. They are refused if no DRM is compared.
    pub drm: Option<Settings>,
    /// See [`Candidate::raw_outputs`].
    pub raw_drm: bool,
    /// How the responses are split.
    pub plan: Plan,
    /// Where the table goes.
    pub output: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// Every figure, and the recommendation.
    pub comparison: Comparison,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Compares models on answers that they were not trained on.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let Request { responses: files, models, .. } = request;
    let training = &Options { drm: request.drm.unwrap_or(request.training.drm), ..request.training.clone() };
    check_outputs(
        &[(request.output.as_deref(), Output::TableWith(|header| header == columns()))],
        files.inputs(),
    )?;
    training.drm.check()?;
    let reader = files.training_reader(training, models.contains(&ModelKind::Gpcm), progress)?;
    let responses = Responses::read(&files.paths, &reader)?;
    progress.status(&responses.summary());

    let named = ModelKind::ALL.into_iter().filter(|kind| models.contains(kind));
    let mut candidates: Vec<_> = named.map(|kind| Candidate::new(kind, training)).collect();
    if candidates.is_empty() {
        candidates = Candidate::suiting(&responses, training);
    }
    match candidates.iter_mut().find(|candidate| candidate.training.kind == ModelKind::Drm) {
        Some(drm) => drm.raw_outputs = request.raw_drm,
        None if request.drm.is_none() && !request.raw_drm => {}
        None => return Err(thetabox_stats::Error::DrmNotCompared.into()),
    }
    let comparison = compare(&responses, &candidates, &request.plan, progress)?;
    progress.check()?;
    if let Some(output) = &request.output {
        write(&comparison, output)?;
    }
    Ok(Report { comparison, notes: notebook.notes() })
}

fn columns() -> Vec<String> {
    let tests = Measure::HEADINGS.map(|heading| format!("p_{heading}"));
    once("model").chain(Measure::HEADINGS).map(String::from).chain(tests).collect()
}

/// A row for each model: each measure's mean, then its p-value.
fn write(comparison: &Comparison, file: &Path) -> thetabox_files::Result<()> {
    let mut table = TableWriter::create(Some(file), &columns())?;
    for outcome in &comparison.models {
        let means = Measure::ALL.map(|measure| outcome.mean(measure));
        let tests = Measure::ALL.map(|measure| outcome.measures.get(&measure)?.p);
        table.row(once(Cell::Text(&outcome.model)).chain(means.into_iter().chain(tests).map(Cell::from)))?;
    }
    table.finish()
}
