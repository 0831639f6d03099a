//! What was deleted or brought in, kept so that it can be undone. Nothing here is ever purged.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use thetabox_files::disk::{folder_of, read_file, write_file};
use thetabox_files::tables::{Row, Rows};

use crate::exam::{Exam, OWN, entries, file_name, free_place, is_plain_name};
use crate::fault::{Fault, Result};
use crate::office::Office;
use crate::sheet::{Sheet, version};
use crate::visit::Visit;

const RECORD: &str = "record.json";
const KEPT: &str = "kept";

#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// What was deleted, or nothing if rows were only added.
    pub label: String,
    pub exam: String,
    change: Change,
}

#[derive(Serialize, Deserialize)]
enum Change {
    /// Each removed row with its position, and the version of each added one.
    Rows { sheet: Sheet, removed: Vec<(usize, Row)>, added: HashSet<String> },
    /// A file or an exam's folder, by its path within the office's.
    Moved(PathBuf),
}

impl Entry {
    /// Returns its id and its folder.
    fn keep(&self, office: &Office) -> Result<(String, PathBuf)> {
        let id = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros().to_string();
        let folder = office.whole().subfolder(&format!("{OWN}/deleted/{id}"))?;
        write_file(&folder.join(RECORD), serde_json::json!(self).to_string().as_bytes())?;
        Ok((id, folder))
    }

    fn read(office: &Office, id: &str) -> Result<(Self, PathBuf)> {
        let record = office.whole().file(format!("{OWN}/deleted/{id}/{RECORD}"))?;
        let entry = read_file(&record)
            .ok()
            .filter(|_| is_plain_name(id))
            .and_then(|it| serde_json::from_slice(&it).ok());
        Ok((entry.ok_or(Fault::said("fault.undone"))?, folder_of(&record).into()))
    }
}

/// Edits a sheet as [`Sheet::edit`] does, and returns the id that undoes it. `change` returns the entry's label.
pub fn edit(
    visit: &Visit,
    exam: &Exam,
    sheet: Sheet,
    change: impl FnOnce(&mut Rows) -> Result<String>,
) -> Result<String> {
    sheet.edit(visit, exam, |table| {
        let before = table.rows.clone();
        let label = change(table)?;
        let mut added = Vec::from_iter(table.rows.iter().map(version));
        let mut is_gone = |row: &Row| {
            let own = version(row);
            added.iter().position(|it| *it == own).map(|at| added.remove(at)).is_none()
        };
        let removed = before.into_iter().enumerate().filter(|(_, row)| is_gone(row)).collect();
        let change = Change::Rows { sheet, removed, added: added.into_iter().collect() };
        Ok(Entry { label, exam: exam.name.clone(), change }.keep(&visit.office)?.0)
    })
}

/// Moves a file or a folder to the trash, and returns the id that brings it back.
pub fn take(office: &Office, exam: &Exam, path: &Path, label: String) -> Result<String> {
    let change = Change::Moved(path.strip_prefix(&office.folder).unwrap_or(path).into());
    let (id, folder) = Entry { label, exam: exam.name.clone(), change }.keep(office)?;
    fs::rename(path, folder.join(KEPT))
        .inspect_err(|_| drop(fs::remove_dir_all(&folder)))
        .map_err(Fault::io(path))?;
    Ok(id)
}

pub fn undo(visit: &Visit, id: &str) -> Result<()> {
    let office = &*visit.office;
    let (Entry { exam, change, .. }, folder) = Entry::read(office, id)?;
    match change {
        Change::Rows { sheet, removed, added } => {
            sheet.edit(visit, &Exam::open(&office.folder, &exam)?, |table| {
                table.rows.retain(|row| !added.contains(&version(row)));
                for (at, row) in removed {
                    // A pupil who was changed, and has been edited since, gets back only the cells that are missing.
                    let is_it = |own: &&mut Row| {
                        !added.is_empty() && own.contains_key("id") && own.get("id") == row.get("id")
                    };
                    match table.rows.iter_mut().find(is_it) {
                        Some(own) => *own = row.into_iter().chain(own.clone()).collect(),
                        None => table.rows.insert(at.min(table.rows.len()), row),
                    }
                }
                Ok(())
            })?
        }
        Change::Moved(path) => {
            let path = office.whole().file(path)?;
            let place = free_place(&path);
            fs::rename(folder.join(KEPT), &place).map_err(Fault::io(&place))?;
        }
    }
    fs::remove_dir_all(&folder).map_err(Fault::io(&folder))
}

/// The deletions with their ids, the latest first.
pub fn deletions(office: &Office) -> impl Iterator<Item = (String, Entry)> {
    let ids =
        entries(&office.folder.join(OWN).join("deleted")).into_iter().rev().map(|folder| file_name(&folder));
    ids.filter_map(|id| Entry::read(office, &id).ok().map(|it| (id, it.0)))
        .filter(|it| !it.1.label.is_empty())
}
