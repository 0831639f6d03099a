//! Where jobs report to.

use std::path::PathBuf;

use thetabox::remedies::explain;
use thetabox::{Error, Progress};
use thetabox_terminal::Console;

pub static CONSOLE: Console = Console::new(explain);
pub const SHOWN: Progress<'_> = Progress::Observed(&CONSOLE);

/// A table with no file goes to standard output, unless JSON does.
pub fn or_printed(file: Option<PathBuf>, json: bool) -> Option<PathBuf> {
    file.or_else(|| (!json).then(|| "-".into()))
}

pub fn as_file_error(error: &Error) -> Option<&thetabox_files::Error> {
    if let Error::File(cause) = error { Some(cause) } else { None }
}
