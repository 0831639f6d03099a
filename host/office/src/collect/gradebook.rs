//! The scores as a file for Moodle's gradebook.
//!
//! Moodle abandons a whole import at one user whom it does not know, and by default at one grade above 100. It erases a
//! grade whose cell is empty, and gives a row with an empty user to the user of the row above.

use std::path::Path;

use thetabox_core::Bank;
use thetabox_files::Progress;
use thetabox_files::tables::{Cell, TableWriter};
use thetabox_files::text::{heading_key, listed, quoted};

use super::catalogue::marks_cell;
use super::marker::Marker;
use super::{Collection, Flag, Sitting};
use crate::Result;
use crate::error::ResultsError;

const ID: &str = "ID number";
const PERCENT: &str = " (%)";
/// What else Moodle can know a user by.
const USER_COLUMNS: [&str; 5] = ["email", "emailaddress", "username", "userid", "メールアドレス"];

/// Whether a gradebook's file could have these headings.
pub(crate) fn is_gradebook_header(header: &[String]) -> bool {
    matches!(header, [id, _, percent, ..] if id == ID && percent.ends_with(PERCENT))
}

impl Collection<'_> {
    /// Writes a row for each examinee with a score, in the CSV that Moodle's gradebook imports.
    pub fn write_gradebook(&self, file: Option<&Path>, progress: Progress<'_>) -> Result<()> {
        let (header, mut rows, mut unknown, mut unscored) =
            (self.gradebook_headings()?, vec![], vec![], vec![]);
        for sitting in self.counted() {
            match self.percent(sitting) {
                _ if sitting.flags.contains(&Flag::Unknown) => unknown.push(&*sitting.examinee),
                None => unscored.push(&*sitting.examinee),
                Some(percent) => {
                    let (id, grade) = (&*sitting.examinee, sitting.grade.as_deref().into());
                    let cells = [id.into(), self.name(id).into(), percent, self.score_cell(sitting), grade];
                    rows.push(Vec::from_iter(cells.into_iter().chain(self.roster_cells(id))));
                }
            }
        }
        for (why, ids) in [("not on the roster", unknown), ("with no score out of a known total", unscored)] {
            if !ids.is_empty() {
                progress.note(&format!("left out of the gradebook, {why} ({}): {}", ids.len(), listed(&ids)));
            }
        }
        let is_unsafe = |&column: &usize| {
            USER_COLUMNS.contains(&&*heading_key(&header[column]))
                && rows.iter().any(|row| row[column] == Cell::Text(""))
        };
        let (left_out, kept): (Vec<_>, Vec<_>) = (0..header.len()).partition(is_unsafe);
        for column in left_out {
            progress.note(&format!(
                "the gradebook lacks the column {}, since Moodle would give a row in which it is empty to another user",
                quoted(&header[column])
            ));
        }
        if self.counted().any(|sitting| sitting.estimate.is_some()) {
            progress.note(
                &"the gradebook's % is the share of all the bank's marks that each score predicts, since Moodle takes no \
                  grade above 100 by default",
            );
        }
        let mut table =
            TableWriter::create(file, &Vec::from_iter(kept.iter().map(|&column| &header[column])))?;
        rows.iter().try_for_each(|row| table.row(kept.iter().map(|&column| row[column])))?;
        Ok(table.finish()?)
    }

    /// Moodle names a new grade item after its column, so the headings hold the exam's title.
    pub(crate) fn gradebook_headings(&self) -> Result<Vec<String>> {
        let Marker { plain, open, .. } = match &self.by_exam()[..] {
            [] => &self.banks[0],
            [sittings] => &self.banks[sittings.iter().map(|sitting| sitting.bank).min().unwrap_or(0)],
            _ => return Err(ResultsError::SeveralExams.into()),
        };
        let title =
            if plain.title().is_empty() { open.name.trim_end_matches(".bank") } else { plain.title() };
        let score = if plain.model().is_some() { " (scale score)" } else { " (marks)" };
        let results = [PERCENT, score, " (grade)"].map(|ending| format!("{}{ending}", title.trim()));
        let own = [&[ID, "Name"].map(String::from)[..], &results].concat();
        let roster = self.roster_headings(&own);
        Ok([own, roster].concat())
    }

    fn percent(&self, sitting: &Sitting) -> Option<Cell<'static>> {
        let share = match sitting.estimate {
            Some(estimate) => predicted_share(&self.banks[sitting.bank].plain, estimate.theta),
            None => self.share_of_marks(sitting)?,
        };
        Some(marks_cell((1e4 * share).round() / 100.0))
    }
}

/// The share of all the points in a bank that someone of this ability would earn. It rises with the scale score, and
/// unlike the share that was right it does not depend on which questions were asked.
fn predicted_share(bank: &Bank<'_>, theta: f32) -> f64 {
    let (mut expected, mut possible) = (0.0, 0.0);
    for curve in bank.scored_items().filter_map(|item| bank.curve(item)) {
        expected +=
            (1..=curve.highest_score()).map(|it| f32::from(it) * curve.probability(theta, it)).sum::<f32>();
        possible += f32::from(curve.highest_score());
    }
    (expected / possible).into()
}
