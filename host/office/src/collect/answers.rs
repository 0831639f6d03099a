//! Every answer as a row, with what was chosen or typed and the time that it took.

use std::path::Path;

use thetabox_core::format::{PartKey, Parts};
use thetabox_files::tables::{Cell, TableWriter};

use super::Collection;
use super::catalogue::{Catalogue, Kind, Response, Status, marks_cell};
use super::replies::ticked;
use crate::Result;

#[rustfmt::skip]
const COLUMNS: [&str; 15] = [
    "id", "name", "item", "topic", "order", "outcome", "option", "answer", "marks", "out_of", "seconds", "answered_at",
    "scored", "bank", "sitting",
];
const BETWEEN_PARTS: &str = "; ";

/// Whether a table of answers could have these headings.
pub(crate) fn is_answers_header(header: &[String]) -> bool {
    header.iter().take(COLUMNS.len()).eq(COLUMNS)
}

impl Collection<'_> {
    /// Writes a row for each question of each sitting that counts, less the written ones. Options have the letters of
    /// the question file, however they were shuffled.
    pub fn write_answers(&self, file: Option<&Path>) -> Result<()> {
        let (catalogue, mut table) =
            (Catalogue::of(self)?, TableWriter::create(file, &self.answers_header())?);
        for sitting in self.counted() {
            let (id, name) = (sitting.id.to_string(), self.name(&sitting.examinee));
            let person = Vec::from_iter(self.roster_cells(&sitting.examinee));
            let responses = catalogue.responses(sitting);
            // A free form stores its answers in the order of the form, and not as they were given.
            let mut by_time =
                Vec::from_iter(responses.iter().filter_map(|it| Some((it.timing?.at, it.item))));
            by_time.sort_by_key(|&(at, _)| at);
            for response in &responses {
                let entry = &catalogue.entries[response.entry];
                let Kind::Item { parts, .. } = &entry.kind else { continue };
                let (letters, words) = spelt_out(response.lines, parts);
                let cells = [
                    Cell::Text(&sitting.examinee),
                    name.into(),
                    entry.name.into(),
                    entry.topic.into(),
                    by_time.iter().position(|&(_, item)| item == response.item).map(|at| at + 1).into(),
                    outcome(response).into(),
                    Cell::Text(&letters),
                    Cell::Text(&words),
                    marks_cell(response.marks),
                    entry.out_of.map(marks_cell).into(),
                    response.timing.and_then(|it| it.seconds).map(|it| Cell::Integer(it.into())).into(),
                    response.timing.map(|it| Cell::Integer(it.at.into())).into(),
                    Cell::Text(if entry.is_pretest { "no" } else { "yes" }),
                    Cell::Text(&self.banks[sitting.bank].open.name),
                    Cell::Text(&id),
                ];
                table.row(cells.into_iter().chain(person.iter().copied()))?;
            }
        }
        Ok(table.finish()?)
    }

    pub(crate) fn answers_header(&self) -> Vec<String> {
        COLUMNS.into_iter().map(Into::into).chain(self.roster_headings(&COLUMNS)).collect()
    }
}

fn outcome(response: &Response<'_>) -> &'static str {
    match response.status {
        Status::Blank => "blank",
        Status::NotReached => "not-reached",
        Status::Answered if response.share >= 1.0 => "right",
        Status::Answered if response.share > 0.0 => "partly-right",
        Status::Answered => "wrong",
    }
}

/// The letters of the options chosen, and the answer in words.
fn spelt_out(lines: &str, parts: &Parts<'_>) -> (String, String) {
    let (mut letters, mut words) = (Vec::new(), Vec::new());
    for (line, (_, key)) in lines.split('\n').zip(&parts.parts) {
        let PartKey::Options { list, .. } = key else {
            letters.push("");
            words.push(line.to_owned());
            continue;
        };
        let options = &parts.lists[usize::from(*list)].options;
        letters.push(line);
        words.push(Vec::from_iter(ticked(line).filter_map(|at| options.get(at).copied())).join(" + "));
    }
    if letters.iter().all(|line| line.is_empty()) {
        letters.clear();
    }
    (letters.join(BETWEEN_PARTS), words.join(BETWEEN_PARTS))
}
