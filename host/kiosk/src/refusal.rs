//! Why a request was not carried out.

use serde::Serialize;
use thetabox_core::Error;

#[derive(Serialize)]
pub struct Refusal {
    /// Names the causes that the page words in its own language.
    cause: Option<&'static str>,
    message: String,
}

impl Refusal {
    pub fn because(cause: &'static str) -> Self {
        Self { cause: Some(cause), message: cause.into() }
    }

    pub fn saying(message: impl ToString) -> Self {
        Self { cause: None, message: message.to_string() }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let cause = match error {
            Error::WrongSecret => Some("wrongSecret"),
            Error::NotANumber => Some("notANumber"),
            Error::BadText => Some("badText"),
            Error::TooManyTicked { .. } => Some("tooManyTicked"),
            Error::JournalFull => Some("journalFull"),
            Error::NotExported(_) => Some("notExported"),
            Error::TooManyActions => Some("tooManyActions"),
            Error::NoQuestionPending => Some("alreadyOver"),
            _ => None,
        };
        Self { cause, message: error.to_string() }
    }
}
