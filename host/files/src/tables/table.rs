//! Any small table, as a header and rows of text.

use std::path::Path;

use foldhash::HashSet;

use super::{Header, Sought, Source, Stream, Strings};
use crate::text::{self, clean, fold, heading_key, quoted};
use crate::{Error, Place, Result, limits};

/// A table held whole, from any kind of file that thetabox reads.
///
/// ```
/// use thetabox_files::tables::Table;
///
/// let table = Table::parse("items.csv", b"Exported 3 May\nItem;B\nq1;-0,5\n")?;
/// let difficulty = table.require("b")?;
/// assert_eq!(table.rows().next().unwrap().number(difficulty)?, Some(-0.5));
/// # Ok::<(), thetabox_files::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Table {
    header: Header,
    /// Row after row, each as wide as the header.
    cells: Strings,
    lines: Vec<u32>,
    /// The positions in `cells` of those that reading tidied, and what they were before.
    tidied: (Vec<usize>, Strings),
}

impl Table {
    /// Reads a file, or standard input for `-`. A workbook must have only one sheet with a table.
    pub fn read(path: &Path) -> Result<Self> {
        Self::open(path, Sought::default())
    }

    /// Reads the table that is `sought` in a file.
    pub fn open(path: &Path, sought: Sought<'_>) -> Result<Self> {
        Self::from_source(Source::open(path, sought)?, sought)
    }

    /// Reads no more of a file than its header takes.
    pub fn read_header(path: &Path) -> Result<Vec<String>> {
        let sought = Sought::default();
        Ok(Stream::start(Source::open(path, sought)?, sought)?.1.headings)
    }

    /// Reads the contents of a file, which errors call `name`.
    pub fn parse(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        let sought = Sought::default();
        Self::from_source(Source::new(name.as_ref(), bytes, sought)?, sought)
    }

    /// Reads the rest of a file that is open.
    pub fn from_source(source: Source<'_>, sought: Sought<'_>) -> Result<Self> {
        let (mut stream, header, _) = Stream::start(source, sought)?;
        let mut seen = HashSet::default();
        let named = |heading: &String| !heading.is_empty();
        if let Some(column) = header.headings.iter().position(|name| named(name) && !seen.insert(fold(name)))
        {
            return Err(header.cell_error(header.line, column, "an earlier column has the same heading"));
        }
        // A table may start some columns in. The last of the unnamed ones may hold R's row names.
        let margin = header.headings.iter().position(named).unwrap_or(0).saturating_sub(1);
        let (width, mut cells, mut lines) = (header.headings.len(), Strings::default(), Vec::new());
        let mut tidied = (Vec::new(), Strings::default());
        while let Some(block) = stream.next_block()? {
            block.each(|mut record| {
                let line = record.line;
                if { record }.all(|cell| clean(cell).is_empty()) {
                    return Ok(());
                }
                for column in 0..width {
                    let given = record.next().unwrap_or_default();
                    let cell = clean(given);
                    if cell.len() > limits::CELL_BYTES {
                        return Err(header.cell_error(
                            line,
                            column,
                            limits::passed(limits::CELL_BYTES, "bytes here"),
                        ));
                    }
                    if column != margin && header.headings[column].is_empty() {
                        header.expect_empty(line, column, cell)?;
                    }
                    if !cell.is_empty() && (cell.len() < given.len() || cell.contains('\r')) {
                        tidied.0.push(cells.len());
                        tidied.1.push(given);
                    }
                    if cell.contains('\r') {
                        cells.push(&cell.replace("\r\n", "\n").replace('\r', "\n"));
                    } else {
                        cells.push(cell);
                    }
                }
                record.zip(width..).try_for_each(|(cell, column)| header.expect_empty(line, column, cell))?;
                lines.push(line);
                let sizes = [
                    (cells.len(), limits::TABLE_CELLS, "cells"),
                    (cells.bytes().max(tidied.1.bytes()), limits::UNPACKED_BYTES, "bytes"),
                ];
                match sizes.into_iter().find(|(size, limit, _)| size > limit) {
                    Some((_, limit, what)) => Err(Error::file(&header.path, limits::passed(limit, what))),
                    None => Ok(()),
                }
            })?;
        }
        Ok(Self { header, cells, lines, tidied })
    }

    /// The file, as errors name it.
    pub fn path(&self) -> &Path {
        &self.header.path
    }

    /// The headings, without surrounding spaces. That of R's row names is empty.
    pub fn header(&self) -> &[String] {
        &self.header.headings
    }

    /// The position of a column, whatever its letter case, width and spacing.
    pub fn column(&self, name: &str) -> Option<usize> {
        let find =
            |key: fn(&str) -> String| self.header().iter().position(|heading| key(heading) == key(name));
        find(fold).or_else(|| find(heading_key))
    }

    /// The position of a column that must be there.
    pub fn require(&self, name: &str) -> Result<usize> {
        self.column(name).ok_or_else(|| self.header.no_column(name))
    }

    /// The rows below the header, without the empty ones.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = TableRow<'_>> + Clone {
        (0..self.lines.len()).map(|index| TableRow { table: self, index })
    }

    /// The cell of the header in `column`.
    pub fn heading_place(&self, column: usize) -> Place {
        self.header.place(self.header.line, column)
    }

    /// An error in that cell.
    pub fn heading_error(&self, column: usize, message: impl ToString) -> Error {
        self.heading_place(column).error(message)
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
        self.table.lines[self.index].into()
    }

    /// A cell without surrounding spaces; empty if the table has no such column.
    pub fn text(&self, column: usize) -> &'t str {
        let width = self.table.header().len();
        if column < width { self.table.cells.get(self.index * width + column) } else { "" }
    }

    /// A cell as the file has it, with the spaces around its text and its own line ends.
    pub fn untouched(&self, column: usize) -> &'t str {
        let (width, (positions, given)) = (self.table.header().len(), &self.table.tidied);
        match positions.binary_search(&(self.index * width + column)) {
            Ok(found) if column < width => given.get(found),
            _ => self.text(column),
        }
    }

    /// A cell as a finite number, with a decimal point or comma; `None` if it is empty or `NA`.
    pub fn number(&self, column: usize) -> Result<Option<f64>> {
        let cell = self.text(column);
        match text::number(cell) {
            None if !cell.is_empty() && !text::is_absent(&fold(cell)) => {
                Err(self.error(column, format!("{} is not a number", quoted(cell))))
            }
            number => Ok(number),
        }
    }

    /// An error that names the file, this row and `column`.
    pub fn error(&self, column: usize, message: impl ToString) -> Error {
        self.table.header.cell_error(self.table.lines[self.index], column, message)
    }
}
