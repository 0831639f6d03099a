//! The texts to check: a file of text, or the rows of a table.

use std::io::{self, Read};
use std::path::Path;

use thetabox::shared::{TextReader, fold};
use thetabox::tables::{Table, TableRow};
use thetabox::{Error, Result, read_file};

const TABLE_ENDINGS: [&str; 6] = [".csv", ".tsv", ".csv.gz", ".xlsx", ".xls", ".ods"];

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
    /// and `question`. It is known by its name's ending, or by those headings in its first line.
    pub fn read(path: &Path) -> Result<Vec<Self>> {
        let name = path.to_string_lossy();
        if TABLE_ENDINGS.iter().any(|ending| fold(&name).ends_with(ending)) {
            return Self::rows(&Table::read_sheet(path, None, &["id"])?);
        }
        let text = read_text(path)?;
        let first_line = fold(text.lines().next().unwrap_or_default());
        let has =
            |heading| first_line.split([',', '\t', ';']).any(|cell| cell.trim_matches([' ', '"']) == heading);
        if has("id") && (has("text") || has("answer")) {
            return Self::rows(&Table::parse(path, text.as_bytes())?);
        }
        Ok(vec![Self { id: name.into(), text, ..Self::default() }])
    }

    fn rows(table: &Table) -> Result<Vec<Self>> {
        let id = table.require("id")?;
        let text = table.require("text").or_else(|missing| table.column("answer").ok_or(missing))?;
        let (question, prompt) = (table.column("question"), table.column("prompt"));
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
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(Error::file(path, "this is an archive, such as a Word document; save it as plain text"));
    }
    let (mut reader, mut text) = (TextReader::new(path, &bytes[..])?, String::new());
    while reader.read_into(&mut text)? {}
    Ok(text)
}
