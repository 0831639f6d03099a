//! From sound text to a typo model.

use std::path::PathBuf;

use thetabox_files::disk::write_file;
use thetabox_files::outputs::check_outputs;
use thetabox_files::{Notebook, Progress};

use crate::Result;
use crate::japanese::Dictionary;
use crate::model_file::TYPO_OUTPUT;
use crate::typos::{Corpus, Model, Options};

/// A model from fewer characters than this misses many typos.
const SMALL_CORPUS: u64 = 1_000_000;

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// Files of sound text.
    pub corpus: Vec<PathBuf>,
    /// The kind of model, and its settings.
    pub options: Options,
    /// A [threshold](Model::threshold) to store in place of the usual one.
    pub threshold: Option<f32>,
    /// Where the model goes.
    pub output: PathBuf,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The characters in the corpus's Japanese sentences.
    pub characters: u64,
    /// Whether those are so few that the model will miss many typos.
    pub is_corpus_small: bool,
    /// The size of the model's file.
    pub bytes: usize,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Trains a model, and writes it.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    check_outputs(&[(Some(&request.output), TYPO_OUTPUT)], &request.corpus)?;
    let corpus = Corpus::open(&request.corpus)?;
    let mut model = Model::train(&corpus, &Dictionary::installed()?, &request.options, progress)?;
    request.threshold.map(|threshold| model.set_threshold(threshold)).transpose()?;
    let (bytes, characters) = (model.to_bytes()?, corpus.characters());
    progress.check()?;
    write_file(&request.output, &bytes)?;
    Ok(Report {
        characters,
        is_corpus_small: characters < SMALL_CORPUS,
        bytes: bytes.len(),
        notes: notebook.notes(),
    })
}
