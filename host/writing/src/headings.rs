//! The headings that every tool knows in a table of written answers. The first of each list is the one that the manual uses.

use std::path::Path;

use thetabox_files::Progress;
use thetabox_files::headings::ID;
use thetabox_files::tables::{Sought, Table};
use thetabox_files::text::heading_key;
use thetabox_files::{Error, Result};

pub const TEXT: &[&str] =
    &["text", "answer", "essay", "full_text", "response", "本文", "作文", "解答", "回答", "答案"];
pub const PROMPT: &[&str] = &["prompt", "topic", "お題", "課題", "問題文"];
pub const QUESTION: &[&str] = &["question", "question_id", "問題番号", "設問", "問題"];
pub const MARK: &[&str] = &["mark", "marks", "score", "得点", "点数", "採点"];

/// An essay's own id comes before its writer's.
const ESSAY_ID: &[&str] = &["id", "essay_id"];

/// Reads a table that is told from a title or another sheet by one of `headings`.
pub fn read_table(
    path: &Path,
    sheet: Option<&str>,
    headings: &[&str],
    progress: Progress<'_>,
) -> Result<Table> {
    Table::open(path, Sought { sheet, headings, ..Sought::noting(progress) })
}

/// Whether these cells head a column of ids and one of texts.
pub fn is_header<'c>(cells: impl Iterator<Item = &'c str>) -> bool {
    let keys: Vec<_> = cells.map(heading_key).collect();
    let has = |names: &[&str]| names.iter().any(|name| keys.contains(&heading_key(name)));
    has(TEXT) && (has(ESSAY_ID) || has(ID))
}

pub fn require_id(table: &Table) -> Result<usize> {
    find(table, ESSAY_ID).map_or_else(|| require(table, ID), Ok)
}

/// The column with the earliest of `names`.
pub fn find(table: &Table, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| table.column(name))
}

pub fn require(table: &Table, names: &[&str]) -> Result<usize> {
    find(table, names).map_or_else(|| table.require(names[0]), Ok)
}

pub fn require_rows(table: &Table) -> Result<()> {
    match table.rows().len() {
        0 => Err(Error::file(table.path(), "there are no rows below its header")),
        _ => Ok(()),
    }
}
