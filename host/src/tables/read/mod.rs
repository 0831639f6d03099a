//! Reads tables of responses.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::{Attribute, Blank, Coding, Item, ItemSheet, Reading, Responses, ResponsesBuilder, Table};
use crate::model::Model;
use crate::{Error, Progress, Result};

/// How to read tables of responses.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    /// What empty cells mean, and which other cells mean not given.
    pub reading: Reading,
    /// The column of examinees' ids, where its name is not a usual one.
    pub id: Option<String>,
    /// Columns, or items of a long table, to leave out.
    pub ignore: Vec<String>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// Columns to keep as [`Attribute`]s. A column named `group` always is one.
    pub attributes: Vec<String>,
    /// Keys, for cells that are chosen options.
    pub items: Option<ItemSheet>,
    /// A table `form,position,item` that says which item each file's columns hold.
    pub map: Option<PathBuf>,
    /// Whether columns of the same name in several files are the same item.
    pub same_items: bool,
    /// Whether items may have scores other than 0 and 1.
    pub partial_credit: bool,
    /// Where to report progress.
    pub progress: Progress,
}

pub(super) fn option(text: &str) -> Option<u8> {
    match text.to_ascii_lowercase().as_bytes() {
        [letter @ b'a'..=b'j'] => Some(letter - b'a'),
        [digit @ b'1'..=b'9'] => Some(digit - b'1'),
        _ => None,
    }
}

impl Responses {
    /// Reads wide or long tables, and works out each item's coding from its cells.
    pub fn read(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self> {
        Self::read_anchored(paths, &[], options)
    }

    /// Reads against known items. The result has exactly these, in this order; any other is an error.
    pub fn read_coded(paths: &[impl AsRef<Path>], items: &[Item], options: &ReadOptions) -> Result<Self> {
        read(paths[0].as_ref(), items, true, options)
    }

    /// Like [`read`](Self::read), but an item that `known` has keeps that coding. The result has the files' items.
    pub fn read_anchored(paths: &[impl AsRef<Path>], known: &[Item], options: &ReadOptions) -> Result<Self> {
        read(paths[0].as_ref(), known, false, options)
    }

    /// Reads against a model's items, the way its own responses were read unless `options` says otherwise.
    pub fn read_for(model: &Model, paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self> {
        let items: Vec<Item> = model.items.iter().map(|known| known.item.clone()).collect();
        let mut options = options.clone();
        options.reading.blank = options.reading.blank.or(model.reading.blank);
        Self::read_coded(paths, &items, &options)
    }
}

fn read(path: &Path, known: &[Item], closed: bool, options: &ReadOptions) -> Result<Responses> {
    let table = Table::read(path)?;
    let id = table.require("id")?;
    let described: Vec<usize> = options
        .attributes
        .iter()
        .filter_map(|name| table.column(name))
        .chain(table.column("group"))
        .collect();
    let mut items = if closed { known.to_vec() } else { Vec::new() };
    let mut columns = Vec::new();
    for (column, name) in table.header().iter().enumerate() {
        if column == id || described.contains(&column) || options.ignore.contains(name) {
            continue;
        }
        if !closed {
            let key = options.items.iter().flat_map(|sheet| &sheet.items).find(|item| item.name == *name);
            let mut values: Vec<i32> = table.rows().filter_map(|row| row.text(column).parse().ok()).collect();
            values.sort_unstable();
            values.dedup();
            let coding = match (known.iter().find(|item| item.name == *name), key.and_then(|item| item.key)) {
                (Some(item), _) => item.coding.clone(),
                (_, Some(key)) => Coding::Key(key),
                _ => Coding::Scores(if options.partial_credit { values } else { vec![0, 1] }),
            };
            items.push(Item { name: name.clone(), coding });
        }
        let item = items.iter().position(|item| item.name == *name);
        columns
            .push((item.ok_or_else(|| Error::file(path, format!("there is no item named {name}")))?, column));
    }
    columns.sort_unstable();
    let mut builder = ResponsesBuilder::new(items.clone());
    let mut choices = Vec::new();
    for row in table.rows() {
        let mut scores = Vec::new();
        for &(item, column) in &columns {
            let text = row.text(column);
            let score = match (text, &items[item].coding) {
                ("", _) if options.reading.blank == Some(Blank::Wrong) => Some(0),
                ("" | "NA" | "-1", _) => continue,
                (_, Coding::Key(key)) => option(text).map(|choice| usize::from(choice == *key)),
                (_, Coding::Scores(values)) => values.iter().position(|&value| text.parse() == Ok(value)),
            };
            scores.push((
                item,
                score.ok_or_else(|| row.error(column, format!("`{text}` is not a score")))? as u8,
            ));
            choices.push(option(text).unwrap_or(Responses::NO_CHOICE));
        }
        builder.push(row.text(id), scores);
    }
    let mut responses = builder.finish();
    responses.reading = options.reading.clone();
    if items.iter().any(|item| matches!(item.coding, Coding::Key(_))) {
        responses.choices = choices;
    }
    Ok(described.into_iter().fold(responses, |responses, column| {
        let mut levels = IndexSet::new();
        let of_row =
            table.rows().map(|row| levels.insert_full(row.text(column).to_owned()).0 as u32).collect();
        let name = table.header()[column].clone();
        responses.with_attribute(Attribute { name, levels: levels.into_iter().collect(), of_row })
    }))
}
