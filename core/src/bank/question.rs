//! What an examinee sees of an item, and how their choice is scored.

use serde::{Deserialize, Serialize};

use crate::Curve;

/// The most options that a question can have.
pub const MAX_OPTIONS: usize = 10;

/// An item's name and wording. A bank packed without wording has names alone, and serves only simulation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question<'a> {
    /// The item's name in response files.
    pub name: &'a str,
    /// The question.
    pub text: &'a str,
    /// The options, in order.
    #[serde(borrow)]
    pub options: heapless::Vec<&'a str, MAX_OPTIONS>,
    /// The score that each option earns.
    pub scores: heapless::Vec<u8, MAX_OPTIONS>,
    /// A bit for each option that shuffling leaves in its place, the first option's lowest.
    pub fixed: u16,
}

impl Question<'_> {
    pub(crate) fn suits(&self, curve: &Curve<'_>) -> bool {
        self.scores.len() == self.options.len()
            && self.scores.iter().all(|&score| score <= curve.highest_score())
    }
}
