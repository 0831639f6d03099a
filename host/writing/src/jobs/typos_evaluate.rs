//! From sentences whose typos are known to how many a model finds.

use std::path::PathBuf;

use thetabox_files::outputs::{Output, check_outputs};
use thetabox_files::{Notebook, Progress};

use super::TypoModelFile;
use crate::typos::{Corpus, Evaluation, Example, Method, evaluate, inject};
use crate::{Error, Result};

/// Where the sentences come from.
#[derive(Debug, Clone)]
pub enum Examples {
    /// A table that [`Example::read`] reads.
    Table(PathBuf),
    /// Sound text, which [`inject`] puts typos into.
    Injected {
        /// Files that the model was not trained on.
        corpus: Vec<PathBuf>,
        /// The most sentences to draw.
        sentences: usize,
        /// The same seed gives the same typos.
        seed: u64,
    },
}

/// What to do.
#[derive(Debug, Clone)]
pub struct Request {
    /// The model.
    pub model: TypoModelFile,
    /// The sentences.
    pub examples: Examples,
    /// Where a table of those sentences goes.
    pub examples_table: Option<PathBuf>,
    /// Where the table of figures goes.
    pub table: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The kind of model.
    pub method: Method,
    /// How it did.
    pub evaluation: Evaluation,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Measures a model, and writes the figures.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let (table, examples_table) = (request.table.as_deref(), request.examples_table.as_deref());
    let outputs =
        [(table, Output::Table(&Evaluation::COLUMNS)), (examples_table, Output::Table(&Example::COLUMNS))];
    let sources = match &request.examples {
        Examples::Table(file) => std::slice::from_ref(file),
        Examples::Injected { corpus, .. } => corpus,
    };
    check_outputs(&outputs, sources.iter().chain([&request.model.path]))?;
    let (model, dictionary) = request.model.load()?;
    let examples = match request.examples {
        Examples::Table(ref file) => Example::read(file, progress)?,
        Examples::Injected { sentences, seed, .. } => {
            inject(&Corpus::open(sources)?, &dictionary, sentences, seed, progress)?
        }
    };
    if examples.is_empty() {
        return Err(Error::NoRoomForTypos);
    }
    let evaluation = evaluate(&model, &dictionary, &examples, progress)?;
    progress.check()?;
    examples_table.map(|file| Example::write(&examples, file)).transpose()?;
    table.map(|file| evaluation.write(file)).transpose()?;
    Ok(Report { method: model.method(), evaluation, notes: notebook.notes() })
}
