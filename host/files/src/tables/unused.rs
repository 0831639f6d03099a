//! Keeps track of the columns that a reader uses, so that it passes over none in silence.

use std::cell::Cell;

use super::Table;
use crate::Progress;
use crate::text::{column_letters, quoted};

/// A table's columns, each unused until it is taken.
pub struct UnusedColumns<'t> {
    /// The table.
    pub table: &'t Table,
    is_taken: Vec<Cell<bool>>,
}

impl<'t> UnusedColumns<'t> {
    /// All the columns of `table`.
    pub fn of(table: &'t Table) -> Self {
        Self { table, is_taken: vec![Cell::new(false); table.header().len()] }
    }

    /// Takes the column with the first of `names` that the table has.
    pub fn take(&self, names: &[&str]) -> Option<usize> {
        let mut named = names.iter().filter_map(|name| self.table.column(name));
        named.find(|&column| !self.is_taken[column].get()).map(|column| self.take_at(column))
    }

    /// Takes a column by its position.
    pub fn take_at(&self, column: usize) -> usize {
        self.is_taken[column].set(true);
        column
    }

    /// The columns that nothing has taken, with their headings.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &'t str)> {
        let headings = self.table.header().iter().map(String::as_str).enumerate();
        headings.filter(|&(column, _)| !self.is_taken[column].get())
    }

    /// The unused columns that have a filled cell.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &'t str)> {
        self.iter().filter(|&(column, _)| self.table.rows().any(|row| !row.text(column).is_empty()))
    }

    /// Names those in a note.
    pub fn report(&self, progress: Progress<'_>) {
        let name = |(column, heading)| match heading {
            "" => format!("column {}", column_letters(column)),
            _ => quoted(heading),
        };
        let names: Vec<String> = self.filled().map(name).collect();
        if !names.is_empty() {
            progress.note(&format!(
                "{}: columns not used: {}",
                self.table.path().display(),
                names.join(", ")
            ));
        }
    }
}
