//! Whether a collection holds all that its earlier outputs do. Their results may since have been deleted.

use foldhash::HashSet;
use indexmap::IndexSet;
use thetabox_files::outputs::Earlier;
use thetabox_files::tables::Table;
use thetabox_files::text::{counted, fold, letters, listed, printable};
use thetabox_files::{Error, Progress, Result};

use super::Collection;
use super::class::sittings_in;
use super::slips::{SITTING_DIGITS, slips_in};
use crate::Note;

impl Collection<'_> {
    /// Refuses to replace a grid, a table of answers or a gradebook that has a sitting, or where it names none an
    /// examinee, that is not in this collection.
    pub(crate) fn check_covers(&self, table: &Table) -> Result<()> {
        let column = table.header().iter().position(|heading| heading == "sitting");
        let known: HashSet<String> = match column {
            Some(_) => self.sittings.iter().map(|sitting| sitting.id.to_string()).collect(),
            None => self
                .sittings
                .iter()
                .flat_map(|it| it.former_ids.iter().chain([&it.examinee]))
                .cloned()
                .collect(),
        };
        let known: HashSet<String> = known.iter().map(|id| fold(id)).chain([String::new()]).collect();
        let lost = table.rows().filter(|row| !known.contains(&fold(row.text(column.unwrap_or(0)))));
        let lost: IndexSet<&str> = lost.map(|row| row.text(0)).collect();
        if lost.is_empty() {
            return Ok(());
        }
        let contents = format!("the results of {} ({})", counted(lost.len(), "examinee"), listed(lost));
        Err(Error::WouldLose { path: table.path().into(), contents })
    }

    /// Refuses to replace scores, slips, responses or written answers of sittings that are not in this collection.
    pub(crate) fn check_replaces(
        &self,
        earlier: &Earlier,
        responses: &[Table],
        progress: Progress<'_>,
    ) -> Result<()> {
        if let Some(table) = responses.iter().find(|table| !self.covers(table)) {
            let contents =
                format!("a table of other examinees or items, with the columns {}", listed(table.header()));
            return Err(Error::WouldLose { path: table.path().into(), contents });
        } else if earlier.is_empty() {
            return Ok(());
        }
        let ids: Vec<String> = self.sittings.iter().map(|sitting| sitting.id.to_string()).collect();
        let sittings: HashSet<&str> = ids.iter().map(|id| &id[..SITTING_DIGITS]).collect();
        let is_lost = |id: &str| !sittings.contains(id.get(..SITTING_DIGITS).unwrap_or(id));
        // An absentee's row has no sitting, and no score unless a person entered one.
        earlier.check_rows("sitting", "the scores", |sitting, row| match sitting {
            "" => !row.text(super::tables::SCORE_COLUMN).is_empty(),
            sitting => is_lost(sitting),
        })?;
        earlier.check_pages("the results", |page| {
            sittings_in(page).filter(|(_, sitting)| is_lost(sitting)).map(|(id, _)| id.to_owned()).collect()
        })?;
        earlier.check_rows("written", &progress.word(&Note::MarksLeftOut), |marks, _| {
            !marks.is_empty() && !self.has_marks
        })?;
        earlier.check_pages("the slips", |page| {
            slips_in(page).filter(|(_, sitting)| is_lost(sitting)).map(|(id, _)| id.to_owned()).collect()
        })?;

        let mut answers = HashSet::default();
        for sitting in self.sittings.iter().filter(|sitting| !sitting.written.is_empty()) {
            for id in sitting.former_ids.iter().chain([&sitting.examinee]) {
                answers.extend(sitting.written.iter().map(|text| (fold(id), letters(&printable(text)))));
            }
        }
        earlier.check_rows("answer", "the written answers", |answer, row| {
            !answer.is_empty() && !answers.contains(&(fold(row.text(0)), letters(answer)))
        })
    }
}
