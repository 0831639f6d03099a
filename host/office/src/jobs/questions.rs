//! A question file as thetabox reads it.

use std::path::PathBuf;

use thetabox_files::outputs::check_outputs;
use thetabox_files::{Notebook, Progress};

use super::inputs::questions_to_ask;
use crate::Result;
use crate::questions::{Export, ItemSheet, LeftOut, SheetItem, Survey};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The question file.
    pub items: PathBuf,
    /// Whether to leave out the questions that cannot be asked, in place of stopping.
    pub skip_unsupported: bool,
    /// Where they go, in [the format that its name says](ItemSheet::write). Only a proof sheet replaces an earlier one.
    pub output: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The questions.
    pub sheet: ItemSheet,
    /// Those that cannot be asked.
    pub left_out: Vec<LeftOut>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Reads the questions, and writes them out.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let output = request.output.as_deref();
    check_outputs(&[(output, output.map_or(Export::Table, Export::named).output())], [&request.items])?;
    let Survey { sheet, left_out, .. } =
        questions_to_ask(&request.items, request.skip_unsupported, progress)?;
    progress.check()?;
    if output.is_some_and(|output| output == "-")
        && sheet.items.iter().flat_map(SheetItem::contents).any(|content| content.media().next().is_some())
    {
        progress
            .note(&"the pictures and recordings that this table names are saved only with a table in a file");
    }
    request.output.iter().try_for_each(|output| sheet.write(Some(output)))?;
    Ok(Report { sheet, left_out, notes: notebook.notes() })
}
