//! What a reader should know of how a table of essays was read.

use std::fmt;

use thetabox_files::text::{listed, quoted};

/// A note on a table of essays. It displays without naming any option, which a front end may add.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// These columns were not taken for traits.
    NotTraits(Vec<String>),
    /// In this trait, −1 stands for no score.
    MinusOne(String),
    /// These ids have two essays on one prompt.
    RepeatedIds(Vec<String>),
    /// No question has answers as long as essays.
    OnlyShortAnswers,
    /// These questions were left out, since they have short answers.
    ShortAnswers(Vec<String>),
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotTraits(names) => write!(out, "Not taken for traits: {}.", listed(names)),
            Self::MinusOne(name) => write!(out, "In {}, −1 is read as not scored.", quoted(name)),
            Self::RepeatedIds(ids) => write!(out, "These ids have a second essay on one prompt, and both are kept: {}.", listed(ids)),
            Self::OnlyShortAnswers => out.write_str(
                "These look like short answers. The scorer cannot tell a right one from a wrong one, so have a person \
                 mark them, and check the marks with `audit`.",
            ),
            Self::ShortAnswers(names) => write!(out, "Left out as short answers: {}.", listed(names)),
        }
    }
}
