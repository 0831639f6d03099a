//! From essays to the 29 features of the paper's linear models.

use std::path::PathBuf;

use thetabox_files::outputs::{Output, check_outputs};
use thetabox_files::tables::{Cell, TableWriter};
use thetabox_files::{Notebook, Progress};

use super::EssayFile;
use crate::Result;
use crate::essay::{Tools, Traits, paper_features};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The essays.
    pub essays: EssayFile,
    /// Where the table goes.
    pub table: PathBuf,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Writes a row of features for each essay.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let essays = request.essays.read(&Traits::Named(Vec::new()), &notebook)?.essays;
    // The headings depend on the essays' language, so the output cannot be checked sooner.
    let (mut header, rows) = paper_features(&essays, &Tools::default())?;
    header.insert(0, "id");
    let earlier = check_outputs(&[(Some(&request.table), Output::Table(&header))], [&request.essays.path])?;
    earlier.check_examinees(essays.iter().map(|essay| &*essay.id))?;
    progress.check()?;
    let mut table = TableWriter::create(Some(&request.table), &header)?;
    for (essay, row) in essays.iter().zip(rows) {
        table.row([Cell::Text(&essay.id)].into_iter().chain(row.into_iter().map(Cell::Exact)))?;
    }
    table.finish()?;
    Ok(Report { notes: notebook.notes() })
}
