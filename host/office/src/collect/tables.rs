//! The collection as a table of scores.

use std::path::Path;

use jiff::Timestamp;
use thetabox_files::tables::{Cell, TableWriter};

use super::{Collection, Sitting};
use crate::Result;
use crate::roster::distinct_headings;
use crate::scores::{OTHER_PREFIX, score_cell};

#[rustfmt::skip]
const COLUMNS: [&str; 17] = [
    "id", "theta", "se", "answered", "score", "grade", "stop_reason",
    "counts", "flags", "name", "score_low", "score_high", "seconds", "started", "bank", "sitting", "written",
];
pub(super) const SCORE_COLUMN: usize = 4;

/// Whether a table of scores could have these headings.
pub(crate) fn is_scores_header(header: &[String]) -> bool {
    header.iter().take(COLUMNS.len()).eq(COLUMNS)
}

impl Collection<'_> {
    /// Writes a row for each sitting, and then for each absentee, to a file or to standard output.
    pub fn write_scores(&self, file: Option<&Path>) -> Result<()> {
        let mut table = TableWriter::create(file, &self.scores_header())?;
        for sitting in &self.sittings {
            let Sitting { estimate, score, .. } = *sitting;
            let flags = sitting.flags.iter().map(|flag| flag.name()).collect::<Vec<_>>().join(" ");
            let (started, id) = (started(sitting).map(|time| time.to_string()), sitting.id.to_string());
            // A form with no model is scored in points, and has no interval.
            let interval = score.filter(|_| estimate.is_some());
            let cells = [
                Cell::Text(&sitting.examinee),
                estimate.map(|estimate| estimate.theta).into(),
                estimate.map(|estimate| estimate.se).into(),
                sitting.answered.into(),
                self.score_cell(sitting),
                sitting.grade.as_deref().into(),
                sitting.stop_reason.name().into(),
                Cell::Text(if sitting.counts { "yes" } else { "no" }),
                Cell::Text(&flags),
                self.name(&sitting.examinee).into(),
                interval.map(|score| score.low).into(),
                interval.map(|score| score.high).into(),
                Cell::Integer(sitting.seconds.into()),
                started.as_deref().into(),
                Cell::Text(&self.banks[sitting.bank].open.name),
                Cell::Text(&id),
                points(sitting.marks.map(|written| written.marks)),
            ];
            table.row(cells.into_iter().chain(self.roster_cells(&sitting.examinee)))?;
        }
        for id in &self.absent {
            let cells = COLUMNS.map(|column| match column {
                "id" => Cell::Text(id),
                "answered" => Cell::Integer(0),
                "counts" => Cell::Text("no"),
                "flags" => Cell::Text("absent"),
                "name" => self.name(id).into(),
                _ => Cell::Empty,
            });
            table.row(cells.into_iter().chain(self.roster_cells(id)))?;
        }
        Ok(table.finish()?)
    }

    pub(crate) fn scores_header(&self) -> Vec<String> {
        COLUMNS.into_iter().map(Into::into).chain(self.roster_headings(&COLUMNS)).collect()
    }

    /// The headings of the roster's other columns, in a table that has its `own`.
    pub(super) fn roster_headings(&self, own: &[impl AsRef<str>]) -> Vec<String> {
        let columns = self.roster.iter().flat_map(|roster| roster.attributes());
        // A column is then headed alike in every table.
        let taken = Vec::from_iter(own.iter().map(AsRef::as_ref).chain(COLUMNS));
        distinct_headings(&taken, columns.map(|column| &*column.name), OTHER_PREFIX)
    }

    pub(super) fn roster_cells<'c>(&'c self, examinee: &'c str) -> impl Iterator<Item = Cell<'c>> {
        self.roster.iter().flat_map(move |roster| roster.cells(examinee)).map(Cell::Text)
    }

    pub(super) fn score_cell(&self, sitting: &Sitting) -> Cell<'static> {
        let cuts = self.banks[sitting.bank].plain.grades().filter_map(|(_, cut)| cut);
        match sitting.score {
            Some(score) if sitting.estimate.is_some() => score_cell(score.value, cuts),
            score => points(score.map(|score| score.value)),
        }
    }

    pub(super) fn name(&self, examinee: &str) -> Option<&str> {
        self.roster?.name(examinee)
    }
}

fn points(points: Option<f32>) -> Cell<'static> {
    points.map_or(Cell::Empty, Cell::Exact)
}

fn started(sitting: &Sitting) -> Option<Timestamp> {
    Timestamp::from_second(sitting.unix_time?.into()).ok()
}
