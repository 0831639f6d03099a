//! What the office decides, and what collecting gives.

use std::fmt;
use std::path::PathBuf;

use super::marker::Marker;
use super::{Counting, Sitting};
use crate::questions::ItemSheet;
use crate::roster::Roster;

/// What the office decides.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Who was expected.
    pub roster: Option<Roster>,
    /// Which of an examinee's sittings counts.
    pub counting: Counting,
    /// The names of faulty items. Every sitting is scored as if they had not been asked.
    pub dropped: Vec<String>,
    /// The questions again. Where a key differs from the bank's, answers are marked by this one.
    pub items: Option<ItemSheet>,
    /// Tables of marks for the written answers.
    pub marks: Vec<PathBuf>,
}

/// A result that could not be accepted.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Refusal {
    /// The file and line that the result came from.
    pub source: String,
    /// What is wrong with it.
    pub reason: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.source, self.reason)
    }
}

/// Every sitting that was found, verified and scored again.
pub struct Collection<'a> {
    /// Each sitting once, by examinee and then in the order sat.
    pub sittings: Vec<Sitting>,
    /// The results that are damaged, altered or from another bank.
    pub refused: Vec<Refusal>,
    /// The number of codes that repeated a sitting.
    pub repeats: usize,
    /// Those on the roster who have no sitting, and no refused row of answers from paper.
    pub absent: Vec<String>,
    /// What the office should know, in plain sentences.
    pub notes: Vec<String>,
    pub(super) banks: Vec<Marker<'a>>,
    pub(super) roster: Option<&'a Roster>,
    pub(crate) has_marks: bool,
}
