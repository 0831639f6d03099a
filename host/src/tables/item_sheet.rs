//! The table of questions.

/// The questions of an exam, as their authors wrote them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ItemSheet {
    /// One entry for each row, in order.
    pub items: Vec<SheetItem>,
}

/// One row of an [`ItemSheet`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SheetItem {
    /// The item's name in response files.
    pub name: String,
    /// The question; empty in a sheet of keys alone.
    pub question: String,
    /// The options, in order.
    pub options: Vec<String>,
    /// The position of the right option, from 0.
    pub key: Option<u8>,
    /// The topic that the blueprint counts it under.
    pub topic: Option<String>,
    /// Items that must not appear in the same exam.
    pub enemies: Vec<String>,
    /// Whether it is asked only to collect answers, and never scored.
    pub pretest: bool,
}
