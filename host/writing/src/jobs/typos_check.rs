//! From texts to their likely typos and notes on style.

use std::path::PathBuf;

use thetabox_files::disk::write_file;
use thetabox_files::outputs::{Output, PageKind, check_outputs};
use thetabox_files::{Notebook, Progress};

use super::TypoModelFile;
use crate::Result;
use crate::typos::{Document, Review, SoundWords};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The model.
    pub model: TypoModelFile,
    /// Files of text, or tables of texts.
    pub files: Vec<PathBuf>,
    /// The sheet of a workbook, by name or number.
    pub sheet: Option<String>,
    /// A file of words that are sound, one a line.
    pub words: Option<PathBuf>,
    /// What all the writers were asked, which counts as sound.
    pub prompt: Option<String>,
    /// Whether to make notes on style.
    pub with_style: bool,
    /// Whether the table has those notes as well as the typos.
    pub style_in_table: bool,
    /// Where the table goes.
    pub table: Option<PathBuf>,
    /// Where the page goes.
    pub page: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// Each text, with its findings.
    pub review: Review,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Checks each text, and writes the table and the page.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let (model, dictionary) = request.model.load()?;
    let mut documents = Vec::new();
    for file in &request.files {
        documents.extend(Document::read(file, request.sheet.as_deref(), progress)?);
    }
    if let Some(prompt) = &request.prompt {
        documents.iter_mut().for_each(|document| document.prompt = format!("{prompt}\n{}", document.prompt));
    }
    let (table, page) = (request.table.as_deref(), request.page.as_deref());
    let outputs =
        [(table, Output::Table(Review::columns(&documents))), (page, Output::Page(PageKind::Feedback))];
    check_outputs(&outputs, request.files.iter().chain(&request.words).chain([&request.model.path]))?
        .check_answers(documents.iter().map(|it| (&*it.id, it.question.as_deref().unwrap_or_default())))?;
    let sound = request
        .words
        .as_deref()
        .map(|file| SoundWords::read(file, progress))
        .transpose()?
        .unwrap_or_default();

    let review = Review::new(&model, &dictionary, documents, &sound, request.with_style, progress)?;
    progress.check()?;
    if let Some(page) = page {
        write_file(page, review.page()?.as_bytes())?;
    }
    if table.is_some() {
        review.write_table(table, request.style_in_table)?;
    }
    Ok(Report { review, notes: notebook.notes() })
}
