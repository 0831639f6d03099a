//! What can go wrong with a file.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// A result whose error is a file's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant and fields are")]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// A file's name or contents are wrong or ambiguous, and no setting would help.
    #[error("{place}: {message}")]
    Invalid { place: Place, message: String },
    #[error("{}: the sheets {sheets} all hold tables", path.display())]
    SeveralSheets { path: PathBuf, sheets: String },
    #[error(
        "{}: this file holds {contents}, which would be lost; choose another name for the output, or delete the file first",
        path.display()
    )]
    WouldLose { path: PathBuf, contents: String },
    /// A table for a marker would replace one that a marker has worked on.
    #[error("{}: this file holds {contents}, which would be lost", path.display())]
    WouldLoseMarks { path: PathBuf, contents: String },
    #[error("{} is an input of this command; choose another name for the output", .0.display())]
    IsInput(PathBuf),
    #[error("{} is named for two outputs", .0.display())]
    NamedTwice(PathBuf),
    #[error("the page could not be laid out: {0:#}")]
    Template(minijinja::Error),
    #[error("a plot could not be drawn: {0}")]
    Plot(plotters::drawing::DrawingAreaErrorKind<io::Error>),
    #[error("the work was cancelled")]
    Cancelled,
}

impl Error {
    /// An [`Error::Io`].
    pub fn io(path: &Path, cause: io::Error) -> Self {
        Self::Io { path: path.to_owned(), cause }
    }

    /// An [`Error::Invalid`] about a whole file.
    pub fn file(path: &Path, message: impl ToString) -> Self {
        Place::file(path).error(message)
    }
}

/// A file, or one cell of a table.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    /// The file.
    pub path: PathBuf,
    /// The row as a spreadsheet numbers it, from 1, and the column's heading.
    pub cell: Option<(u64, String)>,
}

impl Place {
    /// A whole file.
    pub fn file(path: &Path) -> Self {
        Self { path: path.to_owned(), cell: None }
    }

    /// An [`Error::Invalid`] here.
    pub fn error(self, message: impl ToString) -> Error {
        Error::Invalid { place: self, message: message.to_string() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        self.cell.iter().try_for_each(|(row, column)| write!(formatter, ", row {row}, column {column}"))
    }
}
