//! The table in which a teacher types the answers: a row for each examinee, and a column for each printed number.
//!
//! Its last headings hold the forms' codes, so it needs no other file but the bank.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use thetabox_core::{ItemId, Question};
use thetabox_files::tables::{Table, TableRow, TableWriter, UnusedColumns};
use thetabox_files::text::{fold, heading_key, is_dash, listed, quoted};
use thetabox_files::{Progress, headings};
use thetabox_stats::responses::Mark;

use super::cell;
use super::form::{Form, FormCode, FormQuestion};
use crate::Result;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:q|question|問)? ?(\d+)(?: \(mark[^)]*\))?$").expect("the pattern is valid")
});

pub(crate) fn write_template(path: &Path, forms: &[Form]) -> Result<()> {
    let longest = forms.iter().map(|form| form.questions.len()).max().unwrap_or(0);
    let numbers = (1..=longest).map(|number| heading_of(number, forms));
    let codes = forms.iter().map(|form| format!("keep for {}: {}", form.code.label(), form.code.text()));
    let header: Vec<String> = ["id".into(), "form".into()].into_iter().chain(numbers).chain(codes).collect();
    let mut table = TableWriter::create(Some(path), &header)?;
    table.keep_typed_text(header.len())?;
    Ok(table.finish()?)
}

/// Shuffled forms can give one number to a written question in some, and to another kind in the rest.
fn heading_of(number: usize, forms: &[Form]) -> String {
    let is_written = |form: &&Form| matches!(form.questions.get(number - 1), Some(FormQuestion::Written(_)));
    match Vec::from_iter(forms.iter().filter(is_written).map(|form| form.code.letter())) {
        letters if letters.is_empty() => number.to_string(),
        letters if letters.len() == forms.len() => format!("{number} (mark)"),
        letters => format!("{number} (mark in {})", letters.join(" ")),
    }
}

pub(crate) fn is_template(header: &[String]) -> bool {
    header.iter().any(|heading| FormCode::all_in(heading).next().is_some())
}

/// A table of typed answers, with its columns found.
pub(crate) struct AnswerTable<'t> {
    pub table: &'t Table,
    id: usize,
    form: usize,
    /// The column of each printed number.
    numbers: BTreeMap<usize, usize>,
}

/// One row of it.
pub(crate) struct AnswerSheet {
    /// For each of the form's items, the reply as [`cell::read`] gives it.
    pub replies: Vec<Option<String>>,
    /// For each written question, whether it was answered, and any mark with its column.
    pub written: Vec<(bool, Option<(Mark, usize)>)>,
}

impl<'t> AnswerTable<'t> {
    /// Whether a table is meant as one, even if it lacks the forms' codes.
    pub fn resembles(table: &Table) -> bool {
        is_template(table.header())
            || (table.column("form").is_some() && table.header().iter().any(|it| number_in(it) == Some(1)))
    }

    pub fn new(table: &'t Table, progress: Progress<'_>) -> Result<Self> {
        let (columns, mut numbers) = (UnusedColumns::of(table), BTreeMap::new());
        let take = |names: &[&str]| columns.take(names).map_or_else(|| table.require(names[0]), Ok);
        let (id, form) = (take(headings::ID)?, take(&["form"])?);
        for (column, heading) in table.header().iter().enumerate() {
            if let Some(number) = number_in(heading)
                && numbers.insert(number, columns.take_at(column)).is_some()
            {
                return Err(table.heading_error(column, "an earlier column has the same number").into());
            }
        }
        columns.report(progress);
        Ok(Self { table, id, form, numbers })
    }

    pub fn id(&self, row: TableRow<'t>) -> &'t str {
        row.text(self.id)
    }

    /// Whether a row has no answer. Its id and form may have been filled in for the whole class.
    pub fn is_unused(&self, row: TableRow<'_>) -> bool {
        self.numbers.values().all(|&column| row.text(column).is_empty())
    }

    /// The position of a row's form among `codes`. Its letter alone could be that of another printing.
    pub fn form_of(&self, row: TableRow<'_>, codes: &[&FormCode]) -> Result<usize, String> {
        let cell = row.text(self.form);
        let key = heading_key(&cell.replace('ー', ""));
        let named: Vec<_> = (0..codes.len()).filter(|&at| heading_key(&codes[at].label()) == key).collect();
        let labels = || listed(codes.iter().map(|code| code.label()));
        match named[..] {
            [only] => Ok(only),
            [] if key.len() <= 1 => Err(format!(
                "type the form's letter and its three digits from the answer sheet; the forms are {}",
                labels()
            )),
            [] => Err(format!(
                "there is no form {}, only {}; if the sheet is from another printing, give that one's key page too",
                quoted(cell),
                labels()
            )),
            _ => Err(format!("two printings have a form {}; score them apart", quoted(cell))),
        }
    }

    /// Reads a row by the keys of `question`, or says what is wrong with each cell that cannot be read.
    pub fn read<'q>(
        &self,
        row: TableRow<'_>,
        form: &Form,
        question: impl Fn(ItemId) -> Option<Question<'q>>,
        marks_available: &[Option<u8>],
    ) -> Result<AnswerSheet, String> {
        let (replies, written) = (vec![None; form.items().len()], vec![(false, None); marks_available.len()]);
        let (mut sheet, mut faults) = (AnswerSheet { replies, written }, Vec::new());
        for (&printed, number) in form.questions.iter().zip(1..) {
            let column = self.numbers.get(&number).copied();
            let cell = column.map(|column| row.text(column));
            let outcome = match printed {
                FormQuestion::Item(at) => (cell.zip(question(form.items()[at])))
                    .ok_or_else(|| "the table has no column for it".into())
                    .and_then(|(cell, question)| cell::read(cell, &question, &form.orders[at]))
                    .map(|reply| sheet.replies[at] = reply),
                FormQuestion::Written(place) => {
                    let place = usize::from(place);
                    written_mark(cell.unwrap_or_default(), marks_available[place])
                        .map(|(is_answered, mark)| sheet.written[place] = (is_answered, mark.zip(column)))
                }
            };
            faults.extend(outcome.err().map(|fault| (number, fault)));
        }
        let is_printed = |number| (1..=form.questions.len()).contains(number);
        let strays = self.numbers.iter().filter(|it| !is_printed(it.0) && !row.text(*it.1).is_empty());
        faults.extend(strays.map(|(&number, _)| (number, "this form has no such question".into())));
        let faults: Vec<_> =
            faults.iter().map(|(number, fault)| format!("question {number}: {fault}")).collect();
        if faults.is_empty() { Ok(sheet) } else { Err(faults.join("\n  ")) }
    }
}

fn number_in(heading: &str) -> Option<usize> {
    NUMBER.captures(&fold(heading))?[1].parse().ok()
}

/// An empty cell is an answer that is still to mark, and a dash is no answer.
fn written_mark(cell: &str, most: Option<u8>) -> Result<(bool, Option<Mark>), String> {
    let most = most.unwrap_or(u8::MAX);
    match cell.parse::<Mark>() {
        _ if cell.is_empty() => Ok((true, None)),
        _ if is_dash(&fold(cell)) => Ok((false, Some(Mark::whole(0)))),
        Ok(mark) if mark <= Mark::whole(most.into()) => Ok((true, Some(mark))),
        _ => {
            Err(format!("{} is not a mark from 0 to {most}; type the mark, or - for no answer", quoted(cell)))
        }
    }
}
