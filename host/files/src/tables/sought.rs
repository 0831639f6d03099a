//! What a reader wants of a file.

use crate::Progress;

/// What tells the table from the rest of a file.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sought<'a> {
    /// The sheet of a workbook, by name or by number from 1.
    pub sheet: Option<&'a str>,
    /// Headings, as [`heading_key`](crate::text::heading_key) has them, that tell the header from a title above it,
    /// and the table's sheet from the others.
    pub headings: &'a [&'a str],
    /// Whether people will read the cells, so that `50%` must not become `0.5`.
    pub is_wording: bool,
    /// Whether spaces may separate the cells. That is safe only in a table that must have several columns.
    pub may_be_spaced: bool,
    /// Values whose meaning the user has given. They are kept even if an SPSS file declares them missing.
    pub explained: &'a [String],
    /// Who is told of progress, and of a guess at the encoding.
    pub progress: Progress<'a>,
}

impl<'a> Sought<'a> {
    /// Any table, with notes to `progress`.
    pub fn noting(progress: Progress<'a>) -> Self {
        Self { progress, ..Self::default() }
    }
}
