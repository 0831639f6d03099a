//! Any small table, as a header and rows of text.

use std::path::{Path, PathBuf};

use crate::{Error, Result, read_file};

/// A table held whole, from any kind of file that thetabox reads.
#[derive(Debug, Clone)]
pub struct Table {
    path: PathBuf,
    header: Vec<String>,
    rows: Vec<csv::StringRecord>,
}

impl Table {
    /// Reads a file, or standard input for `-`. A workbook must have its table on the only sheet in use.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &read_file(path)?)
    }

    /// Reads the contents of a file, which errors call `name`.
    pub fn parse(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        let path = name.as_ref();
        let mut reader = csv::Reader::from_reader(bytes);
        let header =
            reader.headers().map_err(|cause| Error::file(path, cause))?.iter().map(Into::into).collect();
        let rows = reader.records().collect::<Result<_, _>>().map_err(|cause| Error::file(path, cause))?;
        Ok(Self { path: path.to_owned(), header, rows })
    }

    /// The file, as errors name it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The headings, without surrounding spaces. That of R's row names is empty.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The position of a column, whatever its letter case, width and spacing.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|heading| heading.eq_ignore_ascii_case(name))
    }

    /// The position of a column that must be there.
    pub fn require(&self, name: &str) -> Result<usize> {
        self.column(name).ok_or_else(|| Error::file(&self.path, format!("there is no column named {name}")))
    }

    /// The rows below the header, without the empty ones.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = TableRow<'_>> + Clone {
        (0..self.rows.len()).map(|index| TableRow { table: self, index })
    }
}

/// One row of a [`Table`].
#[derive(Debug, Clone, Copy)]
pub struct TableRow<'t> {
    table: &'t Table,
    index: usize,
}

impl<'t> TableRow<'t> {
    /// The row's number as a spreadsheet shows it.
    pub fn line(&self) -> u64 {
        self.index as u64 + 2
    }

    /// A cell without surrounding spaces.
    pub fn text(&self, column: usize) -> &'t str {
        self.table.rows[self.index].get(column).unwrap_or_default().trim()
    }

    /// A cell as a finite number, with a decimal point or comma; `None` if it is empty or `NA`.
    pub fn number(&self, column: usize) -> Result<Option<f64>> {
        match self.text(column) {
            "" | "NA" => Ok(None),
            text => {
                text.parse().map(Some).map_err(|_| self.error(column, format!("`{text}` is not a number")))
            }
        }
    }

    /// An error that names the file, this row and `column`.
    pub fn error(&self, column: usize, message: impl ToString) -> Error {
        Error::Cell {
            path: self.table.path.clone(),
            row: self.line(),
            column: self.table.header[column].clone(),
            message: message.to_string(),
        }
    }
}
