//! Who is expected at an exam.

use std::collections::HashMap;
use std::path::Path;

use serde::Serialize;
use thetabox_core::Admission;

use crate::tables::Table;
use crate::{Error, Result};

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
    /// Reads a table with the column `id`, and perhaps `name` and `extra_minutes`.
    pub fn read(path: &Path) -> Result<Self> {
        let table = Table::read(path)?;
        let (ids, names, extra) = (table.require("id")?, table.column("name"), table.column("extra_minutes"));
        // Passing over a column such as "extra time" would quietly deny someone theirs.
        let misnamed = table.header().iter().position(|heading| heading.to_lowercase().starts_with("extra"));
        if let (None, Some(column)) = (extra, misnamed) {
            return Err(table.heading_error(column, "for extra time, name this column extra_minutes"));
        }
        let (mut people, mut rows_of) = (Vec::new(), HashMap::new());
        for row in table.rows() {
            let id = Admission::check_examinee(row.text(ids)).map_err(|cause| row.error(ids, cause))?;
            if let Some(earlier) = rows_of.insert(id, row.line()) {
                return Err(row.error(ids, format!("{id} is in row {earlier} too; list each examinee once")));
            }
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
            let name = names.map_or("", |column| row.text(column));
            people.push(Person { id: id.to_owned(), name: name.to_owned(), extra_minutes });
        }
        if people.is_empty() { Err(Error::file(path, "the roster lists nobody")) } else { Ok(Self(people)) }
    }

    /// The people, in the table's order.
    pub fn people(&self) -> &[Person] {
        &self.0
    }
}
