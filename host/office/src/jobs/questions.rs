//! A question file as thetabox reads it.

use std::path::PathBuf;

use thetabox_files::outputs::{Output, check_outputs};
use thetabox_files::{Notebook, Progress};

use crate::Result;
use crate::questions::ItemSheet;

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The question file.
    pub items: PathBuf,
    /// Where the table goes. It is there to be edited, so it replaces no file.
    pub output: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The questions.
    pub sheet: ItemSheet,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Reads the questions, and writes them as a table.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    check_outputs(&[(request.output.as_deref(), Output::TableWith(|_| false))], [&request.items])?;
    let sheet = ItemSheet::open(&request.items, progress)?;
    progress.check()?;
    request.output.iter().try_for_each(|output| sheet.write(Some(output)))?;
    Ok(Report { sheet, notes: notebook.notes() })
}
