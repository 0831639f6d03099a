//! Who is expected at an exam.

use std::path::Path;

use serde::Serialize;
use thetabox_core::Admission;

use crate::tables::Table;
use crate::{Error, Result, collect};

/// A day.
const MOST_EXTRA_MINUTES: f64 = 1440.0;

/// One row of a [`Roster`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Person {
    /// The examinee's id.
    pub id: String,
    /// Their name, which may be empty.
    pub name: String,
    /// The time that they get on top of the exam's.
    pub extra_minutes: u16,
}

/// The people expected, each once.
#[derive(Debug, Clone)]
pub struct Roster(Vec<Person>);

impl Roster {
    /// Reads the table that [`collect::Roster`] does, and its column `extra_minutes` if it has one.
    pub fn read(path: &Path) -> Result<Self> {
        let table = Table::read(path)?;
        let extra = table.column("extra_minutes");
        // Passing over such a column would quietly deny someone their time, and it may not be in minutes.
        let misnamed =
            ["extra", "extra time", "延長", "延長時間"].iter().find_map(|heading| table.column(heading));
        if let (None, Some(column)) = (extra, misnamed) {
            return Err(table.heading_error(column, "for extra time, name this column extra_minutes"));
        }
        let mut people = Vec::new();
        for (row, id, name) in collect::Roster::entries(&table)? {
            Admission::check_examinee(id)
                .map_err(|cause| Error::file(path, format!("the id in row {}: {cause}", row.line())))?;
            let mut extra_minutes = 0;
            if let Some(column) = extra
                && let Some(minutes) = row.number(column)?
            {
                if minutes.fract() != 0.0 || !(0.0..=MOST_EXTRA_MINUTES).contains(&minutes) {
                    return Err(
                        row.error(column, format!("give whole minutes, from 0 to {MOST_EXTRA_MINUTES}"))
                    );
                }
                extra_minutes = minutes as u16;
            }
            people.push(Person { id: id.to_owned(), name: name.to_owned(), extra_minutes });
        }
        if people.is_empty() { Err(Error::file(path, "the roster lists nobody")) } else { Ok(Self(people)) }
    }

    /// The people, in the table's order.
    pub fn people(&self) -> &[Person] {
        &self.0
    }
}
