//! Why a screen cannot be shown, or an action done.

use std::path::Path;

pub type Result<T, E = Fault> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Fault {
    Job(Box<thetabox_office::Error>),
    /// The key of one of the app's own phrases, the `name` that goes into it, and the field to mend.
    Own {
        phrase: &'static str,
        name: String,
        field: &'static str,
    },
    /// What was to be changed is no longer as the screen showed it.
    ChangedElsewhere,
}

impl Fault {
    pub fn said(phrase: &'static str) -> Self {
        Self::about(phrase, "")
    }

    pub fn about(phrase: &'static str, name: impl ToString) -> Self {
        Self::Own { phrase, name: name.to_string(), field: "" }
    }

    pub fn in_field(field: &'static str, phrase: &'static str, name: impl ToString) -> Self {
        Self::Own { phrase, name: name.to_string(), field }
    }

    pub fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| thetabox_files::Error::io(path, cause).into()
    }
}

impl<E: Into<thetabox_office::Error>> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::Job(Box::new(error.into()))
    }
}
