//! The collection as a table of scores.

use std::path::Path;

use jiff::Timestamp;
use thetabox_files::tables::{Cell, TableWriter};

use super::{Collection, Sitting};
use crate::Result;
use crate::scores::score_cell;

#[rustfmt::skip]
pub(crate) const COLUMNS: [&str; 17] = [
    "id", "theta", "se", "answered", "score", "grade", "stop_reason",
    "counts", "flags", "name", "score_low", "score_high", "seconds", "started", "bank", "sitting", "written",
];
pub(super) const SCORE_COLUMN: usize = 4;

impl Collection<'_> {
    /// Writes a row for each sitting, and then for each absentee, to a file or to standard output.
    pub fn write_scores(&self, file: Option<&Path>) -> Result<()> {
        let mut table = TableWriter::create(file, &COLUMNS)?;
        for sitting in &self.sittings {
            let Sitting { estimate, score, .. } = *sitting;
            let flags = sitting.flags.iter().map(|flag| flag.name()).collect::<Vec<_>>().join(" ");
            let (started, id) = (started(sitting).map(|time| time.to_string()), sitting.id.to_string());
            // A form with no model is scored in points, and has no interval.
            let interval = score.filter(|_| estimate.is_some());
            let bank = &self.banks[sitting.bank].plain;
            table.row([
                Cell::Text(&sitting.examinee),
                estimate.map(|estimate| estimate.theta).into(),
                estimate.map(|estimate| estimate.se).into(),
                sitting.answered.into(),
                interval.map_or(points(score.map(|score| score.value)), |score| {
                    score_cell(score.value, bank.grades().filter_map(|(_, cut)| cut))
                }),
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
            ])?;
        }
        for id in &self.absent {
            table.row(COLUMNS.map(|column| match column {
                "id" => Cell::Text(id),
                "answered" => Cell::Integer(0),
                "counts" => Cell::Text("no"),
                "flags" => Cell::Text("absent"),
                "name" => self.name(id).into(),
                _ => Cell::Empty,
            }))?;
        }
        Ok(table.finish()?)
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
