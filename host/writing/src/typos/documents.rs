//! The texts to check: a file of text, or the rows of a table.

use std::io::{self, Read};
use std::path::Path;

use thetabox::shared::{TextReader, fold};
use thetabox::tables::{Table, TableRow};
use thetabox::{Error, Result, read_file};

use crate::headings::{ID, PROMPT, QUESTION, TEXT, find, require};

const TABLE_ENDINGS: [&str; 6] = [".csv", ".tsv", ".csv.gz", ".xlsx", ".xls", ".ods"];
/// A table's header may stand below a title.
const TOP_LINES: usize = 10;

/// One text to check.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Document {
    /// The row's id, or the name of the file.
    pub id: String,
    /// The name of the table that it is a row of.
    pub table: Option<String>,
    /// The question that it answers, if its table has that column.
    pub question: Option<String>,
    /// What the writer was asked, which counts as sound.
    pub prompt: String,
    /// Exactly as given.
    pub text: String,
}

impl Document {
    /// Reads a file, or standard input for `-`. A table needs `id`, and `text` or `answer`, and may have `prompt`
    /// and `question`. It is known by its name's ending, or by those headings in one of its first lines. `sheet` chooses
    /// among those of a workbook.
    pub fn read(path: &Path, sheet: Option<&str>) -> Result<Vec<Self>> {
        let name = path.to_string_lossy();
        if TABLE_ENDINGS.iter().any(|ending| fold(&name).ends_with(ending)) {
            return Self::rows(&Table::read_sheet(path, sheet, &["id"])?);
        }
        let text = read_text(path)?;
        let is_header = |line: &str| {
            let line = fold(line);
            let cells = line.split([',', '\t', ';']).map(|cell| cell.trim_matches([' ', '"']));
            [ID, TEXT].iter().all(|names| cells.clone().any(|cell| names.contains(&cell)))
        };
        if text.lines().take(TOP_LINES).any(is_header) {
            return Self::rows(&Table::parse(path, text.as_bytes())?);
        }
        Ok(vec![Self { id: name.into(), text, ..Self::default() }])
    }

    fn rows(table: &Table) -> Result<Vec<Self>> {
        let (id, text) = (require(table, ID)?, require(table, TEXT)?);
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
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    if path == "-" {
        io::stdin().read_to_end(&mut bytes).map_err(|cause| Error::io(path, cause))?;
    } else {
        bytes = read_file(path)?;
    }
    refuse_archive(path, &bytes)?;
    let (mut reader, mut text) = (TextReader::new(path, &bytes[..])?, String::new());
    while reader.read_into(&mut text)? {}
    Ok(text)
}

pub(super) fn refuse_archive(path: &Path, start: &[u8]) -> Result<()> {
    if start.starts_with(b"PK\x03\x04") {
        return Err(Error::file(path, "this is an archive, such as a Word document; save it as plain text"));
    }
    Ok(())
}
