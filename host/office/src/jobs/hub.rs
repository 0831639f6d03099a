//! A hub for a class, ready for a front end to put on the network.

use std::path::PathBuf;

use thetabox_files::disk::read_file;
use thetabox_files::{Notebook, Progress};

use crate::error::BankError;
use crate::hub::Hub;
use crate::kiosk::Page;
use crate::languages::Translations;
use crate::roster::Roster;
use crate::seal::Keyholder;
use crate::{Error, Result};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The bank, which must be sealed.
    pub bank: PathBuf,
    /// A table of examinees.
    pub roster: Option<PathBuf>,
    /// Whether examinees see their score and grade when they finish.
    pub show_score: bool,
    /// An office's own translation files.
    pub translations: Vec<PathBuf>,
    /// The folder that results go to. The hub's own files go in a hidden one within it.
    pub results: PathBuf,
}

/// What was done.
pub struct Report {
    /// The hub, as it was left if it has run in that folder before.
    pub hub: Hub,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Opens the hub.
pub fn run(request: &Request, keys: &mut dyn Keyholder, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let (progress, bytes) = (notebook.progress(), read_file(&request.bank)?);
    let mut page = Page::new(&bytes).map_err(|cause| Error::in_file(&request.bank, cause))?;
    if !page.bank().is_sealed() {
        return Err(Error::in_file(&request.bank, Error::from(BankError::UnsealedForHub)));
    }
    let roster = request.roster.as_ref().map(|path| Roster::read(path, progress)).transpose()?;
    page.set_show_score(request.show_score);
    page.set_translations(Translations::read(&request.translations, progress)?);
    let key = keys.key(page.bank(), &request.bank)?;
    roster.iter().for_each(|roster| page.set_roster(roster, &key));
    progress.check()?;
    Ok(Report { hub: Hub::open(&page, key, roster, &request.results)?, notes: notebook.notes() })
}
