//! A small table that is edited row by row, and written back whole.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use super::{Cell, Table, TableWriter};
use crate::Result;

/// Each heading with its cell. A heading that is not there has an empty cell.
pub type Row = IndexMap<String, String>;

/// A row's cell, which may be empty.
pub fn cell_of<'r>(row: &'r Row, heading: &str) -> &'r str {
    row.get(heading).map_or("", String::as_str)
}

/// The rows of a table.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rows {
    /// The columns that are written even if they are empty.
    pub headings: IndexSet<String>,
    /// The rows.
    pub rows: Vec<Row>,
}

impl Rows {
    /// A table with no rows.
    pub fn with_headings(headings: &[&str]) -> Self {
        Self { headings: headings.iter().map(|&heading| heading.into()).collect(), rows: Vec::new() }
    }

    /// The filled cells of `table`, under a heading for each of its columns.
    pub fn of(table: &Table, headings: &[String]) -> Self {
        let row = |row: super::TableRow<'_>| {
            let cells = headings.iter().enumerate().map(|(column, heading)| (heading, row.text(column)));
            cells
                .filter(|(_, cell)| !cell.is_empty())
                .map(|(heading, cell)| (heading.clone(), cell.into()))
                .collect()
        };
        Self { headings: headings.iter().cloned().collect(), rows: table.rows().map(row).collect() }
    }

    /// Its headings, and that of any other filled cell after the one that comes before it in its row.
    pub fn header(&self) -> Vec<&str> {
        let mut header: IndexSet<&str> = self.headings.iter().map(String::as_str).collect();
        for row in &self.rows {
            let mut place = header.len();
            for (heading, _) in row.iter().filter(|(_, cell)| !cell.is_empty()) {
                place = 1 + header
                    .get_index_of(&**heading)
                    .unwrap_or_else(|| header.insert_before(place, heading).0);
            }
        }
        header.into_iter().collect()
    }

    /// Writes it to a file, or to standard output.
    pub fn write(&self, file: Option<&Path>) -> Result<()> {
        let header = self.header();
        let mut table = TableWriter::create(file, &header)?;
        for row in &self.rows {
            table.row(header.iter().map(|heading| Cell::Text(cell_of(row, heading))))?;
        }
        table.finish()
    }

    /// The same as CSV in memory, for a reader to check.
    pub fn to_csv(&self) -> Vec<u8> {
        let (header, mut writer) = (self.header(), csv::Writer::from_writer(Vec::from("\u{feff}")));
        let cells =
            self.rows.iter().map(|row| Vec::from_iter(header.iter().map(|heading| cell_of(row, heading))));
        [header.clone()]
            .into_iter()
            .chain(cells)
            .for_each(|record| writer.write_record(record).expect("it is memory"));
        writer.into_inner().expect("it is memory")
    }
}
