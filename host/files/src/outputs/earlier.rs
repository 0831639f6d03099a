//! The examinees in an earlier output, whom its replacement must not leave out.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use html5gum::{Token, Tokenizer};
use indexmap::IndexSet;

use crate::tables::{Table, TableRow};
use crate::text::{counted, listed};
use crate::{Error, Result};

/// The earlier outputs that a command is about to replace.
#[derive(Debug, Default)]
pub struct Earlier {
    pub(super) tables: Vec<Table>,

    pub(super) pages: Vec<(PathBuf, String)>,
}

impl Earlier {
    /// Takes out the earlier table at `path`, for a caller that has its own way to check it.
    pub fn take_table(&mut self, path: &Path) -> Option<Table> {
        self.tables.extract_if(.., |table| table.path() == path).next()
    }

    /// Whether there is nothing to lose.
    pub fn is_empty(&self) -> bool {
        self.tables.is_empty() && self.pages.is_empty()
    }

    /// Refuses to lose a column of the table at `path` that is not among `headings`.
    pub fn check_columns(&self, path: &Path, headings: &[impl AsRef<str>]) -> Result<()> {
        let kept: HashSet<&str> = headings.iter().map(AsRef::as_ref).collect();
        let earlier = self.tables.iter().filter(|table| table.path() == path).flat_map(Table::header);
        let lost = Vec::from_iter(earlier.filter(|heading| !kept.contains(heading.as_str())));
        if lost.is_empty() {
            return Ok(());
        }
        Err(Error::WouldLose {
            path: path.into(),
            contents: format!("a table with the columns {}", listed(lost)),
        })
    }

    /// Refuses to lose any row of a table that was written empty, for a person to fill in.
    pub fn check_no_rows(&self, what: &str) -> Result<()> {
        match self.tables.iter().find(|table| table.rows().len() > 0) {
            Some(table) => Err(Error::WouldLose { path: table.path().into(), contents: what.into() }),
            None => Ok(()),
        }
    }

    /// Refuses to lose an examinee who is not among `ids`.
    pub fn check_examinees<'i>(&self, ids: impl IntoIterator<Item = &'i str>) -> Result<()> {
        self.check_answers(ids.into_iter().map(|id| (id, "")))
    }

    /// Refuses to lose an answer that is not among `answers`, each an id and a question.
    pub fn check_answers<'i>(&self, answers: impl IntoIterator<Item = (&'i str, &'i str)>) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let answers: HashSet<_> = answers.into_iter().flat_map(|(id, it)| [(id, it), (id, "")]).collect();
        for table in &self.tables {
            let question = table.column("question");
            check_rows(table, "rows", |row| {
                !answers.contains(&(row.text(0), question.map_or("", |column| row.text(column))))
            })?;
        }
        self.pages.iter().try_for_each(|(path, page)| {
            let parts = parts_in(page);
            let lost = parts.iter().filter(|(id, part)| !answers.contains(&(id, part)));
            check_none(path, "feedback", lost.map(|(id, _)| &**id))
        })
    }

    /// Refuses to lose the rows that `is_lost` picks in a table with the column `heading`, whose cell it is given.
    pub fn check_rows(
        &self,
        heading: &str,
        what: &str,
        is_lost: impl Fn(&str, TableRow<'_>) -> bool,
    ) -> Result<()> {
        let mut tables = self.tables.iter().filter_map(|table| Some((table, table.column(heading)?)));
        tables.try_for_each(|(table, column)| check_rows(table, what, |row| is_lost(row.text(column), row)))
    }

    /// Refuses to lose the examinees that `lost_from` finds in a page.
    pub fn check_pages(&self, what: &str, lost_from: impl Fn(&str) -> Vec<String>) -> Result<()> {
        let mut pages = self.pages.iter();
        pages.try_for_each(|(path, page)| check_none(path, what, lost_from(page).iter().map(|id| &**id)))
    }
}

fn check_rows(table: &Table, what: &str, is_lost: impl Fn(TableRow<'_>) -> bool) -> Result<()> {
    let rows = table.rows().filter(|_| table.header()[0] == "id");
    check_none(table.path(), what, rows.filter(|&row| is_lost(row)).map(|row| row.text(0)))
}

fn check_none<'i>(path: &Path, what: &str, lost: impl Iterator<Item = &'i str>) -> Result<()> {
    let lost: IndexSet<&str> = lost.collect();
    if lost.is_empty() {
        return Ok(());
    }
    let contents = format!("{what} of {} ({})", counted(lost.len(), "examinee"), listed(lost));
    Err(Error::WouldLose { path: path.into(), contents })
}

/// A page marks what is on an examinee with `data-id`, and may name it with `data-part`.
fn parts_in(page: &str) -> Vec<(String, String)> {
    let part = |token| {
        let Token::StartTag(tag) = token else { return None };
        let attribute = |name: &[u8]| Some(String::from_utf8_lossy(tag.attributes.get(name)?).into_owned());
        Some((attribute(b"data-id")?, attribute(b"data-part").unwrap_or_default()))
    };
    Tokenizer::new(page).flatten().filter_map(part).collect()
}
