//! The one error of every step.

use std::io;
use std::path::{Path, PathBuf};

/// A result whose error is thetabox's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a step could not be done. Each message names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system reported.
        cause: io::Error,
    },
    /// A file's contents are wrong or ambiguous.
    #[error("{}: {message}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        message: String,
    },
    /// One cell of a table is wrong or ambiguous.
    #[error("{}, row {row}, column {column}: {message}", path.display())]
    Cell {
        /// The file.
        path: PathBuf,
        /// The row as a spreadsheet numbers it, from 1.
        row: u64,
        /// The column's heading.
        column: String,
        /// What is wrong.
        message: String,
    },
    /// The data or the options cannot support what was asked.
    #[error("{0}")]
    Refused(String),
    /// The core refused a parameter or a bank.
    #[error(transparent)]
    Core(#[from] thetabox_core::Error),
}

impl Error {
    /// An [`Error::Io`].
    #[doc(hidden)]
    pub fn io(path: &Path, cause: io::Error) -> Self {
        Self::Io { path: path.to_owned(), cause }
    }

    /// An [`Error::File`].
    #[doc(hidden)]
    pub fn file(path: &Path, message: impl ToString) -> Self {
        Self::File { path: path.to_owned(), message: message.to_string() }
    }
}
