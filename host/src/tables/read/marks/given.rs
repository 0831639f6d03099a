//! The marks as they were given, for adding up.

use std::hash::BuildHasher;
use std::path::Path;

use foldhash::fast::FixedState;

use super::{MarkColumns, Marks, Verdict};
use crate::tables::read::{Account, Request, headings};
use crate::tables::source::{Sought, Source};
use crate::tables::stream::Stream;
use crate::tables::text::{fold, listed};
use crate::tables::{Mark, ReadOptions};
use crate::{Error, Result};

/// What the tables say of one answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Given {
    Mark(Mark),
    /// The question does not count for this examinee.
    Excused,
    Nothing,
}

/// Tells answers apart by their letters and digits, which a spreadsheet's handling of spaces and quotes leaves alone.
pub(super) fn digest(answer: &str) -> u64 {
    let letters: String = answer.chars().filter(|letter| letter.is_alphanumeric()).collect();
    FixedState::default().hash_one(letters)
}

impl Marks {
    /// Reads tables that must all be of marks.
    pub fn read_all(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let (options, mut marks) = (ReadOptions::default(), Self::default());
        let request = Request::new(&[], false, &options);
        let sought = Sought { headings: headings::ID, ..Sought::default() };
        for path in paths.iter().map(AsRef::as_ref) {
            let (stream, header, sample) = Stream::start(Source::open(path, sought)?, sought)?;
            let columns = MarkColumns::find(&header, &sample, &request)?.ok_or_else(|| {
                let found = listed(&header.headings);
                Error::file(path, format!("a table of marks has id, question and mark, and this has {found}"))
            })?;
            marks.read(stream, header, columns, &request, &mut Account::default())?;
        }
        Ok(marks)
    }

    /// The mark for `answer`. One that was given to another text, or is above `most`, is an error.
    pub fn given(&self, id: &str, question: &str, answer: &str, most: Option<u8>) -> Result<Given> {
        let key = self.ids.0.get_index_of(id).zip(self.questions.get_index_of(&fold(question)));
        let key = key.map(|(examinee, question)| (examinee as u32, question));
        let found = key.and_then(|key| Some((key, *self.cells.get(&key)?)));
        match found.map(|(key, cell)| (key, cell, cell.verdict)) {
            Some((_, _, Verdict::LeftOut)) => Ok(Given::Excused),
            Some((key, cell, Verdict::Marked(mark))) => {
                if cell.answer.is_some_and(|marked| marked != digest(answer)) {
                    let fault = "has another text in the sitting that counts. If the mark is for another sitting or \
                                 exam, delete the row; if the text was only edited here, clear its cell";
                    return Err(self.error(cell, format!("{} {fault}", self.describe(key))));
                }
                match most.filter(|&most| mark > Mark::whole(most.into())) {
                    Some(most) => {
                        Err(self.error(cell, format!("{mark} is more than the question's {most} marks")))
                    }
                    None => Ok(Given::Mark(mark)),
                }
            }
            _ if answer.is_empty() => Ok(Given::Mark(Mark::whole(0))),
            _ => Ok(Given::Nothing),
        }
    }

    /// The questions that have a row.
    pub fn questions(&self) -> impl Iterator<Item = &str> {
        self.questions.values().map(|name| &**name)
    }

    /// The ids that have a row.
    pub fn examinees(&self) -> impl Iterator<Item = &str> {
        self.ids.0.iter().map(|id| &**id)
    }
}
