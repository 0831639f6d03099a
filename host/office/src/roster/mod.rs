//! Who was expected to sit.

mod extra_time;

use std::path::Path;

use foldhash::HashMap;
use serde::Serialize;
use thetabox_core::Admission;
use thetabox_files::tables::{Sought, Table};
use thetabox_files::text::listed;
use thetabox_files::{Error, Progress, Result, headings};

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
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Roster {
    people: Vec<Person>,
    positions: HashMap<String, usize>,
}

impl Roster {
    /// Reads a table with a column of ids, under `id` or another usual heading, and perhaps names and extra minutes.
    /// A column that may be extra time in another form is refused. Other columns are named in a note.
    pub fn read(path: &Path, progress: Progress<'_>) -> Result<Self> {
        Self::open(path, true, progress)
    }

    /// Reads only the ids and names, which is all that matters once the exam is over.
    pub fn read_names(path: &Path, progress: Progress<'_>) -> Result<Self> {
        Self::open(path, false, progress)
    }

    fn open(path: &Path, admits: bool, progress: Progress<'_>) -> Result<Self> {
        let table = &Table::open(path, Sought::noting(progress))?;
        let (id, name_parts) = identifying_columns(table)?;
        let is_unused = |column: &usize| *column != id && !name_parts.contains(column);
        let mut unused: Vec<usize> = (0..table.header().len()).filter(is_unused).collect();
        let extra = if admits { extra_time::column(table, &unused)? } else { None };
        let mut roster = Self::default();
        for row in table.rows() {
            let examinee = row.text(id);
            if examinee.is_empty() {
                return Err(row.error(id, "the id is empty"));
            }
            if admits {
                Admission::check_examinee(examinee).map_err(|cause| row.error(id, cause))?;
            }
            if roster.positions.insert(examinee.into(), roster.people.len()).is_some() {
                return Err(row.error(id, format!("{examinee} is on the roster twice")));
            }
            let name: Vec<&str> = name_parts.iter().map(|&column| row.text(column)).collect();
            roster.people.push(Person {
                id: examinee.into(),
                name: name.join(" ").trim().into(),
                extra_minutes: extra.map_or(Ok(0), |column| extra_time::minutes(row, column))?,
            });
        }
        if roster.people.is_empty() {
            return Err(Error::file(table.path(), "the roster lists nobody"));
        }
        unused.retain(|&column| Some(column) != extra && !table.header()[column].is_empty());
        if !unused.is_empty() {
            let headings = listed(unused.iter().map(|&column| &table.header()[column]));
            progress.note(&format!("columns of {} that are not used: {headings}", table.path().display()));
        }
        Ok(roster)
    }

    /// The people, in the table's order.
    pub fn people(&self) -> &[Person] {
        &self.people
    }

    /// An examinee's name, if the roster has one.
    pub fn name(&self, examinee: &str) -> Option<&str> {
        Some(&*self.people[*self.positions.get(examinee)?].name).filter(|name| !name.is_empty())
    }

    /// Whether the roster has exactly this id.
    pub fn contains(&self, examinee: &str) -> bool {
        self.positions.contains_key(examinee)
    }
}

/// The column of ids, and those of the name, whole or in two parts.
fn identifying_columns(table: &Table) -> Result<(usize, Vec<usize>)> {
    let any = |headings: &[&str]| headings.iter().find_map(|heading| table.column(heading));
    let name = any(&["name", "full name", "student name", "氏名", "名前"]);
    let id = any(headings::ID).or(name).map_or_else(|| table.require("id"), Ok)?;
    let parts =
        match [any(&["first name", "given name", "forename"]), any(&["surname", "last name", "family name"])]
        {
            _ if name.is_some() => [name, None],
            [None, None] => [any(&["姓"]), any(&["名"])],
            parts => parts,
        };
    Ok((id, parts.into_iter().flatten().collect()))
}
