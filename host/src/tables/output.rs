//! Writes a table to standard output or, atomically, to a file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::files::{draft_for, publish};
use crate::{Error, Result};

/// One cell of a table being written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell<'a> {
    /// Text, which stays text.
    Text(&'a str),
    /// A count or a score.
    Integer(i64),
    /// A measurement, written to four decimals. One that is not finite is left empty.
    Number(f64),
    /// A parameter, written with every digit needed to read the same value back.
    Exact(f32),
    /// Nothing.
    Empty,
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl From<usize> for Cell<'_> {
    fn from(count: usize) -> Self {
        Self::Integer(count as i64)
    }
}

impl From<f64> for Cell<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<f32> for Cell<'_> {
    fn from(number: f32) -> Self {
        Self::Number(number.into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// A table on its way out. A file appears only at [`finish`](Self::finish).
pub struct TableWriter {
    writer: csv::Writer<Box<dyn Write>>,
    draft: Option<NamedTempFile>,
    path: PathBuf,
}

impl TableWriter {
    /// Starts a table in `file`, or on standard output.
    pub fn create(file: Option<&Path>, header: &[impl AsRef<str>]) -> Result<Self> {
        let path = file.unwrap_or(Path::new("standard output")).to_owned();
        let draft = file.map(draft_for).transpose()?;
        let sink: Box<dyn Write> = match &draft {
            Some(draft) => Box::new(draft.as_file().try_clone().map_err(|cause| Error::io(&path, cause))?),
            None => Box::new(io::stdout().lock()),
        };
        let mut table = Self { writer: csv::Writer::from_writer(sink), draft, path };
        table.row(header.iter().map(|heading| Cell::Text(heading.as_ref())))?;
        Ok(table)
    }

    /// Adds a row.
    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item = Cell<'a>>) -> Result<()> {
        let fields = cells.into_iter().map(|cell| match cell {
            Cell::Text(text) => text.to_owned(),
            Cell::Integer(integer) => integer.to_string(),
            Cell::Number(number) if number.is_finite() => format!("{number:.4}"),
            Cell::Exact(number) => number.to_string(),
            Cell::Number(_) | Cell::Empty => String::new(),
        });
        self.writer.write_record(fields).map_err(|failure| match failure.into_kind() {
            csv::ErrorKind::Io(cause) => Error::io(&self.path, cause),
            _ => Error::file(&self.path, "a row does not match the header"),
        })
    }

    /// Ends the table, and puts its file in place.
    pub fn finish(mut self) -> Result<()> {
        self.writer.flush().map_err(|cause| Error::io(&self.path, cause))?;
        self.draft.map_or(Ok(()), |draft| publish(draft, &self.path))
    }
}
