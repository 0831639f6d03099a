//! A translation file for an office to edit.

use std::path::PathBuf;

use thetabox_files::Progress;
use thetabox_files::disk::{has_ending, write_file};
use thetabox_files::outputs::{Output, check_outputs};

use crate::languages::starter;
use crate::{Error, Result};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// A language tag, such as `de` or `pt-BR`.
    pub language: String,
    /// Where the file goes. One that is there already may hold a translator's work, and is never replaced.
    pub output: PathBuf,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// Whether the phrases are in that language already. If not, they are in English.
    pub is_translated: bool,
}

/// Writes the file.
pub fn run(Request { language, output }: &Request, progress: Progress<'_>) -> Result<Report> {
    check_outputs(&[(Some(output), Output::New)], None::<PathBuf>)?;
    if !has_ending(output, &["toml", "txt"]) {
        return Err(Error::file(output, "a translation is a text file; end its name in .toml"));
    }
    let starter = starter(language).map_err(|fault| Error::file(output, fault))?;
    progress.check()?;
    write_file(output, starter.text.as_bytes())?;
    Ok(Report { is_translated: starter.is_translated })
}
