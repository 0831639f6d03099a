//! The class list.

use foldhash::HashMap;
use serde_json::json;
use thetabox_files::disk::write_file;
use thetabox_files::tables::{Row, Rows, Table, cell_of};
use thetabox_files::text::fold;
use thetabox_files::{Error, Place, Progress};
use thetabox_office::roster::{Roster, may_be_one_person, usual_rows};

use super::pasting::pupils_in;
use crate::complaint::Complaint;
use crate::exam::{Exam, OWN, ROSTER};
use crate::fault::{Fault, Result};
use crate::pages::{paged, screen};
use crate::reply::{Done, Reply};
use crate::sheet::{Sheet, position, set, version};
use crate::trash;
use crate::visit::Visit;

const PAGE: usize = 50;
/// The highest id that was deleted after a hand-out. A tablet may still know it, so nobody else is given it.
const RETIRED: &str = ".thetabox/retired-id";

fn retired(exam: &Exam) -> Result<u32> {
    Ok(String::from_utf8_lossy(&exam.read(RETIRED)?).parse().unwrap_or(0))
}

/// Its own columns, and the usual ones that it lacks.
fn columns(table: &Rows) -> Vec<&str> {
    let mut columns = vec!["id", "name"];
    columns.extend(table.header().into_iter().filter(|it| !["id", "name", "extra_minutes", ""].contains(it)));
    columns.extend(class_column(table).is_none().then_some("class"));
    columns.push("extra_minutes");
    columns
}

pub fn class_column(table: &Rows) -> Option<&str> {
    table
        .header()
        .into_iter()
        .find(|heading| ["class", "group", "クラス", "組", "学級"].contains(&&*fold(heading)))
}

/// What the tablets would refuse, with the position of its row if it has one.
fn problem(visit: &Visit, exam: &Exam) -> Result<Option<(Option<usize>, Complaint)>> {
    let complaint = |error| match error {
        Error::Invalid { place: Place { cell: Some((line, field)), .. }, message } => (
            (line as usize).checked_sub(2),
            Complaint { text: visit.plainly(&message), field, ..Complaint::default() },
        ),
        other => (None, Complaint { remedy: None, ..Complaint::of(&other.into(), visit) }),
    };
    Ok(exam.existing(ROSTER)?.and_then(|path| Roster::read(&path, Progress::Hidden).err()).map(complaint))
}

pub fn show(visit: &Visit) -> Result<Reply> {
    let exam = visit.exam()?;
    let (table, problem) = (Sheet::Pupils.read(&exam)?, problem(visit, &exam)?);
    let columns = columns(&table);
    let (rows, paging) = paged(visit, table.rows.iter().enumerate(), PAGE, |(_, row)| {
        Vec::from_iter(row.values().cloned()).join(" ")
    });
    let row = |(at, row): (usize, &Row)| json!({ "at": at, "version": version(row), "cells": Vec::from_iter(columns.iter().map(|it| cell_of(row, it))) });
    let context = json!({
        "rows": Vec::from_iter(rows.into_iter().map(row)),
        "columns": columns,
        "paging": paging,
        "count": table.rows.len(),
        "problem": problem.map(|(at, it)| json!({ "at": at, "page": at.map(|at| at / PAGE + 1), "text": it.text, "field": it.field })),
    });
    screen(visit, "pupils", context)
}

pub fn add(visit: &Visit) -> Result<Reply> {
    let dropped = visit.uploads.iter().map(|it| Ok(usual_rows(&Table::parse(&it.name, &it.bytes)?)?));
    let lists = dropped
        .chain(visit.has("list").then(|| Ok(pupils_in(visit.text("list")))))
        .collect::<Result<Vec<_>>>()?;
    let rows = Vec::from_iter(lists.into_iter().flat_map(|list| list.rows));
    if rows.is_empty() {
        return Err(Fault::in_field("list", "fault.noPupils", ""));
    }
    let (exam, mut added) = (visit.exam()?, 0);
    let undo = trash::edit(visit, &exam, Sheet::Pupils, |table| {
        let before = table.rows.len();
        merge(table, rows, retired(&exam)?);
        added = table.rows.len() - before;
        Ok(String::new())
    })?;
    Ok(Done { undo: Some(undo), ..Done::refreshing([visit.say("pupils.added", &[("count", &added)])]) }
        .into())
}

