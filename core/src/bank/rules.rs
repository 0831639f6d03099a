//! The rules of an exam, as `pack` stores them.

use serde::{Deserialize, Serialize};

use crate::{Error, Method};

/// When an exam stops, and how it is scored.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// No exam stops for precision before this many answers.
    pub min_items: u16,
    /// No exam is longer.
    pub max_items: u16,
    /// An exam stops once the posterior SD is at or under this; 0 gives a fixed length.
    pub target_se: f32,
    /// How the final score is computed. Selection and stopping always use the posterior.
    pub method: Method,
}

impl Rules {
    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::unless(
            self.max_items >= self.min_items.max(1),
            "its longest exam is shorter than its shortest",
        )?;
        Error::unless((0.0..=100.0).contains(&self.target_se), "its target standard error is out of range")
    }
}
