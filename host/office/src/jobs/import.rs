//! From a table of parameters to a model.

use std::path::PathBuf;

use thetabox_files::outputs::check_outputs;
use thetabox_files::tables::{Sought, Table};
use thetabox_files::{Notebook, Progress};
use thetabox_stats::model::Model;

use super::inputs::{MODEL, questions};
use crate::Result;
use crate::exchange::{ImportOptions, import};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The table of parameters.
    pub table: PathBuf,
    /// The questions, for their keys.
    pub items: Option<PathBuf>,
    /// All else that the table does not say itself.
    pub options: ImportOptions<'static>,
    /// Where the model goes.
    pub output: PathBuf,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The model that was written.
    pub model: Model,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Converts the parameters, and writes the model.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    check_outputs(&[(Some(&request.output), MODEL)], request.items.iter().chain([&request.table]))?;
    let items = questions(&request.items, progress)?.or_else(|| request.options.items.clone());
    let options = ImportOptions { items, progress, ..request.options.clone() };
    let model = import(&Table::open(&request.table, Sought::noting(progress))?, &options)?;
    progress.check()?;
    model.save(&request.output)?;
    Ok(Report { model, notes: notebook.notes() })
}
