//! The table of questions.

use std::path::Path;

use super::{Table, TableRow};
use crate::Result;

/// The questions of an exam, as their authors wrote them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ItemSheet {
    /// One entry for each row, in order.
    pub items: Vec<SheetItem>,
}

/// One row of an [`ItemSheet`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SheetItem {
    /// The item's name in response files.
    pub name: String,
    /// The question; empty in a sheet of keys alone.
    pub question: String,
    /// The options, in order.
    pub options: Vec<String>,
    /// The position of the right option, from 0.
    pub key: Option<u8>,
    /// The topic that the blueprint counts it under.
    pub topic: Option<String>,
    /// Items that must not appear in the same exam.
    pub enemies: Vec<String>,
    /// Whether it is asked only to collect answers, and never scored.
    pub pretest: bool,
}

impl ItemSheet {
    /// Reads an items file.
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_table(&Table::read(path)?)
    }

    /// Reads the contents of an items file, which errors call `name`.
    pub fn parse(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        Self::from_table(&Table::parse(name, bytes)?)
    }

    fn from_table(table: &Table) -> Result<Self> {
        let name = table.require("item")?;
        let item = |row: TableRow<'_>| {
            let text = |heading: &str| table.column(heading).map_or("", |column| row.text(column)).to_owned();
            SheetItem {
                name: row.text(name).to_owned(),
                question: text("question"),
                options: ('a'..='j')
                    .map(|letter| text(&format!("option_{letter}")))
                    .filter(|option| !option.is_empty())
                    .collect(),
                key: super::read::option(&text("key")),
                topic: Some(text("topic")).filter(|topic| !topic.is_empty()),
                enemies: text("enemies")
                    .split([' ', ';', ','])
                    .filter(|name| !name.is_empty())
                    .map(Into::into)
                    .collect(),
                pretest: matches!(&*text("pretest").to_lowercase(), "1" | "yes" | "true"),
            }
        };
        Ok(Self { items: table.rows().map(item).collect() })
    }
}
