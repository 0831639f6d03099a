//! Who was expected to sit.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::counting::register_order;
use super::{Flag, Sitting};
use crate::Result;
use crate::tables::text::fold;
use crate::tables::{ID_HEADINGS, Table, TableRow};

/// A list of examinees' ids, and perhaps their names.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Roster {
    names: BTreeMap<String, String>,
}

impl Roster {
    /// Reads a table with a column of ids, under `id` or another usual heading, and optionally names, whole or in two columns.
    pub fn read(path: &Path) -> Result<Self> {
        let table = Table::read(path)?;
        let names = Self::entries(&table)?.into_iter().map(|(_, id, name)| (id.to_owned(), name));
        Ok(Self { names: names.collect() })
    }

    /// Each row with its id and name, which may be empty.
    pub(crate) fn entries(table: &Table) -> Result<Vec<(TableRow<'_>, &str, String)>> {
        let any = |headings: &[&str]| headings.iter().find_map(|heading| table.column(heading));
        let name = any(&["name", "full name", "student name", "氏名", "名前"]);
        let id = any(ID_HEADINGS).or(name).map_or_else(|| table.require("id"), Ok)?;
        let given = any(&["first name", "given name", "forename"]);
        let family = any(&["surname", "last name", "family name"]);
        let parts = match (given, family) {
            _ if name.is_some() => [name, None],
            (None, None) => [any(&["姓"]), any(&["名"])],
            _ => [given, family],
        };
        let full_name = |row: TableRow<'_>| {
            let parts: Vec<&str> = parts.iter().flatten().map(|&column| row.text(column)).collect();
            parts.join(" ").trim().to_owned()
        };
        let mut seen = HashSet::default();
        let entries = table.rows().map(|row| match row.text(id) {
            "" => Err(row.error(id, "the id is empty")),
            examinee if !seen.insert(examinee) => {
                Err(row.error(id, format!("{examinee} is on the roster twice")))
            }
            examinee => Ok((row, examinee, full_name(row))),
        });
        entries.collect()
    }

    /// An examinee's name, if the roster has one.
    pub fn name(&self, examinee: &str) -> Option<&str> {
        self.names.get(examinee).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// Gives each sitting the roster's spelling of its id, or flags it. Returns who is absent.
    ///
    /// Case and width are forgiven where that leaves no doubt. `7` is never `007`.
    pub(super) fn call(&self, sittings: &mut [Sitting]) -> Vec<String> {
        let mut spellings = HashMap::default();
        for id in self.names.keys() {
            spellings.entry(fold(id)).and_modify(|only| *only = None).or_insert(Some(id));
        }
        for sitting in sittings.iter_mut().filter(|sitting| !self.names.contains_key(&sitting.examinee)) {
            match spellings.get(&fold(&sitting.examinee)) {
                Some(Some(id)) => sitting.examinee.clone_from(id),
                _ => sitting.flags.push(Flag::Unknown),
            }
        }
        let present: HashSet<_> = sittings.iter().map(|sitting| &sitting.examinee).collect();
        let mut absent: Vec<String> = self.names.keys().filter(|id| !present.contains(id)).cloned().collect();
        absent.sort_by(|one, other| register_order(one).cmp(&register_order(other)));
        absent
    }
}
