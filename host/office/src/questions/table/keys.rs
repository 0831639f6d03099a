//! The key of a table's row: an option, a number or a short text.

use thetabox_core::Marking;
use thetabox_core::format::USUAL_OPTIONS;
use thetabox_files::Result;
use thetabox_files::tables::{Table, TableRow};
use thetabox_files::text::{self, fold, quoted};
use thetabox_stats::responses::{option_among, option_letter, option_position};

use super::cells::Cells;
use super::columns::{Columns, cell, yes_or_no};
use super::kind::{BARS, Kind, alternatives};
use super::parts::Row;
use crate::content::{Content, Markup};
use crate::questions::found::{Answer, Found};
use crate::questions::{SheetItem, TypedKey, Written, cloze};

/// Reads keys in the light of the whole table.
pub(super) struct Keys<'c> {
    cells: &'c Cells<'c>,
    columns: &'c Columns,
    /// Whether a question with no options and no type takes a typed answer. A table may also just leave options out.
    has_typed_rows: bool,
    has_numbered_options: bool,
}

impl<'c> Keys<'c> {
    pub fn new(table: &Table, cells: &'c Cells<'c>) -> Self {
        let columns = cells.columns;
        let is_keyed = |row: &TableRow<'_>| {
            matches!(columns.kind_named(*row), None | Some(Kind::Choice | Kind::Number | Kind::Text))
        };
        let keys = || table.rows().filter(is_keyed).filter_map(|row| Some((row, key_cell(row, columns)?.1)));
        let has_options =
            |row| columns.options.first().is_some_and(|&first| cell(row, Some(first)).is_some());
        let others = keys().filter(|(_, key)| option_position(key).is_none()).count();
        let letters = keys().filter(|(_, key)| is_letter(key)).count();
        Self {
            cells,
            columns,
            has_typed_rows: table.rows().any(has_options) || others > letters,
            has_numbered_options: keys()
                .any(|(row, key)| has_options(row) && key.contains(char::is_numeric) && !key.contains('%')),
        }
    }

    /// A row's question, options, key and marks.
    pub fn read(&self, row: TableRow<'_>) -> Result<SheetItem> {
        let (columns, reader) = (self.columns, self.cells.reader);
        let filled = |column| cell(row, column).filter(|(_, it)| !text::is_absent(&fold(it)));
        let (options, key_column) = (self.cells.options(row)?, columns.key.unwrap_or(columns.name));
        let (source, markup) = columns
            .question
            .map_or(Ok((String::new(), Markup::Plain)), |column| self.cells.source(row, column))?;
        let key = match (cell(row, columns.key), columns.kind_named(row)) {
            (None, _) | (_, Some(Kind::Written(_))) => String::new(),
            (Some((column, _)), kind) => self.cells.key(row, column, kind == Some(Kind::Text))?,
        };
        let (kind, tolerance) =
            (self.kind(row, &key, !source.is_empty(), options.is_empty())?, filled(columns.tolerance));
        if let Some((column, _)) =
            tolerance.filter(|(_, it)| kind != Kind::Number && text::number(it) != Some(0.0))
        {
            return Err(row.error(column, "only a key that is one number can have a tolerance"));
        }
        let question = if kind == Kind::Gaps { Content::default() } else { reader.read(&source, markup) };
        let mut item = SheetItem { question, ..SheetItem::default() };
        // A written question's key, if it has one, is a model answer for the marker.
        if let Kind::Written(usual) = kind {
            return Ok(SheetItem { written: Some(written_terms(usual, row, columns)?), ..item });
        }
        let marks = |(column, marks): (usize, &str)| {
            marks
                .parse()
                .map_err(|()| row.error(column, format!("{} is not a number of marks", quoted(marks))))
        };
        item.set_marks(filled(columns.marks).map(marks).transpose()?);
        let match_case = kind != Kind::Choice && yes_or_no(row, columns.match_case)?;
        let parts = Row { key: &key, options: &options, match_case, reader };
        let answer = match kind {
            Kind::Choice if options.is_empty() || !key.contains(['|', '%']) => {
                item.options =
                    options.iter().map(|(text, markup)| reader.read_option(text, *markup)).collect();
                return Ok(SheetItem { key: self.position(row, options.len())?, ..item });
            }
            Kind::Choice | Kind::Multiple => parts.choice(kind == Kind::Multiple),
            Kind::Order => parts.order(),
            Kind::Match => parts.pairs(),
            Kind::Gaps => {
                parts.gaps(&source, markup).map(|(question, answer)| (answer, item.question = question).0)
            }
            _ if let Some((_, part)) =
                cloze::gap_at(&key, Markup::Plain, reader).filter(|it| it.0 == key.len()) =>
            {
                part.map(Answer::single)
            }
            // Read as text, this key would accept only its own braces.
            _ if key.match_indices('{').any(|(at, _)| cloze::length_at(&key[at..]).is_some()) => {
                Err("a key in braces must be the whole cell; add an answer within them, as in ~=answer"
                    .into())
            }
            _ => {
                let typed = typed(&key, kind, tolerance.map(|it| it.1), match_case)
                    .map_err(|fault| row.error(key_column, fault))?;
                return Ok(SheetItem { typed: Some(typed), ..item });
            }
        };
        let is_whole = filled(columns.partial).is_some() && !yes_or_no(row, columns.partial)?;
        let tags = [("most", columns.limit), ("weights", columns.weights)]
            .map(|(name, column)| Some(format!("{name}={}", filled(column)?.1.replace([',', ';'], " "))));
        let found = |answer: Answer| {
            let tags = tags
                .into_iter()
                .flatten()
                .filter(|tag| kind == Kind::Multiple || !tag.starts_with("most"))
                .collect();
            Found {
                question: item.question,
                answer: answer.all_or_nothing_if(is_whole),
                marks: item.weight,
                tags,
                feedback: Vec::new(),
            }
            .into_item(reader.remarks)
        };
        answer.and_then(found).map_err(|fault| row.error(key_column, fault))
    }

    fn kind(&self, row: TableRow<'_>, key: &str, has_question: bool, lacks_options: bool) -> Result<Kind> {
        if let Some((column, name)) =
            cell(row, self.columns.kind).filter(|(_, it)| !text::is_absent(&fold(it)))
        {
            return match Kind::named(name) {
                None => Err(row.error(
                    column,
                    format!("{} cannot be asked; use choice, multiple, match, order, gaps, number, text, written, essay or passage", quoted(name)),
                )),
                Some(kind) if !kind.is_typed() || lacks_options => Ok(kind),
                Some(_) => Err(row.error(column, "a typed answer has no options; clear them, or this cell")),
            };
        }
        let has_tolerance =
            cell(row, self.columns.tolerance).is_some_and(|(_, it)| !text::is_absent(&fold(it)));
        let may_be_typed = has_tolerance || (self.has_typed_rows && has_question);
        let Some((column, _)) = key_cell(row, self.columns).filter(|_| may_be_typed && lacks_options) else {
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
        let typed = match options {
            0 => "; for a typed answer, put number or text in a column `type`",
            _ => {
                ". If several are to be ticked, put multiple in a column `type`; if any of them is right, write A | C"
            }
        };
        let options = if options == 0 { USUAL_OPTIONS } else { options };
        option_among(key, options).map(Some).ok_or_else(|| {
            let last = option_letter(options.min(26) as u8 - 1);
            let rule = format!("give one letter from A to {last}, or a number from 1 to {options}");
            row.error(column, format!("{} is not one of the options; {rule}{typed}", quoted(key)))
        })
    }

    /// Among the options 2, 3, 4 and 5, the key 3 may be the third option or the second. It is taken for a
    /// position only if the sheet has no letters for keys, and some key that cannot be an option's text.
    pub fn are_positions<'i>(
        &self,
        items: impl Iterator<Item = (TableRow<'i>, &'i SheetItem)> + Clone,
    ) -> bool {
        let mut keyed = items
            .filter(|(_, item)| item.key.is_some())
            .filter_map(|(row, item)| Some((item, key_cell(row, self.columns)?.1)));
        keyed.clone().all(|(_, key)| text::number(key).is_some())
            && keyed.any(|(item, key)| spelled_at(item, key).is_none())
    }

    /// Refuses a key that may be an option's text, unless the sheet's keys [are positions](Self::are_positions).
    pub fn check_position(&self, row: TableRow<'_>, item: &SheetItem, are_positions: bool) -> Result<()> {
        let number =
            key_cell(row, self.columns).filter(|(_, key)| item.key.is_some() && text::number(key).is_some());
        match number
            .filter(|(_, key)| spelled_at(item, key).is_some_and(|position| Some(position as u8) != item.key))
        {
            Some((column, key)) if !are_positions => Err(row.error(
                column,
                format!("{key} could be an option's position or its text; give the key as a letter"),
            )),
            _ => Ok(()),
        }
    }
}

fn spelled_at(item: &SheetItem, key: &str) -> Option<usize> {
    item.options.iter().position(|option| option == key)
}

fn typed(key: &str, kind: Kind, tolerance: Option<&str>, match_case: bool) -> Result<TypedKey, String> {
    match (kind, tolerance) {
        _ if key.is_empty() => {
            Err("a typed answer needs a key; if a person marks it, give it the type written".into())
        }
        (Kind::Number, Some(tolerance)) => {
            TypedKey::number(&format!("{key} ± {}", tolerance.trim_start_matches('±')))
        }
        (Kind::Number, None) if !key.contains(BARS) => TypedKey::number(key),
        _ => TypedKey::text(alternatives(key), match_case),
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
