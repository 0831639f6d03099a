//! The table of questions.

use std::path::Path;

use foldhash::HashMap;
use thetabox_core::MAX_OPTIONS;

use super::text::{self, fold, heading_key, option_letter, option_position, quoted};
use super::{Table, TableRow, limits};
use crate::{Error, Result};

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
        Self::from_table(&Table::read_sheet(path, None, &["item", "key"])?)
    }

    /// Reads the contents of an items file, which errors call `name`.
    pub fn parse(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        Self::from_table(&Table::parse(name, bytes)?)
    }

    fn from_table(table: &Table) -> Result<Self> {
        let columns = Columns::find(table)?;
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
        let mut topics = HashMap::default();
        let item = |row: TableRow<'_>| {
            let options = columns.options(row)?;
            // `Number` and `number` are one topic, spelled as it first was.
            let topic = cell(row, columns.topic)
                .map(|(_, topic)| topics.entry(fold(topic)).or_insert_with(|| topic.to_owned()).clone());
            Ok(SheetItem {
                name: row.text(columns.name).to_owned(),
                question: cell(row, columns.question).map_or("", |(_, question)| question).to_owned(),
                key: columns.key(row, options.len())?,
                options,
                topic,
                enemies: columns.enemies(row, |name| Some(by_name.get(&fold(name))?.1))?,
                pretest: columns.pretest(row)?,
            })
        };
        let items: Vec<_> = table.rows().map(item).collect::<Result<_>>()?;
        columns.check_keys_are_positions(table, &items)?;
        Ok(Self { items })
    }
}

/// A cell that holds something, with its column.
fn cell<'t>(row: TableRow<'t>, column: Option<usize>) -> Option<(usize, &'t str)> {
    column.map(|column| (column, row.text(column))).filter(|(_, text)| !text.is_empty())
}

struct Columns {
    name: usize,
    question: Option<usize>,
    options: Vec<usize>,
    key: Option<usize>,
    topic: Option<usize>,
    enemies: Option<usize>,
    pretest: Option<usize>,
}

impl Columns {
    fn find(table: &Table) -> Result<Self> {
        let any = |names: &[&str]| names.iter().find_map(|name| table.column(name));
        let question = any(&["question", "question text", "stem", "問題文"]);
        let option = |position: u8| {
            let labels = [option_letter(position).to_owned(), (position + 1).to_string()];
            let mut prefixes = ["option", "choice", "選択肢"].into_iter();
            prefixes
                .find_map(|prefix| labels.iter().find_map(|label| table.column(&format!("{prefix}{label}"))))
        };
        let mut options: Vec<_> = (0..MAX_OPTIONS as u8).map_while(option).collect();
        if options.is_empty() && question.is_some() {
            options =
                (0..MAX_OPTIONS as u8).map_while(|position| table.column(option_letter(position))).collect();
        }
        let columns = Self {
            name: any(&["item", "item id", "item name", "id", "問題番号"])
                .map_or_else(|| table.require("item"), Ok)?,
            question,
            options,
            key: any(&["key", "answer key", "correct answer", "answer", "correct", "正解", "正答"]),
            topic: any(&["topic", "分野"]),
            enemies: any(&["enemies", "enemy"]),
            pretest: table.column("pretest"),
        };
        columns.refuse_near_misses(table)?;
        if columns.key.is_none() && columns.question.is_none() {
            table.require("key")?;
        }
        Ok(columns)
    }

    /// Columns of the office's own are welcome, but a misspelt one would lose its keys or rules unnoticed.
    fn refuse_near_misses(&self, table: &Table) -> Result<()> {
        let known = [
            ("question", self.question),
            ("key", self.key),
            ("topic", self.topic),
            ("enemies", self.enemies),
            ("pretest", self.pretest),
        ];
        for (column, heading) in table.header().iter().enumerate() {
            if column == self.name
                || self.options.contains(&column)
                || known.iter().any(|it| it.1 == Some(column))
            {
                continue;
            }
            let heading = heading_key(heading);
            let is_near = |name: &str| strsim::damerau_levenshtein(&heading, name) <= 1 + name.len() / 7;
            if let Some((name, _)) = known.iter().find(|(name, found)| found.is_none() && is_near(name)) {
                return Err(
                    table.heading_error(column, format!("did you mean `{name}`? Correct or rename it"))
                );
            }
            if is_near("optiona") && heading != "optional" {
                let last = option_letter(MAX_OPTIONS as u8 - 1).to_lowercase();
                let rule =
                    format!("options go in option_a, option_b, … up to option_{last}, with none left out");
                return Err(table.heading_error(column, rule));
            }
        }
        Ok(())
    }

