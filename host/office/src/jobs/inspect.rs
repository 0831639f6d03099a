//! What one of thetabox's files holds.

use std::path::PathBuf;

use thetabox_core::FileKind;
use thetabox_files::Progress;
use thetabox_files::disk::read_file;

use super::inputs::open_bank;
use crate::error::ResultsError;
use crate::inspect::{Facts, describe_each};
use crate::seal::Keyholder;
use crate::{Error, Note, Result};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// Any file that thetabox wrote.
    pub file: PathBuf,
    /// The bank that a result or journal belongs to.
    pub bank: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The facts of each result in the file, or else of the whole file.
    pub each: Vec<Facts>,
}

/// Checks the file, and describes it.
pub fn run(request: &Request, keys: &mut dyn Keyholder, progress: Progress<'_>) -> Result<Report> {
    let contents = read_file(&request.file)?;
    if request.bank.is_some() && matches!(FileKind::of(&contents), Some(FileKind::Model | FileKind::Bank)) {
        return Err(ResultsError::BankNotNeeded.into());
    }
    let bytes = request.bank.as_deref().map(read_file).transpose()?;
    let open = |(bytes, path): (_, &PathBuf)| {
        let bank = open_bank(bytes, path)?;
        keys.key(&bank, path).map(|key| (bank, key))
    };
    let bank = bytes.as_deref().zip(request.bank.as_ref()).map(open).transpose()?;
    let each = describe_each(&contents, bank.as_ref().map(|(bank, key)| (bank, key)));
    let mut each = each.map_err(|cause| Error::in_file(&request.file, cause))?;
    let notes = each.iter_mut().filter_map(|facts| facts.0.get_mut("note"));
    for note in notes.filter(|note| **note == Note::Encrypted.to_string()) {
        *note = progress.word(&Note::Encrypted).into();
    }
    Ok(Report { each })
}
