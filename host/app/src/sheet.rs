//! The tables that are edited row by row. Each edit starts from the file, so what Excel or another tab changed stays.

use std::path::Path;

use serde::{Deserialize, Serialize};
use thetabox_files::tables::{Row, Rows, Table, cell_of};
use thetabox_office::questions::Drafts;
use thetabox_office::roster;

use crate::exam::{Exam, ITEMS, MARKS, ROSTER, digest};
use crate::fault::{Fault, Result};
use crate::visit::Visit;
use crate::work::locked;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Sheet {
    Questions,
    Pupils,
    Marks,
}

impl Sheet {
    fn file(self) -> &'static str {
        match self {
            Self::Questions => ITEMS,
            Self::Pupils => ROSTER,
            Self::Marks => MARKS,
        }
    }

    pub fn read(self, exam: &Exam) -> Result<Rows> {
        Ok(match (self, exam.existing(self.file())?) {
            (Self::Questions, Some(path)) => Drafts::open(&path)?.table,
            (Self::Pupils, Some(path)) => with_ids(roster::usual_rows(&Table::read(&path)?)?),
            (Self::Marks, Some(path)) => Table::read(&path).map(|table| Rows::of(&table, table.header()))?,
            (Self::Questions, None) => Rows::default(),
            (Self::Pupils, None) => Rows::with_headings(&["id", "name"]),
            (Self::Marks, None) => Rows::with_headings(&["id", "question", "answer", "mark"]),
        })
    }

    /// Saves what `change` makes of the rows, unless it fails.
    pub fn edit<T>(
        self,
        visit: &Visit,
        exam: &Exam,
        change: impl FnOnce(&mut Rows) -> Result<T>,
    ) -> Result<T> {
        let _editing = locked(&visit.office.editing);
        let before = self.read(exam)?;
        let mut table = before.clone();
        let outcome = change(&mut table)?;
        if table != before {
            if let Self::Questions = self {
                Drafts::complete_headings(&mut table);
            }
            save(&table, &exam.file(self.file())?)?;
        }
        Ok(outcome)
    }
}

/// In a roster of names alone, those are the ids.
fn with_ids(mut roster: Rows) -> Rows {
    if !roster.headings.contains("id") {
        roster.headings.shift_insert(0, "id".into());
        for row in &mut roster.rows {
            row.insert("id".into(), cell_of(row, "name").into());
        }
    }
    roster
}

/// No command takes a table with no rows, so that is no file.
fn save(table: &Rows, path: &Path) -> Result<()> {
    if table.rows.is_empty() {
        std::fs::remove_file(path).map_err(Fault::io(path))
    } else {
        Ok(table.write(Some(path))?)
    }
}

/// Tells apart any two states of a row, whatever the order of its columns.
pub fn version(row: &Row) -> String {
    let mut cells = Vec::from_iter(row.iter().filter(|(_, cell)| !cell.is_empty()));
    cells.sort();
    digest(cells.into_iter().flat_map(|(heading, cell)| [heading, cell]))
}

/// The position of the row that the visit's screen showed, if it is still as it was.
pub fn position(table: &Rows, visit: &Visit) -> Result<usize> {
    let is_it = |&at: &usize| table.rows.get(at).is_some_and(|row| version(row) == visit.text("version"));
    visit.number("at").into_iter().chain(0..table.rows.len()).find(is_it).ok_or(Fault::ChangedElsewhere)
}

/// Sets a cell to what it will read back as.
pub fn set(row: &mut Row, heading: &str, text: &str) {
    let mut cell = text;
    while cell != thetabox_files::text::clean(cell) {
        cell = thetabox_files::text::clean(cell);
    }
    match cell {
        "" => drop(row.shift_remove(heading)),
        _ => drop(row.insert(heading.into(), cell.replace('\r', "\n"))),
    }
}