/// Someone who is there already gets the new cells. Someone with no id gets the next number.
fn merge(table: &mut Rows, rows: Vec<Row>, retired: u32) {
    let by_name = |row: &Row| [cell_of(row, "name"), cell_of(row, "class")].map(fold);
    let ids = HashMap::from_iter(table.rows.iter().map(|row| fold(cell_of(row, "id"))).zip(0..));
    let mut names = HashMap::from_iter(table.rows.iter().map(by_name).zip(0..));
    let numbers = table.rows.iter().chain(&rows).filter_map(|row| cell_of(row, "id").parse::<u32>().ok());
    let mut last = u64::from(numbers.fold(retired, u32::max));
    for mut row in rows {
        let is_same =
            |&at: &usize| may_be_one_person(cell_of(&table.rows[at], "name"), cell_of(&row, "name"));
        let known = match row.get("id") {
            Some(id) => ids.get(&fold(id)).copied().filter(is_same),
            None => names.remove(&by_name(&row)),
        };
        if let Some(at) = known {
            table.rows[at].extend(row);
            continue;
        } else if !row.contains_key("id") {
            last += 1;
            row.shift_insert(0, "id".into(), last.to_string());
        }
        table.rows.push(row);
    }
}

pub fn save(visit: &Visit) -> Result<Reply> {
    let exam = visit.exam()?;
    let (at, version) = Sheet::Pupils.edit(visit, &exam, |table| {
        table.rows.extend(visit.has("mine").then(Row::new));
        let at = if visit.has("mine") { table.rows.len() - 1 } else { position(table, visit)? };
        let row = &mut table.rows[at];
        visit
            .fields
            .iter()
            .filter_map(|(name, cell)| Some((name.strip_prefix("cell ")?, cell)))
            .for_each(|it| set(row, it.0, it.1));
        if row.contains_key("id") {
            Ok((at, version(row)))
        } else {
            Err(Fault::in_field("cell id", "fault.noId", ""))
        }
    })?;
    let problem =
        problem(visit, &exam)?.map(|(_, it)| Complaint { field: format!("cell {}", it.field), ..it });
    let parts = [("list-problem", String::new())].into();
    Ok(Done { set: [("at", at.to_string()), ("version", version)].into(), problem, parts, ..Done::default() }
        .into())
}

pub fn delete(visit: &Visit) -> Result<Reply> {
    let exam = visit.exam()?;
    delete_with(visit, |table| {
        let row = table.rows.remove(position(table, visit)?);
        if let (Ok(id), false) = (cell_of(&row, "id").parse(), exam.banks().is_empty()) {
            exam.subfolder(OWN)?;
            write_file(&exam.file(RETIRED)?, retired(&exam)?.max(id).to_string().as_bytes())?;
        }
        Ok(row.get("name").map_or(cell_of(&row, "id"), String::as_str).into())
    })
}

pub fn delete_column(visit: &Visit) -> Result<Reply> {
    delete_with(visit, |table| {
        let column = visit.text("column");
        table.headings.shift_remove(column);
        table.rows.iter_mut().for_each(|row| drop(row.shift_remove(column)));
        Ok(column.into())
    })
}

fn delete_with(visit: &Visit, remove: impl FnOnce(&mut Rows) -> Result<String>) -> Result<Reply> {
    let mut name = String::new();
    let undo = trash::edit(visit, &visit.exam()?, Sheet::Pupils, |table| {
        remove(table).inspect(|it| name.clone_from(it))
    })?;
    Ok(Done { undo: Some(undo), ..Done::refreshing([visit.say("common.deleted", &[("name", &name)])]) }
        .into())
}
