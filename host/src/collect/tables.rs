//! The collection as tables: scores for the office, and responses for the next calibration.

use std::path::Path;

use foldhash::HashSet;
use indexmap::IndexMap;
use jiff::Timestamp;

use super::{Collection, Sitting};
use crate::pack::Codebook;
use crate::tables::text::fold;
use crate::tables::{Cell, Coding, Item, Responses, ResponsesBuilder, Table, TableWriter};
use crate::{Error, Result};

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
            table.row([
                Cell::Text(&sitting.examinee),
                estimate.map(|estimate| estimate.theta).into(),
                estimate.map(|estimate| estimate.se).into(),
                sitting.answered.into(),
                interval.map_or(points(score.map(|score| score.value)), |score| score.value.into()),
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
        table.finish()
    }

    /// The marks in the sittings that count, pretest questions included, as `train` reads them. Questions that an
    /// examinee never reached are not given.
    pub fn responses(&self) -> Result<Responses> {
        let counted = || self.counted().filter(|sitting| !sitting.answers.is_empty());
        let (mut items, mut columns) = (IndexMap::new(), Vec::new());
        for (position, marker) in self.banks.iter().enumerate() {
            let mut column = vec![None; marker.plain.items().len()];
            let answers =
                counted().filter(|sitting| sitting.bank == position).flat_map(|sitting| &sitting.answers);
            answers.for_each(|answer| column[answer.item.index()] = Some(0));
            for (Item { name, coding }, column) in
                Codebook::items(&marker.plain)?.into_iter().zip(&mut column)
            {
                let Some(column) = column else { continue };
                // Marks, and not options, need no keys to be read back.
                let coding = if let Coding::Key(_) = coding { Coding::Scores(vec![0, 1]) } else { coding };
                let entry = items.entry(name.clone());
                *column = entry.index();
                if *entry.or_insert_with(|| coding.clone()) != coding {
                    return Err(Error::Refused(format!(
                        "the banks score {name} differently; write their responses apart"
                    )));
                }
            }
            columns.push(column);
        }
        if items.len() > usize::from(u16::MAX) {
            return Err(Error::Refused(
                "the banks have over 65,535 items; write their responses apart".into(),
            ));
        }
        let mut builder =
            ResponsesBuilder::new(items.into_iter().map(|(name, coding)| Item { name, coding }).collect());
        for own in counted().collect::<Vec<_>>().chunk_by(|one, other| one.examinee == other.examinee) {
            let mut marks = Vec::new();
            for Sitting { bank, answers, .. } in own {
                marks.extend(
                    answers.iter().filter_map(|it| Some((columns[*bank][it.item.index()]?, it.score))),
                );
            }
            marks.sort_by_key(|&(column, _)| column);
            marks.dedup_by_key(|&mut (column, _)| column);
            builder.push(&own[0].examinee, marks);
        }
        Ok(builder.finish())
    }

    /// Whether an earlier run could have written `table` as its responses, before an item was dropped or a sitting
    /// was voided.
    pub(crate) fn covers(&self, table: &Table) -> bool {
        let banks = self.banks.iter().map(|marker| &marker.plain);
        let items: HashSet<&str> =
            banks.flat_map(|bank| bank.items().filter_map(|item| bank.name(item))).collect();
        let ids =
            self.sittings.iter().flat_map(|sitting| sitting.former_ids.iter().chain([&sitting.examinee]));
        let ids: HashSet<String> = ids.map(|id| fold(id)).collect();
        let has_items = match table.header() {
            header if header == ["id", "item", "resp"] => table.rows().all(|row| items.contains(row.text(1))),
            [id, names @ ..] => id == "id" && names.iter().all(|name| items.contains(name.as_str())),
            [] => false,
        };
        has_items && table.rows().all(|row| ids.contains(&fold(row.text(0))))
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
