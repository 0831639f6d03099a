//! A column that describes examinees.

use indexmap::IndexSet;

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

    /// The column that has these cells.
    pub fn of_values<'v>(name: &str, values: impl IntoIterator<Item = &'v str>) -> Self {
        let mut levels = IndexSet::<_, foldhash::fast::RandomState>::default();
        let of_row = values.into_iter().map(|value| levels.insert_full(value).0 as u32).collect();
        Self { name: name.into(), levels: levels.into_iter().map(Into::into).collect(), of_row }
    }

    /// An examinee's value.
    pub fn value(&self, row: usize) -> &str {
        &self.levels[self.of_row[row] as usize]
    }

    /// The rows that have each level.
    pub fn rows_by_level(&self) -> Vec<Vec<usize>> {
        rows_by(&self.of_row, self.levels.len())
    }
}
