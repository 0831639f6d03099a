//! Who sits an exam, and what a proctor does to it.

use std::path::Path;

use thetabox_core::ItemId;

/// Who sits the exam, and how.
#[derive(Debug, Clone)]
pub struct Sitting<'a> {
    /// The examinee's id.
    pub examinee: &'a str,
    /// The folder of journals, in which each examinee has a file.
    pub journals: &'a Path,
    /// Items that the examinee has seen before.
    pub excluded: Vec<ItemId>,
    /// The time granted on top of the exam's, in all. A resumed sitting gets what it lacks of that.
    pub extra_seconds: u32,
    /// Whether a person is typing, who can be asked again. From a script, a bad line is an error.
    pub interactive: bool,
    /// What the proctor does to one of the examinee's sittings, in place of starting one.
    pub action: Option<Action<'a>>,
    /// The sitting to act on, by its number from 1 or its id. By default it is the last.
    pub which: Option<&'a str>,
}

/// Something that a proctor does to a sitting.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action<'a> {
    /// Prints its result code again.
    Export,
    /// Ends it as unfinished.
    End,
    /// Rules that it does not count.
    Void,
    /// Puts it under this id, and resumes it if it was under way. The id must have no other sitting that counts.
    CorrectId(&'a str),
}
