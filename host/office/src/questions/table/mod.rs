//! Questions in a table, a row each.

use columns::{Columns, cell, yes_or_no};
pub(super) use columns::{KEY, NAME, QUESTION};
use foldhash::HashMap;
use keys::Keys;
use thetabox_files::tables::{Loss, Table, TableRow, UnusedColumns};
use thetabox_files::text::{fold, quoted};
use thetabox_files::{Error, Progress, Result};

use super::SheetItem;
use crate::limits;

mod columns;
mod formatted;
mod keys;
mod kind;
mod unread;

pub(super) fn read(table: &Table, losses: &[Loss], progress: Progress<'_>) -> Result<Vec<SheetItem>> {
    let unused = UnusedColumns::of(table);
    let columns = Columns::find(&unused)?;
    unread::refuse_needed(&unused, &columns)?;
    unused.report(progress);
    if columns.key.is_none() && columns.question.is_none() {
        table.require("key")?;
    }
    match table.rows().len() {
        0 => return Err(Error::file(table.path(), "there are no items below the header")),
        1..=limits::ITEMS => {}
        _ => return Err(Error::file(table.path(), limits::passed(limits::ITEMS, "items"))),
    }
    let mut by_name = HashMap::default();
    for row in table.rows() {
        let name = row.text(columns.name);
        if name.is_empty() {
            return Err(row.error(columns.name, "the item has no name"));
        }
        if let Some((line, _)) = by_name.insert(fold(name), (row.line(), name)) {
            return Err(row.error(columns.name, format!("{} is repeated from row {line}", quoted(name))));
        }
    }
    formatted::refuse_losses(table, &columns, losses)?;
    let (mut topics, keys) = (HashMap::default(), Keys::new(table, &columns));
    let item = |row: TableRow<'_>| {
        // `Number` and `number` are one topic, spelled as it first was.
        let topic = cell(row, columns.topic)
            .map(|(_, topic)| topics.entry(fold(topic)).or_insert_with(|| topic.to_owned()).clone());
        let mut item = SheetItem {
            name: row.text(columns.name).to_owned(),
            question: cell(row, columns.question).map_or("", |(_, question)| question).to_owned(),
            options: columns.options(row)?,
            image: columns.image(row)?,
            topic,
            enemies: columns.enemies(row, |name| Some(by_name.get(&fold(name))?.1))?,
            pretest: yes_or_no(row, columns.pretest)?,
            ..SheetItem::default()
        };
        keys.read(row, &mut item)?;
        Ok(item)
    };
    let items: Vec<_> = table.rows().map(item).collect::<Result<_>>()?;
    keys.check_positions(table, &items)?;
    Ok(items)
}
