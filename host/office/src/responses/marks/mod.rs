//! Tables of marks for written answers, as `collect --written` and `thetabox-writing` write them.
//!
//! [`columns`] tells such a table from responses, this module gathers the marks of all of them, and [`join`] adds
//! those to the same examinees' other responses.

mod columns;
mod entered;
mod given;
mod join;

use std::hash::BuildHasher;

pub use columns::MarkColumns;
use foldhash::fast::{FixedState, RandomState};
pub(crate) use given::Given;
use indexmap::IndexMap;
use indexmap::map::Entry;
use thetabox_files::Place;
use thetabox_files::tables::{Header, Stream};
use thetabox_files::text::{clean, fold, letters, quoted};
use thetabox_stats::responses::{Account, Mark};

use super::part::Names;
use super::request::Request;
use super::token;
use crate::{Error, Result, limits};

/// What one row says of an answer.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Verdict {
    /// The cell is empty, and the answer is not known to be.
    Unmarked,
    /// Both the answer and its mark are empty.
    Unanswered,
    /// The cell says that the question was not given.
    LeftOut,
    Marked(Mark),
}

#[derive(Debug, Clone, Copy)]
struct MarkCell {
    verdict: Verdict,
    /// The digest of the text that was marked, if the row has it.
    answer: Option<u64>,
    file: usize,
    line: u32,
}

/// The marks of every table so far.
#[derive(Default)]
pub(crate) struct Marks {
    files: Vec<(Header, MarkColumns)>,
    ids: Names,
    /// Each question's first spelling, by its folded name.
    questions: IndexMap<String, String, RandomState>,
    /// By examinee and question.
    cells: IndexMap<(u32, usize), MarkCell, RandomState>,
    /// How many of a scorer's marks gave way to a person's.
    overruled: usize,
}

impl Marks {
    pub(super) fn read(
        &mut self,
        mut stream: Stream<'_>,
        header: Header,
        columns: MarkColumns,
        request: &Request<'_>,
        account: &mut Account,
    ) -> Result<()> {
        let facts = format!("marks from {}", quoted(&header.headings[columns.mark]));
        account.files.push((header.path.display().to_string(), facts));
        account.left_out.extend(columns.others.iter().map(|&column| header.headings[column].clone()));
        self.files.push((header.clone(), columns.clone()));
        let (file, mut tokeniser) = (self.files.len() - 1, request.tokeniser.clone());
        let (mut rows, mut has_answers) = (Vec::new(), false);
        while let Some(block) = stream.next_block()? {
            block.each(|record| {
                let (line, cells) = (record.line, record.map(clean).collect::<Vec<_>>());
                let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
                if cells.iter().all(|cell| cell.is_empty()) {
                    return Ok(());
                }
                let name = |column| match header.name(line, column, cell(column))? {
                    "" => Err(header.cell_error(line, column, "this cell is empty; fill it in")),
                    name => Ok(name),
                };
                let (id, question) = (name(columns.id)?, name(columns.question)?);
                if request.ignored.contains(&fold(question)) {
                    account.left_out.insert(question.to_owned());
                    return Ok(());
                }
                let is_answered = columns.answer.is_none_or(|column| !cell(column).is_empty());
                has_answers |= is_answered;
                let verdict = verdict(cell(columns.mark), is_answered, &mut tokeniser)
                    .map_err(|fault| header.cell_error(line, columns.mark, fault))?;
                let entry = self.questions.entry(fold(question));
                let answer = columns.answer.filter(|_| is_answered).map(|column| digest(cell(column)));
                rows.push(((self.ids.number(id), entry.index()), MarkCell { verdict, answer, file, line }));
                entry.or_insert_with(|| question.to_owned());
                Ok::<_, Error>(())
            })?;
        }
        if self.questions.len() > limits::ITEMS {
            return Err(stream.source.error(limits::passed(limits::ITEMS, "items")).into());
        }
        for (key, mut cell) in rows {
            // A column with no answer at all was cleared, so an empty cell does not mean that none was written.
            if !has_answers && cell.verdict == Verdict::Unanswered {
                cell.verdict = Verdict::Unmarked;
            }
            self.add(key, cell)?;
        }
        Ok(())
    }

    /// One table may fill in what another left empty, and a person's mark replaces a scorer's.
    fn add(&mut self, key: (u32, usize), new: MarkCell) -> Result<()> {
        let old = match self.cells.entry(key) {
            Entry::Vacant(place) => {
                place.insert(new);
                return Ok(());
            }
            Entry::Occupied(place) => *place.get(),
        };
        let weight = |cell: MarkCell| match cell.verdict {
            Verdict::Unmarked => 0,
            _ if self.files[cell.file].1.is_scorers => 1,
            Verdict::Unanswered => 2,
            _ => 3,
        };
        let (least, is_tied) = (weight(old).min(weight(new)), weight(old) == weight(new));
        if old.file == new.file || (is_tied && old.verdict != new.verdict) {
            let (answer, path) = (self.describe(key), self.files[old.file].0.path.display());
            return Err(self
                .place(new)
                .error(format!("{answer} is in row {} of {path} too; keep one", old.line))
                .into());
        }
        if weight(new) > weight(old) {
            self.cells[&key] = new;
        }
        self.overruled += usize::from(least == 1 && old.verdict != new.verdict);
        Ok(())
    }

    fn describe(&self, (examinee, question): (u32, usize)) -> String {
        let (id, question) = (&self.ids.0[examinee as usize], &self.questions[question]);
        format!("the answer of {} to {}", quoted(id), quoted(question))
    }

    fn place(&self, cell: MarkCell) -> Place {
        let (header, columns) = &self.files[cell.file];
        header.place(cell.line, columns.mark)
    }
}

fn verdict(cell: &str, is_answered: bool, tokeniser: &mut token::Tokeniser) -> Result<Verdict, String> {
    match tokeniser.of(cell) {
        token::EMPTY if cell.is_empty() && is_answered => Ok(Verdict::Unmarked),
        token::EMPTY if cell.is_empty() => Ok(Verdict::Unanswered),
        // A marker may mean no marks by N/A.
        token::NOT_GIVEN if cell == "NA" || tokeniser.of_listed(cell).is_some() => Ok(Verdict::LeftOut),
        token::WRONG | token::SKIPPED => Ok(Verdict::Marked(Mark::whole(0))),
        token::RIGHT => Ok(Verdict::Marked(Mark::whole(1))),
        _ => cell.parse().map(Verdict::Marked).map_err(|()| {
            format!(
                "{} is not a mark; write a number from 0, such as 3 or 2.5, or NA if the question was not given",
                quoted(cell)
            )
        }),
    }
}

/// Tells answers apart by their letters and digits, which a spreadsheet's handling of spaces and quotes leaves alone.
pub(super) fn digest(answer: &str) -> u64 {
    FixedState::default().hash_one(letters(answer))
}
