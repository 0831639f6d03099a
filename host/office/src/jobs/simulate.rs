//! An exam tried before the day.

use std::path::PathBuf;

use thetabox_core::Bank;
use thetabox_files::disk::{read_file, write_file};
use thetabox_files::outputs::check_outputs;
use thetabox_files::{Notebook, Progress};

use super::ResponseFiles;
use super::inputs::{PAGE, open_bank};
use crate::Result;
use crate::pack::read_responses;
use crate::seal::{Keyholder, unseal};
use crate::simulate::{Examinees, Summary, simulate};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The bank.
    pub bank: PathBuf,
    /// How many to draw from the model's population, if there are no `responses`.
    pub examinees: usize,
    /// Real answers to replay.
    pub responses: ResponseFiles,
    /// The same seed gives the same result.
    pub seed: u64,
    /// Where the report with plots goes.
    pub page: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// How the exam went.
    pub summary: Summary,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Gives the exam to simulated or real examinees. Only real answers need the key, to be marked with.
pub fn run(request: &Request, keys: &mut dyn Keyholder, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let files = &request.responses;
    check_outputs(&[(request.page.as_deref(), PAGE)], files.inputs().chain([&request.bank]))?;
    let bytes = read_file(&request.bank)?;
    let bank = open_bank(&bytes, &request.bank)?;
    let read = || {
        let plain = unseal(&bank, &keys.key(&bank, &request.bank)?)?;
        read_responses(&Bank::open(&plain)?, &files.paths, &files.reader(progress)?)
    };
    let responses = (!files.paths.is_empty()).then(read).transpose()?;
    let examinees = responses.as_ref().map_or(Examinees::Simulated(request.examinees), Examinees::Real);
    let summary = simulate(&bank, examinees, request.seed, progress)?;
    progress.check()?;
    if let Some(page) = &request.page {
        write_file(page, summary.page(&bank)?.as_bytes())?;
    }
    Ok(Report { summary, notes: notebook.notes() })
}
