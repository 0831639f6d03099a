//! From marked answers to those that deserve a second look.

use std::path::PathBuf;

use thetabox_files::disk::write_file;
use thetabox_files::outputs::{Output, PageKind, check_outputs};
use thetabox_files::text::listed;
use thetabox_files::{Notebook, Progress};

use crate::audit::{Answers, Audit, Options, Summary, audit};
use crate::encoder::Encoder;
use crate::headings::read_table;
use crate::{Error, Result};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The table of marked answers.
    pub answers: PathBuf,
    /// The sheet of a workbook, by name or number.
    pub sheet: Option<String>,
    /// A table of the questions' wording and model answers.
    pub scheme: Option<PathBuf>,
    /// How to audit.
    pub options: Options<'static>,
    /// The hub name or folder of an encoder for the paper's methods.
    pub encoder: Option<String>,
    /// Where the ranked table goes.
    pub table: Option<PathBuf>,
    /// Where the page goes.
    pub page: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The audit in figures.
    pub summary: Summary,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Ranks the answers by how suspect their marks are, and writes the table and the page.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    if request.encoder.is_some() && !request.options.method.needs_encoder() {
        return Err(Error::AuditUsesNoEncoder { method: request.options.method.to_string() });
    }
    let (table, page) = (request.table.as_deref(), request.page.as_deref());
    let outputs = [(table, Output::Table(&Audit::COLUMNS)), (page, Output::Page(PageKind::Report))];
    let earlier = check_outputs(&outputs, request.scheme.iter().chain([&request.answers]))?;
    let mut answers = Answers::read(&request.answers, request.sheet.as_deref(), progress)?;
    if let Some(scheme) = &request.scheme {
        answers.describe(&read_table(scheme, None, &["question", "modelanswers"], progress)?)?;
    }
    earlier.check_answers(
        answers
            .questions
            .iter()
            .flat_map(|question| question.answers.iter().map(|answer| (&*answer.id, &*question.name))),
    )?;
    let repeats = answers.repeated_ids();
    if !repeats.is_empty() {
        notebook.remark(&format!(
            "These ids have a second answer to one question, and both count: {}.",
            listed(repeats)
        ));
    }

    let encoder = request.encoder.as_deref().map(|name| Encoder::load(name, progress)).transpose()?;
    let options = Options { encoder: encoder.as_ref().or(request.options.encoder), ..request.options };
    let audit = audit(&answers, &options, progress)?;
    progress.status(&audit.summary.to_string());
    progress.check()?;
    if let Some(page) = page {
        write_file(page, audit.page()?.as_bytes())?;
    }
    if table.is_some() {
        audit.write(table)?;
    }
    Ok(Report { summary: audit.summary, notes: notebook.notes() })
}
