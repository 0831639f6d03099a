//! Why a job could not be done. A variant holds the values at fault, and its message names the cause. Where the remedy
//! is a setting, each front end adds that in its own terms.

#![allow(missing_docs, reason = "each message says what its variant and fields are")]

mod bank;
mod cuts;
mod family;
mod paper;
mod parameters;
mod responses;
mod results;
mod summary;

use std::path::Path;

pub use bank::BankError;
pub use cuts::CutsError;
pub use family::FamilyError;
pub use paper::PaperError;
pub use parameters::ParametersError;
pub use responses::ResponsesError;
pub use results::ResultsError;
pub use summary::SummaryError;
use thetabox_files::Place;

/// A result whose error is the office's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// One of the others, in a file or a cell.
    #[error("{place}: {cause}")]
    At { place: Place, cause: Box<Error> },
    /// A file could not be read or written, or the work was cancelled.
    #[error(transparent)]
    File(#[from] thetabox_files::Error),
    #[error(transparent)]
    Core(#[from] thetabox_core::Error),
    #[error(transparent)]
    Stats(thetabox_stats::Error),
    #[error(transparent)]
    Responses(#[from] ResponsesError),
    #[error(transparent)]
    Parameters(#[from] ParametersError),
    #[error(transparent)]
    Bank(#[from] BankError),
    #[error(transparent)]
    Family(#[from] FamilyError),
    #[error(transparent)]
    Results(#[from] ResultsError),
    #[error(transparent)]
    Paper(#[from] PaperError),
    #[error(transparent)]
    Summary(#[from] SummaryError),
    #[error(transparent)]
    Cuts(#[from] CutsError),
    /// The front end could not supply something that the job asked it for, such as a passphrase.
    #[error(transparent)]
    FrontEnd(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// An [`Error::At`].
    pub fn at(place: Place, cause: impl Into<Self>) -> Self {
        Self::At { place, cause: Box::new(cause.into()) }
    }

    /// An [`Error::At`] about a whole file.
    pub fn in_file(path: &Path, cause: impl Into<Self>) -> Self {
        Self::at(Place::file(path), cause)
    }

    /// Whether the [observer](thetabox_files::Observer) stopped the work.
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::File(thetabox_files::Error::Cancelled))
    }

    pub fn file(path: &Path, message: impl ToString) -> Self {
        thetabox_files::Error::file(path, message).into()
    }

    pub fn io(path: &Path, cause: std::io::Error) -> Self {
        thetabox_files::Error::io(path, cause).into()
    }
}

impl From<thetabox_stats::Error> for Error {
    fn from(error: thetabox_stats::Error) -> Self {
        match error {
            thetabox_stats::Error::File(cause) => cause.into(),
            thetabox_stats::Error::Core(cause) => cause.into(),
            other => Self::Stats(other),
        }
    }
}
