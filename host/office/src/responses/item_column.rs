//! A column of responses, and the ways in which it can hold them.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Holds {
    /// Scores, marks for right and wrong, or options' letters or positions.
    Codes,
    /// The text of the option chosen.
    OptionText,
    /// What the examinee typed. As a tool saved it, even `NA` is their answer.
    Typed { is_as_saved: bool },
    /// Marks, as the exam's own program gave them.
    Points,
    /// Such marks, out of this many or of what the cell says, as in `1.00 / 2`. They are read as out of 1.
    PointsOutOf(Option<f64>),
    /// An answer, which is right if it equals the one in this column.
    Answers { right: usize },
}

impl Holds {
    pub fn is_points(self) -> bool {
        matches!(self, Self::Points | Self::PointsOutOf(_))
    }
}

/// A wide table's column of responses, or what would be one if a long table were wide.
#[derive(Debug, Clone)]
pub struct ItemColumn {
    pub item: String,
    /// Its position in a wide table's header, or among a long table's items.
    pub origin: usize,
    pub holds: Holds,
}
