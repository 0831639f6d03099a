//! Compares cells as a person would.

use thetabox_files::text::{self, clean, fold};

/// A row may end before `column`.
pub fn cell_in<'r>(row: &[&'r str], column: usize) -> &'r str {
    clean(row.get(column).unwrap_or(&""))
}

/// Text as it is compared: whatever its spacing, letter case and width.
pub fn loosely(text: &str) -> String {
    fold(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn is_same_text(one: &str, other: &str) -> bool {
    one == other
        || loosely(one) == loosely(other)
        || text::number(one).is_some_and(|it| Some(it) == text::number(other))
}