    fn options(&self, row: TableRow<'_>) -> Result<Vec<String>> {
        let count =
            self.options.iter().rposition(|&column| !row.text(column).is_empty()).map_or(0, |last| last + 1);
        let option = |&column: &usize| match row.text(column) {
            "" => Err(row.error(column, "this option is empty, but a later one is not; close the gap")),
            option => Ok(option.to_owned()),
        };
        self.options[..count].iter().map(option).collect()
    }

    fn key(&self, row: TableRow<'_>, options: usize) -> Result<Option<u8>> {
        let Some((column, key)) = cell(row, self.key).filter(|(_, key)| !text::is_absent(&fold(key))) else {
            return Ok(None);
        };
        let options = if options == 0 { MAX_OPTIONS } else { options };
        option_position(key).filter(|&position| usize::from(position) < options).map(Some).ok_or_else(|| {
            let last = option_letter(options as u8 - 1);
            let rule = format!("give one letter from A to {last}, or a number from 1 to {options}");
            row.error(column, format!("{} is not one of the options; {rule}", quoted(key)))
        })
    }

    /// Among the options 2, 3, 4 and 5, the key 3 may be the third option or the second. It is taken for a
    /// position only if the sheet has no letters for keys, and some key that cannot be an option's text.
    fn check_keys_are_positions(&self, table: &Table, items: &[SheetItem]) -> Result<()> {
        let keyed = table.rows().zip(items).filter_map(|(row, item)| Some((row, item, cell(row, self.key)?)));
        let spelled_at = |item: &SheetItem, key: &str| item.options.iter().position(|option| option == key);
        let is_number = |key: &str| text::number(key).is_some();
        let are_positions = keyed.clone().all(|(_, _, (_, key))| is_number(key))
            && keyed.clone().any(|(_, item, (_, key))| spelled_at(item, key).is_none());
        for (row, item, (column, key)) in keyed.filter(|_| !are_positions) {
            if is_number(key)
                && spelled_at(item, key).is_some_and(|position| Some(position as u8) != item.key)
            {
                let doubt =
                    format!("{key} could be an option's position or its text; give the key as a letter");
                return Err(row.error(column, doubt));
            }
        }
        Ok(())
    }

    fn enemies<'t>(&self, row: TableRow<'_>, find: impl Fn(&str) -> Option<&'t str>) -> Result<Vec<String>> {
        let Some((column, list)) = cell(row, self.enemies) else { return Ok(Vec::new()) };
        let pieces = list.split([',', ';', '|', '、', '\n']).map(str::trim);
        // A space separates names, unless it is part of one.
        let names = pieces.flat_map(|piece| {
            find(piece).map_or_else(|| piece.split_whitespace().collect(), |_| vec![piece])
        });
        let enemy = |name| {
            find(name)
                .map(str::to_owned)
                .ok_or_else(|| row.error(column, format!("there is no item {}", quoted(name))))
        };
        names.filter(|name| !text::is_absent(&fold(name))).map(enemy).collect()
    }

    fn pretest(&self, row: TableRow<'_>) -> Result<bool> {
        let Some((column, mark)) = cell(row, self.pretest) else { return Ok(false) };
        match (&*fold(mark), text::number(mark)) {
            ("yes" | "y" | "true" | "x" | "○" | "✓", _) | (_, Some(1.0)) => Ok(true),
            ("no" | "n" | "false" | "×", _) | (_, Some(0.0)) => Ok(false),
            (folded, _) if text::is_absent(folded) => Ok(false),
            _ => Err(row.error(column, format!("{} is neither yes nor no", quoted(mark)))),
        }
    }
}
