//! The written answers, as a table for a marker and for `thetabox-writing`.

use std::collections::BTreeSet;
use std::path::Path;

use thetabox_files::headings::WRITTEN_COLUMNS;
use thetabox_files::tables::{Cell, TableWriter};
use thetabox_files::text::printable;

use super::{Collection, Flag, Sitting};
use crate::error::ResultsError;
use crate::{Note, Result};

/// Excel holds 32,767 UTF-16 units in a cell. An answer always fits, but a question with a long passage may not.
const PROMPT_UNITS: usize = 32_000;

impl Collection<'_> {
    /// Writes `id,question,prompt,answer,mark` to a file or to standard output, question by question. Each sitting that
    /// counts has a row for each written question, answered or not. The marks are left empty. If tables of marks were
    /// given, only the answers that they lack have a row.
    pub fn write_written(&self, file: Option<&Path>) -> Result<()> {
        self.require_written()?;
        let mut table = TableWriter::create(file, &WRITTEN_COLUMNS)?;
        for (position, marker) in self.banks.iter().enumerate() {
            let (bank, key) = (&marker.open.bank, &marker.open.key);
            let mut buffer = vec![0; bank.longest_question()];
            for place in 0..bank.written_questions() {
                let question = bank.reveal_written(place, key, &mut buffer)?;
                let alt = question.image.map_or("", |image| image.alt);
                let prompt = for_a_cell(if question.text.is_empty() { alt } else { question.text });
                let needs_mark = |sitting: &&Sitting| !self.has_marks || sitting.unmarked.contains(&place);
                for sitting in self.counted().filter(|sitting| sitting.bank == position).filter(needs_mark) {
                    let answer = printable(&sitting.written[usize::from(place)]);
                    let cells =
                        [&*sitting.examinee, bank.written_name(place).unwrap_or_default(), &prompt, &answer];
                    table.row(cells.map(Cell::Text).into_iter().chain([Cell::Empty]))?;
                }
            }
        }
        Ok(table.finish()?)
    }

    /// The number of written answers in the sittings that count, less the empty ones.
    pub fn written_answers(&self) -> usize {
        self.counted().flat_map(|sitting| &sitting.written).filter(|answer| !answer.is_empty()).count()
    }

    pub(super) fn written_remark(&self) -> Option<Note> {
        let has_questions = self.counted().any(|sitting| !sitting.written.is_empty());
        (has_questions && !self.has_marks).then(|| match self.written_answers() {
            0 => Note::NothingWritten,
            answers => Note::WrittenLeftOut(answers),
        })
    }

    /// Says what the marks in these `tables` from paper did to the scores from kiosks.
    pub(super) fn paper_marks_remark(&self, tables: BTreeSet<String>) -> Option<Note> {
        let is_changed = |sitting: &&Sitting| {
            let is_summed = self.banks[sitting.bank].plain.model().is_none();
            is_summed && !sitting.written.is_empty() && !sitting.flags.contains(&Flag::Paper)
        };
        let changed = Vec::from_iter(self.counted().filter(is_changed));
        let unmarked = changed.iter().filter(|sitting| sitting.flags.contains(&Flag::Unmarked)).count();
        (!tables.is_empty() && !changed.is_empty())
            .then(|| Note::MarksFromPaper { tables: Vec::from_iter(tables), unmarked })
    }

    pub(super) fn require_written(&self) -> Result<()> {
        match self.banks.iter().any(|marker| marker.plain.written_questions() > 0) {
            true => Ok(()),
            false => Err(ResultsError::NoWrittenQuestions { has_marks: self.has_marks }.into()),
        }
    }

    pub(super) fn counted(&self) -> impl Iterator<Item = &Sitting> {
        self.sittings.iter().filter(|sitting| sitting.counts)
    }
}

fn for_a_cell(prompt: &str) -> String {
    let (prompt, mut units) = (printable(prompt), 0);
    let end = prompt.find(|letter: char| {
        units += letter.len_utf16();
        units > PROMPT_UNITS
    });
    end.map_or_else(|| prompt.to_string(), |end| format!("{}…", &prompt[..end]))
}
