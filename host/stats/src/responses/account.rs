//! What reading found and decided.

use indexmap::IndexSet;

use super::Form;

/// What a reader found in its files, besides the responses.
#[derive(Debug, Clone, Default)]
pub struct Account {
    /// Each file's name, and how it was laid out.
    pub files: Vec<(String, String)>,
    /// The columns that are no items.
    pub left_out: IndexSet<String>,
    /// What else it decided.
    pub notes: IndexSet<String>,
    /// Empty cells that count as wrong.
    pub skipped: usize,
    /// Empty cells that are not on their examinee's form.
    pub empty_by_design: usize,
    /// The forms that the files have.
    pub forms: Vec<Form>,
    /// The headings that a map turned into items.
    pub positions: IndexSet<String>,
    /// Known items that no file has.
    pub absent_items: usize,
}

impl Account {
    /// What the layout of a file says if its rows have no ids.
    pub const NUMBERED: &str = "no ids, so examinees are numbered";
}
