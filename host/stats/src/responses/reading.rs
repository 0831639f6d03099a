//! The choices that a file of responses was read with, which the model remembers.

use serde::{Deserialize, Serialize};

/// What an empty cell means. `-`, `.` and `-1` say no more than one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blank {
    /// The question was shown and skipped. Those that are not on the examinee's form stay not given.
    Wrong,
    /// The question was never shown.
    NotGiven,
    /// Everyone was shown every question, so even empty blocks that look like another form were skipped.
    AllWrong,
}

/// The questions that some examinees were all given.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Form {
    /// Its name in a column of forms.
    pub name: Option<String>,
    /// The names of its items.
    pub items: Vec<String>,
}

/// The choices that a file was read with.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// What empty cells mean, if the user has said.
    pub blank: Option<Blank>,
    /// Further cell values that mean not given.
    pub missing: Vec<String>,
    /// Cell values that count as the lowest score.
    pub wrong: Vec<String>,
    /// The forms that the file had, so that a later one too small to show them is read alike.
    pub forms: Vec<Form>,
    /// The headings that a map turned into items. They are places on a form, even where an item has such a name.
    pub positions: Vec<String>,
    /// Whether `blank` was said of a file that is half empty or more, such as an adaptive exam's. That its cells were
    /// not given says nothing of a fuller file's.
    pub is_sparse: bool,
}

impl Reading {
    /// These choices, with the `remembered` ones wherever they say nothing.
    pub fn or(&self, remembered: &Self) -> Self {
        let values = |own: &[String], remembered: &[String], opposite: &[String]| match own {
            [] => remembered.iter().filter(|value| !opposite.contains(value)).cloned().collect(),
            own => own.to_vec(),
        };
        Self {
            blank: self.blank.or(remembered.blank),
            missing: values(&self.missing, &remembered.missing, &self.wrong),
            wrong: values(&self.wrong, &remembered.wrong, &self.missing),
            forms: if self.forms.is_empty() { &remembered.forms } else { &self.forms }.clone(),
            positions: values(&self.positions, &remembered.positions, &[]),
            is_sparse: if self.blank.is_some() { self.is_sparse } else { remembered.is_sparse },
        }
    }
}
