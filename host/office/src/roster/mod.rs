//! Who was expected to sit.

mod extra_time;
mod matching;
mod names;
mod person_columns;
mod usual;

use std::path::Path;
use std::sync::OnceLock;

use foldhash::HashMap;
pub use names::may_be_one_person;
pub(crate) use names::{column_named, names_in};
pub(crate) use person_columns::{distinct_headings, person_columns};
use serde::Serialize;
use thetabox_core::Admission;
use thetabox_files::tables::{Sought, Table};
use thetabox_files::text::{fold, listed};
use thetabox_files::{Error, Progress, Result, headings};
use thetabox_stats::responses::Attribute;
pub use usual::usual_rows;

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
#[derive(Debug, Clone, Default)]
pub struct Roster {
    people: Vec<Person>,
    attributes: Vec<Attribute>,
    positions: HashMap<String, usize>,
    /// By the id with its case and width folded. It is `None` where several ids fold alike.
    folded_positions: OnceLock<HashMap<String, Option<usize>>>,
}

impl Roster {
    /// Reads a table with a column of ids, under `id` or another usual heading, and perhaps names and extra minutes.
    /// A column that may be extra time in another form is refused. Other columns are named in a note.
    pub fn read(path: &Path, progress: Progress<'_>) -> Result<Self> {
        Self::open(path, true, progress)
    }

    /// Reads the ids and names, and keeps every other column as an [attribute](Self::attributes), for use after the exam.
    pub fn read_for_results(path: &Path, progress: Progress<'_>) -> Result<Self> {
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
        if !admits {
            let attribute = |&column: &usize| {
                Attribute::of_values(&table.header()[column], table.rows().map(|row| row.text(column)))
            };
            roster.attributes = unused.iter().map(attribute).collect();
        } else if !unused.is_empty() {
            let headings = listed(unused.iter().map(|&column| &table.header()[column]));
            progress.note(&format!("columns of {} that are not used: {headings}", table.path().display()));
        }
        Ok(roster)
    }

    /// The people, in the table's order.
    pub fn people(&self) -> &[Person] {
        &self.people
    }

    /// Its other columns, such as a class or a school, with a row for each of the [people](Self::people).
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    /// An examinee's place among the [people](Self::people).
    ///
    /// Case and width are forgiven where that leaves no doubt. `7` is never `007`.
    pub fn position(&self, examinee: &str) -> Option<usize> {
        let by_folded_id = || {
            let mut positions = HashMap::default();
            for (position, person) in self.people.iter().enumerate() {
                positions.entry(fold(&person.id)).and_modify(|only| *only = None).or_insert(Some(position));
            }
            positions
        };
        let exact = self.positions.get(examinee).copied();
        exact.or_else(|| *self.folded_positions.get_or_init(by_folded_id).get(&fold(examinee))?)
    }

    /// The roster's spelling of an id, if it has [that id](Self::position).
    pub fn spelling(&self, examinee: &str) -> Option<&str> {
        Some(&self.people[self.position(examinee)?].id)
    }

    /// An examinee's name, if the roster has one.
    pub fn name(&self, examinee: &str) -> Option<&str> {
        Some(&*self.people[self.position(examinee)?].name).filter(|name| !name.is_empty())
    }

    /// An examinee's cell in each of the [other columns](Self::attributes). They are empty for someone who is not on it.
    pub fn cells(&self, examinee: &str) -> impl Iterator<Item = &str> + use<'_> {
        let position = self.position(examinee).filter(|_| !self.attributes.is_empty());
        self.attributes.iter().map(move |column| position.map_or("", |row| column.value(row)))
    }

    /// Whether the roster has exactly this id.
    pub fn contains(&self, examinee: &str) -> bool {
        self.positions.contains_key(examinee)
    }
}

/// The column of ids, and those of the name, whole or in two parts.
fn identifying_columns(table: &Table) -> Result<(usize, Vec<usize>)> {
    let id = headings::ID.iter().chain(&names::WHOLE_NAME).find_map(|heading| table.column(heading));
    Ok((id.map_or_else(|| table.require("id"), Ok)?, names::name_columns(|heading| table.column(heading))))
}
