//! Finds what a person has done to a workbook since thetabox wrote it.

use std::fs::File;
use std::io::{BufReader, read_to_string};
use std::path::Path;

use calamine::{Data, Reader, Xlsx};
use zip::ZipArchive;

use crate::tables::CellDigest;
use crate::text::listed;

/// The sheets, formulas, comments, charts or pictures in a workbook beyond its one table, if it has any.
pub(super) fn additions(path: &Path) -> Option<String> {
    let mut workbook = open(path)?;
    let sheets = workbook.sheet_names();
    if sheets.len() > 1 {
        return Some(format!("the sheets {}", listed(sheets)));
    }
    if workbook.worksheet_formula(sheets.first()?).ok()?.used_cells().next().is_some() {
        return Some("formulas".into());
    }
    let archive = ZipArchive::new(File::open(path).ok()?).ok()?;
    let has = |start| archive.file_names().flatten().any(|name| name.starts_with(start));
    let parts = [("xl/comments", "comments"), ("xl/charts/", "a chart"), ("xl/media/", "a picture")];
    parts.into_iter().find(|(start, _)| has(*start)).map(|(_, what)| what.to_owned())
}

/// Whether a workbook's cells no longer match the digest that it was written with.
pub(super) fn is_edited(path: &Path) -> bool {
    let compare = || {
        let mut archive = ZipArchive::new(File::open(path).ok()?).ok()?;
        let properties = read_to_string(archive.by_name("docProps/custom.xml").ok()?).ok()?;
        let mut digest = CellDigest::default();
        for (row, column, cell) in open(path)?.worksheet_range_at(0)?.ok()?.used_cells() {
            match cell {
                Data::Float(number) => digest.add_number(row, column as u16, *number),
                other => digest.add_text(row, column as u16, &other.to_string()),
            }
        }
        Some(properties.contains(CellDigest::PROPERTY) && !properties.contains(&digest.to_string()))
    };
    compare().unwrap_or(false)
}

fn open(path: &Path) -> Option<Xlsx<BufReader<File>>> {
    calamine::open_workbook(path).ok()
}
