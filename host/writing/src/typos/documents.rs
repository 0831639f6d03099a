//! The texts to check: a file of text, or the rows of a table.

use std::io::{self, Read};
use std::path::Path;

use serde::Serialize;
use thetabox_files::disk::read_file;
use thetabox_files::tables::{Sought, Source};
use thetabox_files::tables::{Table, TableRow};
use thetabox_files::text::fold;
use thetabox_files::{Error, Progress, Result};

use crate::headings::{PROMPT, QUESTION, TEXT, find, is_header, read_table, require, require_id};

const TABLE_ENDINGS: [&str; 6] = [".csv", ".tsv", ".csv.gz", ".xlsx", ".xls", ".ods"];
/// A table's header may stand below a title.
const TOP_LINES: usize = 10;

/// One text to check. It serialises as its id and question.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Document {
    /// The row's id, or the name of the file.
    pub id: String,
    /// The name of the table that it is a row of.
    #[serde(skip)]
    pub table: Option<String>,
    /// The question that it answers, if its table has that column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// What the writer was asked, which counts as sound.
    #[serde(skip)]
    pub prompt: String,
    /// The text exactly as given.
    #[serde(skip)]
    pub text: String,
}

impl Document {
    /// Reads a file, or standard input for `-`. A table needs `id`, and `text` or `answer`, and may have `prompt`
    /// and `question`. It is known by its name's ending, or by those headings in one of its first lines. `sheet` chooses
    /// among those of a workbook.
    pub fn read(path: &Path, sheet: Option<&str>, progress: Progress<'_>) -> Result<Vec<Self>> {
        let name = path.to_string_lossy();
        if TABLE_ENDINGS.iter().any(|ending| fold(&name).ends_with(ending)) {
            return Self::rows(&read_table(path, sheet, &["id"], progress)?);
        }
        let text = read_text(path, progress)?;
        if text.lines().take(TOP_LINES).any(|line| is_header(line.split([',', '\t', ';']))) {
            return Self::rows(&Table::parse(path, text.as_bytes())?);
        }
        Ok(vec![Self { id: name.into(), text, ..Self::default() }])
    }

    fn rows(table: &Table) -> Result<Vec<Self>> {
        let (id, text) = (require_id(table)?, require(table, TEXT)?);
        let (question, prompt) = (find(table, QUESTION), find(table, PROMPT));
        let document = |row: TableRow<'_>| match row.text(id) {
            "" => Err(row.error(id, "this is empty; each text needs an id")),
            id => Ok(Self {
                id: id.into(),
                table: Some(table.path().to_string_lossy().into()),
                question: question.map(|column| row.text(column).into()),
                prompt: prompt.map_or("", |column| row.text(column)).into(),
                text: row.untouched(text).into(),
            }),
        };
        table.rows().map(document).collect()
    }
}

/// A whole file in any usual encoding, or standard input for `-`. A byte-order mark is no part of the text.
pub(crate) fn read_text(path: &Path, progress: Progress<'_>) -> Result<String> {
    let mut bytes = Vec::new();
    if path == "-" {
        io::stdin().read_to_end(&mut bytes).map_err(|cause| Error::io(path, cause))?;
    } else {
        bytes = read_file(path)?;
    }
    refuse_archive(path, &bytes)?;
    let (mut reader, mut text) = (Source::new(path, &bytes[..], Sought::noting(progress))?, String::new());
    while reader.read_into(&mut text)? {}
    Ok(text)
}

pub(super) fn refuse_archive(path: &Path, start: &[u8]) -> Result<()> {
    if start.starts_with(b"PK\x03\x04") {
        return Err(Error::file(path, "this is an archive, such as a Word document; save it as plain text"));
    }
    Ok(())
}
