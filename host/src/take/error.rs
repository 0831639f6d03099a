//! Why an exam in a terminal stopped.

use std::path::PathBuf;

use thetabox_core::MAX_TYPED;

pub(super) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a sitting could not start, go on or be changed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant and fields are")]
pub enum Error {
    #[error(transparent)]
    File(#[from] thetabox_files::Error),
    #[error(transparent)]
    Core(#[from] thetabox_core::Error),
    #[error(transparent)]
    Office(#[from] thetabox_office::Error),
    #[error("an examinee's id needs 1 to {MAX_TYPED} bytes of printable text")]
    BadId,
    #[error("a terminal cannot show the pictures or play the recordings of {0}; use a tablet")]
    NoTextForm(String),
    #[error("only {left} items are new to this examinee, and the exam needs {needed}")]
    TooFewNew { left: usize, needed: u16 },
    #[error("the exam is paused; the same command resumes it")]
    Paused,
    #[error("line {line} of the input {fault}; the same command resumes the exam there")]
    BadLine { line: usize, fault: String },
    #[error("{} has no sitting of {examinee}", journals.display())]
    NoSitting { journals: PathBuf, examinee: String },
    #[error("{examinee} has no sitting {which}, only these:{sittings}")]
    NoSuchSitting { examinee: String, which: String, sittings: String },
    #[error("that sitting is not over; resume it, or end it with --end")]
    NotOver,
    /// `to_void` is the id that the journal goes by, if that is known.
    #[error(
        "{id} already has a sitting, in {}, and only one of the two would count; if that one should not, void it first \
         with --id {} --void",
        journal.display(), to_void.as_deref().unwrap_or("ID")
    )]
    IdTaken { id: String, journal: PathBuf, to_void: Option<String> },
}

impl Error {
    pub(super) fn file(path: &std::path::Path, message: impl ToString) -> Self {
        thetabox_files::Error::file(path, message).into()
    }

    pub(super) fn io(path: &std::path::Path, cause: std::io::Error) -> Self {
        thetabox_files::Error::io(path, cause).into()
    }
}
