//! An exam for tablets.

use std::path::PathBuf;

use thetabox_files::disk::{read_file, write_file};
use thetabox_files::outputs::check_outputs;
use thetabox_files::{Notebook, Progress};

use super::inputs::PAGE;
use crate::kiosk::Page;
use crate::languages::Translations;
use crate::roster::Roster;
use crate::seal::Keyholder;
use crate::{Error, Result};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The bank.
    pub bank: PathBuf,
    /// A table of examinees.
    pub roster: Option<PathBuf>,
    /// Whether examinees see their score and grade when they finish.
    pub show_score: bool,
    /// Whether to write a folder to serve, in place of one file.
    pub web_app: bool,
    /// An office's own translation files.
    pub translations: Vec<PathBuf>,
    /// Where that goes.
    pub output: PathBuf,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// Whether the bank is sealed. If it is not, anyone can read the keys in the page.
    pub is_sealed: bool,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Writes the page, or the web app. Only a roster needs the key, to be sealed with.
pub fn run(request: &Request, keys: &mut dyn Keyholder, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let Request { bank, output, .. } = request;
    let inputs = request.roster.iter().chain([bank]).chain(&request.translations);
    check_outputs(&[((!request.web_app).then_some(output), PAGE)], inputs)?;
    let bytes = read_file(bank)?;
    let mut page = Page::new(&bytes).map_err(|cause| Error::in_file(bank, cause))?;
    page.set_show_score(request.show_score);
    let translations = Translations::read(&request.translations, progress)?;
    translations.note_mismatches(&[page.bank().language()], "is only a choice on the page", progress);
    page.set_translations(translations);
    if let Some(roster) = &request.roster {
        page.set_roster(&Roster::read(roster, progress)?, &keys.key(page.bank(), bank)?);
    }
    progress.check()?;
    if request.web_app {
        page.write_web_app(output)?;
    } else {
        write_file(output, page.to_html()?.as_bytes())?;
    }
    Ok(Report { is_sealed: page.bank().is_sealed(), notes: notebook.notes() })
}
