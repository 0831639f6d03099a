//! The key of a table's row: an option, a number or a short text.

use thetabox_core::Marking;
use thetabox_core::format::MAX_OPTIONS;
use thetabox_files::Result;
use thetabox_files::tables::{Table, TableRow};
use thetabox_files::text::{self, fold, quoted};
use thetabox_stats::responses::{Mark, option_letter, option_position};

use super::columns::{Columns, cell, yes_or_no};
use super::kind::Kind;
use crate::questions::{SheetItem, TypedKey, Written};

/// What parts the alternatives of a key.
const BARS: [char; 3] = ['|', '｜', '\n'];

/// Reads keys in the light of the whole table.
pub(super) struct Keys<'c> {
    columns: &'c Columns,
    /// Whether a question with no options and no type takes a typed answer. A table may also just leave options out.
    has_typed_rows: bool,
    has_numbered_options: bool,
}

impl<'c> Keys<'c> {
    pub fn new(table: &Table, columns: &'c Columns) -> Self {
        let is_keyed = |row: &TableRow<'_>| {
            !matches!(
                cell(*row, columns.kind).and_then(|(_, name)| Kind::named(name)),
                Some(Kind::Written(_))
            )
        };
        let keys = || table.rows().filter(is_keyed).filter_map(|row| Some((row, key_cell(row, columns)?.1)));
        let has_options =
            |row| columns.options.first().is_some_and(|&first| cell(row, Some(first)).is_some());
        let others = keys().filter(|(_, key)| option_position(key).is_none()).count();
        let letters = keys().filter(|(_, key)| is_letter(key)).count();
        Self {
            columns,
            has_typed_rows: table.rows().any(has_options) || others > letters,
            has_numbered_options: keys().any(|(row, key)| has_options(row) && !is_letter(key)),
        }
    }

    /// Fills in the key of an item that has its question and options.
    pub fn read(&self, row: TableRow<'_>, item: &mut SheetItem) -> Result<()> {
        let columns = self.columns;
        let (kind, tolerance) = (self.kind(row, item)?, cell(row, columns.tolerance));
        let tolerance = tolerance.filter(|(_, tolerance)| !text::is_absent(&fold(tolerance)));
        if let Some((column, _)) =
            tolerance.filter(|(_, it)| kind != Kind::Number && text::number(it) != Some(0.0))
        {
            return Err(row.error(column, "only a key that is one number can have a tolerance"));
        }
        // A written question's key, if it has one, is a model answer for the marker.
        if let Kind::Written(usual) = kind {
            item.written = Some(written_terms(usual, row, columns)?);
            return Ok(());
        }
        if let Some((column, marks)) = cell(row, columns.marks).filter(|(_, it)| !text::is_absent(&fold(it)))
        {
            let marks = marks
                .parse()
                .map_err(|()| row.error(column, format!("{} is not a number of marks", quoted(marks))))?;
            item.weight = Some(marks).filter(|&marks| marks != Mark::whole(1));
        }
        if kind == Kind::Choice {
            item.key = self.position(row, item.options.len())?;
            return Ok(());
        }
        let no_key = || {
            let fault = "a typed answer needs a key; if a person marks it, give it the type written";
            row.error(columns.key.unwrap_or(columns.name), fault)
        };
        let (column, key) = cell(row, columns.key).ok_or_else(no_key)?;
        let typed = match (kind, tolerance) {
            (Kind::Number, Some((_, tolerance))) => {
                TypedKey::number(&format!("{key} ± {}", tolerance.trim_start_matches('±')))
            }
            (Kind::Number, None) if !key.contains(BARS) => TypedKey::number(key),
            _ => {
                let key = key.replace("\\|", "\0");
                let answers = key.split(BARS).map(|answer| answer.trim().replace('\0', "|"));
                TypedKey::text(answers.collect(), yes_or_no(row, columns.match_case)?)
            }
        };
        item.typed = Some(typed.map_err(|fault| row.error(column, fault))?);
        Ok(())
    }

    fn kind(&self, row: TableRow<'_>, item: &SheetItem) -> Result<Kind> {
        if let Some((column, name)) =
            cell(row, self.columns.kind).filter(|(_, it)| !text::is_absent(&fold(it)))
        {
            return match Kind::named(name) {
                None => Err(row.error(
                    column,
                    format!("{} cannot be asked; use choice, number, text, written or essay", quoted(name)),
                )),
                Some(kind) if kind == Kind::Choice || item.options.is_empty() => Ok(kind),
                Some(_) => Err(row.error(column, "a typed answer has no options; clear them, or this cell")),
            };
        }
        let has_tolerance =
            cell(row, self.columns.tolerance).is_some_and(|(_, it)| !text::is_absent(&fold(it)));
        let may_be_typed = has_tolerance || (self.has_typed_rows && !item.question.is_empty());
        let Some((column, key)) =
            key_cell(row, self.columns).filter(|_| may_be_typed && item.options.is_empty())
        else {
            return Ok(Kind::Choice);
        };
        if is_letter(key) || (self.has_numbered_options && !has_tolerance && option_position(key).is_some()) {
            return Err(row.error(column, format!(
                "{} could be an option, but the row has none; add them, or put number or text in a column `type`",
                quoted(key)
            )));
        }
        let plain = Marking::plain_form(key);
        let is_numeric = plain
            .chars()
            .all(|letter| letter.is_ascii_digit() || letter.is_whitespace() || "-.,'".contains(letter));
        match Kind::of_key(&plain, has_tolerance) {
            // These commas part the members of a list.
            _ if key.contains(['、', '،']) => Ok(Kind::Text),
            // Read as text, this key would accept one spelling of the number and no other.
            Kind::Text
                if is_numeric
                    && plain
                        .split(|it: char| !it.is_ascii_digit())
                        .skip(1)
                        .any(|digits| digits.len() == 3) =>
            {
                Err(row.error(
                    column,
                    format!(
                        "write {} without marks between its thousands, or give it the type text",
                        quoted(key)
                    ),
                ))
            }
            kind => Ok(kind),
        }
    }

    fn position(&self, row: TableRow<'_>, options: usize) -> Result<Option<u8>> {
        let Some((column, key)) = key_cell(row, self.columns) else { return Ok(None) };
        let typed =
            if options == 0 { "; for a typed answer, put number or text in a column `type`" } else { "" };
        let options = if options == 0 { MAX_OPTIONS } else { options };
        option_position(key).filter(|&position| usize::from(position) < options).map(Some).ok_or_else(|| {
            let last = option_letter(options as u8 - 1);
            let rule = format!("give one letter from A to {last}, or a number from 1 to {options}");
            row.error(column, format!("{} is not one of the options; {rule}{typed}", quoted(key)))
        })
    }

    /// Among the options 2, 3, 4 and 5, the key 3 may be the third option or the second. It is taken for a
    /// position only if the sheet has no letters for keys, and some key that cannot be an option's text.
    pub fn check_positions(&self, table: &Table, items: &[SheetItem]) -> Result<()> {
        let chosen = table.rows().zip(items).filter(|(_, item)| item.key.is_some());
        let keyed = chosen.filter_map(|(row, item)| Some((row, item, key_cell(row, self.columns)?)));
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
}

/// `Na` is sodium, and `NA` is no key.
fn key_cell<'t>(row: TableRow<'t>, columns: &Columns) -> Option<(usize, &'t str)> {
    cell(row, columns.key).filter(|(_, key)| *key == "Na" || !text::is_absent(&fold(key)))
}

fn is_letter(key: &str) -> bool {
    option_position(key).is_some() && !key.contains(char::is_numeric)
}

/// The `usual` terms, with the limit and marks of a table's row.
fn written_terms(usual: Written, row: TableRow<'_>, columns: &Columns) -> Result<Written> {
    let read = |column, parse: fn(Written, &str) -> Result<Written, String>, terms| match cell(row, column)
        .filter(|(_, cell)| !text::is_absent(&fold(cell)))
    {
        Some((column, cell)) => parse(terms, cell).map_err(|fault| row.error(column, fault)),
        None => Ok(terms),
    };
    read(columns.marks, Written::worth, read(columns.limit, Written::limited, usual)?)
}
