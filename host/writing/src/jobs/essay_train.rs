//! From scored essays to a model.

use std::path::PathBuf;

use thetabox_files::outputs::check_outputs;
use thetabox_files::{Notebook, Progress};

use super::Training;
use crate::Result;
use crate::essay::Model;
use crate::model_file::ESSAY_OUTPUT;

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The essays, and how to learn from them.
    pub training: Training,
    /// Where the model goes.
    pub output: PathBuf,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The model, which has the QWK of each trait and its own [warnings](Model::warnings).
    pub model: Model,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Trains a model, and writes it.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let Training { essays, traits, tools, options } = &request.training;
    check_outputs(&[(Some(&request.output), ESSAY_OUTPUT)], request.training.inputs())?;
    let essays = essays.read(traits, &notebook)?;
    let (model, notes) =
        tools.lend(None, progress, |tools| Model::train(&essays, options, tools, progress))?;
    progress.check()?;
    model.save(&request.output)?;
    notes.iter().for_each(|note| notebook.remark(note));
    Ok(Report { model, notes: notebook.notes() })
}
