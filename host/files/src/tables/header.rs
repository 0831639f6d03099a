//! A table's headings, and the places of its cells.

use std::path::PathBuf;

use crate::text::{clean, column_letters, listed, quoted};
use crate::{Error, Place, Result, limits};

/// A table's file and headings.
#[derive(Debug, Clone)]
pub struct Header {
    /// The file, as errors name it.
    pub path: PathBuf,
    /// The header's row.
    pub line: u32,
    /// The headings, without surrounding spaces.
    pub headings: Vec<String>,
}

impl Header {
    /// The cell at row `line` of `column`.
    pub fn place(&self, line: u32, column: usize) -> Place {
        let heading = self.headings.get(column).filter(|heading| !heading.is_empty());
        let column = heading.cloned().unwrap_or_else(|| column_letters(column));
        Place { path: self.path.clone(), cell: Some((line.into(), column)) }
    }

    /// An error in that cell.
    pub fn cell_error(&self, line: u32, column: usize, message: impl ToString) -> Error {
        self.place(line, column).error(message)
    }

    /// The error for a column that must be there, and is not.
    pub fn no_column(&self, name: &str) -> Error {
        let (line, headings) = (self.line, listed(&self.headings));
        Error::file(
            &self.path,
            format!("there is no column named {name}; the header, in row {line}, has {headings}"),
        )
    }

    /// Refuses a cell that has no heading above it, unless it is empty.
    #[inline]
    pub fn expect_empty(&self, line: u32, column: usize, cell: &str) -> Result<()> {
        match clean(cell) {
            "" => Ok(()),
            text => Err(self.cell_error(line, column, format!(
                "{} has no heading above it; name the column or clear it, and put quotes around any cell that \
                 holds the separator",
                quoted(text)
            ))),
        }
    }

    /// An id, or the name of an item or group.
    #[inline]
    pub fn name<'a>(&self, line: u32, column: usize, cell: &'a str) -> Result<&'a str> {
        let name = clean(cell);
        if name.len() > limits::NAME_BYTES {
            return Err(self.cell_error(
                line,
                column,
                limits::passed(limits::NAME_BYTES, "bytes in this name"),
            ));
        }
        Ok(name)
    }
}
