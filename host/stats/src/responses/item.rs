//! An item, and how its cells become scores.

use serde::{Deserialize, Serialize};

use super::Mark;

/// An item as response files know it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// The column's heading, or the `item` cell of a long table.
    pub name: String,
    /// How its cells become scores.
    pub coding: Coding,
}

impl Item {
    /// An item whose cells are 0 and 1.
    pub fn right_wrong(name: impl Into<String>) -> Self {
        Self { name: name.into(), coding: Coding::Scores(vec![0, 1]) }
    }

    /// The highest score: 1 for a right/wrong item.
    pub fn highest_score(&self) -> u8 {
        self.coding.highest_score()
    }
}

/// How an item's cells become the scores 0, 1, …. The model keeps it, so later files are read the same way.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Coding {
    /// The cell values in rising order; each scores its position.
    Scores(Vec<i32>),
    /// Cells are chosen options, and the one at this position, from 0, is right.
    Key(u8),
    /// Cells are marks for a written answer, and each score starts at one of these, in rising order.
    Marks(Vec<Mark>),
}

impl Coding {
    /// The highest score.
    pub fn highest_score(&self) -> u8 {
        match self {
            Self::Scores(values) => values.len().saturating_sub(1) as u8,
            Self::Key(_) => 1,
            Self::Marks(marks) => marks.len().saturating_sub(1) as u8,
        }
    }
}
