//! Each row of a table as a question or a passage.

use foldhash::{HashMap, HashSet};
use thetabox_files::tables::{Looks, Table, TableRow, UnusedColumns};
use thetabox_files::text::{self, fold, listed, quoted};
use thetabox_files::{Error, Progress, Result};

use super::cells::Cells;
use super::columns::{Columns, cell, yes_or_no};
use super::keys::Keys;
use super::kind::Kind;
use super::{feedback, unread};
use crate::content::{Content, Node, Reader};
use crate::limits;
use crate::questions::SheetItem;
use crate::questions::listing::Listing;

pub(in crate::questions) fn read(
    table: &Table,
    looks: Looks,
    reader: &Reader<'_>,
    listing: &mut Listing,
    progress: Progress<'_>,
) -> Result<()> {
    let unused = UnusedColumns::of(table);
    let columns = &Columns::find(&unused)?;
    unread::refuse_needed(&unused, columns)?;
    unused.report(progress);
    if columns.key.is_none() && columns.question.is_none() {
        table.require("key")?;
    }
    match table.rows().len() {
        0 => return Err(Error::file(table.path(), "there are no items below the header")),
        1..=limits::ITEMS => {}
        _ => return Err(Error::file(table.path(), limits::passed(limits::ITEMS, "items"))),
    }
    let cells = Cells::new(columns, reader, looks);
    let mut rows = Rows {
        table,
        keys: Keys::new(table, &cells),
        cells: &cells,
        by_name: HashMap::default(),
        passages: HashMap::default(),
        topics: HashMap::default(),
    };
    table.rows().for_each(|row| _ = rows.by_name.entry(fold(row.text(columns.name))).or_insert(row));
    let is_passage = |row: &TableRow<'_>| columns.kind_named(*row) == Some(Kind::Passage);
    for row in table.rows().filter(is_passage) {
        rows.add_passage(row).or_else(|error| listing.refuse_cell(row.text(columns.name), error))?;
    }
    let mut read = Vec::new();
    for row in table.rows().filter(|row| !is_passage(row)) {
        read.push((row, rows.item(row), listing.remarks.take()));
    }
    let are_positions =
        rows.keys.are_positions(read.iter().filter_map(|(row, item, _)| Some((*row, item.as_ref().ok()?))));
    for (row, item, remarks) in read {
        listing.remarks.replace(remarks);
        listing.row = Some(row.line());
        let name = row.text(columns.name);
        match item.and_then(|item| rows.keys.check_position(row, &item, are_positions).map(|()| item)) {
            Ok(item) => listing.add(format!("row {}", row.line()), name, Ok(item)),
            Err(error) => listing.refuse_cell(name, error)?,
        }
    }
    let named: HashSet<String> = table
        .rows()
        .filter(|row| !is_passage(row))
        .filter_map(|row| Some(fold(cell(row, columns.passage)?.1)))
        .collect();
    let idle = table
        .rows()
        .filter(is_passage)
        .map(|row| row.text(columns.name))
        .filter(|name| !named.contains(&fold(name)));
    let (idle, strays) = (idle.collect::<Vec<_>>(), cells.rows_of_stray_pictures());
    if !idle.is_empty() {
        listing.note(format!(
            "no question names the passage {} in a column `passage`, so it is not used",
            listed(idle)
        ));
    }
    if !strays.is_empty() {
        let strays = listed(strays.iter().map(u64::to_string));
        listing.note(format!(
            "pictures are not used whose top left corner is in no question's row: row {strays}"
        ));
    }
    Ok(())
}

struct Rows<'r> {
    table: &'r Table,
    cells: &'r Cells<'r>,
    keys: Keys<'r>,
    /// The first row with each name.
    by_name: HashMap<String, TableRow<'r>>,
    /// The rows that are passages, by name.
    passages: HashMap<String, Content>,
    /// `Number` and `number` are one topic, spelled as it first was.
    topics: HashMap<String, String>,
}

impl<'r> Rows<'r> {
    fn name(&self, row: TableRow<'r>) -> Result<&'r str> {
        let (column, name) = (self.cells.columns.name, row.text(self.cells.columns.name));
        match self.by_name[&fold(name)].line() {
            _ if name.is_empty() => Err(row.error(column, "the item has no name")),
            first if first != row.line() => {
                Err(row.error(column, format!("{} is repeated from row {first}", quoted(name))))
            }
            _ => Ok(name),
        }
    }

    fn add_passage(&mut self, row: TableRow<'r>) -> Result<()> {
        let (Cells { columns, reader, .. }, name) = (self.cells, self.name(row)?);
        let text = self
            .cells
            .content(row, columns.question)?
            .followed_by(self.cells.content(row, columns.passage)?.nodes().to_vec());
        let (image, media) = self.cells.media(row)?;
        let image =
            image.map(|image| Node::image(reader.image(&image.path.to_string_lossy()), &image.alt, None));
        let passage = text.followed_by(image.into_iter().chain(media));
        if passage.nodes().is_empty() {
            return Err(row.error(columns.question.unwrap_or(columns.name), "the passage is empty"));
        }
        self.passages.insert(fold(name), passage);
        Ok(())
    }

    fn passage(&self, row: TableRow<'_>) -> Result<Option<Content>> {
        let column = self.cells.columns.question.and(self.cells.columns.passage);
        let named = cell(row, column).map(|(column, name)| (column, name, fold(name)));
        match named {
            Some((.., name)) if self.passages.contains_key(&name) => Ok(self.passages.get(&name).cloned()),
            Some((.., name)) if text::is_absent(&name) || text::is_dash(&name) => Ok(None),
            // Shown as a passage, a slip in a name would leave the question without its text.
            Some((column, name, _))
                if name.len() < 30
                    && !name.contains(['$', '\\', '<'])
                    && (!self.passages.is_empty() || (name.is_ascii() && !name.contains(' '))) =>
            {
                Err(row.error(
                    column,
                    format!(
                        "no row of the type passage is named {}; add it, or put the passage itself here",
                        quoted(name)
                    ),
                ))
            }
            _ => Ok(Some(self.cells.content(row, column)?).filter(|passage| !passage.nodes().is_empty())),
        }
    }

    fn item(&mut self, row: TableRow<'r>) -> Result<SheetItem> {
        let (columns, name, passage) = (self.cells.columns, self.name(row)?.to_owned(), self.passage(row)?);
        let mut item = self.keys.read(row)?;
        let (mut image, media) = self.cells.media(row)?;
        image.iter_mut().for_each(|image| {
            image.path = self.table.path().parent().unwrap_or("".as_ref()).join(&image.path)
        });
        item.question = item.question.followed_by(media);
        feedback::read(self.cells, row, &mut item);
        let topic = cell(row, columns.topic)
            .map(|(_, topic)| self.topics.entry(fold(topic)).or_insert_with(|| topic.into()).clone());
        let enemies = columns.enemies(row, |name| Some(self.by_name.get(&fold(name))?.text(columns.name)))?;
        Ok(SheetItem {
            name,
            passage,
            image,
            topic,
            enemies,
            pretest: yes_or_no(row, columns.pretest)?,
            ..item
        })
    }
}
