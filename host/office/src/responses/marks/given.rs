//! The marks as they were given, for adding up.

use std::path::Path;

use thetabox_files::Progress;
use thetabox_files::tables::{Sought, Source, Stream};
use thetabox_files::text::{fold, listed};
use thetabox_stats::responses::{Account, Known, Mark};

use super::{MarkColumns, Verdict, digest};
use crate::error::ResponsesError;
use crate::responses::request::Request;
use crate::responses::{Marks, ReadOptions, headings};
use crate::{Error, Result};

/// What the tables say of one answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Given {
    Mark(Mark),
    /// The question does not count for this examinee.
    Excused,
    Nothing,
}

impl Marks {
    /// Reads tables that must all be of marks.
    pub fn read_all(paths: &[impl AsRef<Path>], progress: Progress<'_>) -> Result<Self> {
        let (options, mut marks) = (ReadOptions::default(), Self::default());
        let request =
            Request::new(Known { items: &[], is_closed: false, reading: &options.reading }, &options);
        let sought = Sought { headings: headings::ID, ..Sought::noting(progress) };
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
                    return Err(self.place(cell).error(format!("{} {fault}", self.describe(key))).into());
                }
                match most.map(|most| Mark::whole(most.into())).filter(|&most| mark > most) {
                    Some(available) => {
                        Err(Error::at(self.place(cell), ResponsesError::AboveAvailable { mark, available }))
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
