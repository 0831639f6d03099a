//! A column that describes examinees.

use super::rows::rows_by;

/// A column that describes examinees, such as `group`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attribute {
    /// The column's heading.
    pub name: String,
    /// Its distinct values, in order of first appearance. An empty cell is the value `""`.
    pub levels: Vec<String>,
    /// For each examinee, a position in `levels`.
    pub of_row: Vec<u32>,
}

impl Attribute {
    /// The name of the one whose groups each get a mean and an SD.
    pub const GROUP: &str = "group";
    /// The name of the one that declares each examinee's form, whatever its column is called.
    pub const FORM: &str = "test form";

    /// The rows that have each level.
    pub fn rows_by_level(&self) -> Vec<Vec<usize>> {
        rows_by(&self.of_row, self.levels.len())
    }
}
