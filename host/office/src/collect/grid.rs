//! The marks as a grid of pupils by questions.

use std::path::Path;

use foldhash::HashSet;
use thetabox_files::tables::{Cell, TableWriter};
use thetabox_files::text::fold;

use super::catalogue::{Catalogue, marks_cell};
use super::{Collection, Sitting};
use crate::Result;

const PERSON: [&str; 2] = ["id", "name"];
const RESULT: [&str; 3] = ["score", "out_of", "grade"];
const SOURCE: [&str; 2] = ["bank", "sitting"];

/// Whether a grid could have these headings.
pub(crate) fn is_grid_header(header: &[String]) -> bool {
    header.iter().take(PERSON.len()).eq(PERSON)
        && header.windows(RESULT.len()).any(|headings| headings == RESULT)
}

impl Collection<'_> {
    /// Writes a row for each sitting that counts and each absentee, with a column of marks for each question that was
    /// asked. A cell is empty where its question was not asked, or is not yet marked.
    pub fn write_grid(&self, file: Option<&Path>) -> Result<()> {
        let catalogue = Catalogue::of(self)?;
        let mut is_asked = vec![false; catalogue.entries.len()];
        for sitting in self.counted() {
            marks(&catalogue, sitting).for_each(|(entry, _)| is_asked[entry] = true);
        }
        let asked = Vec::from_iter((0..is_asked.len()).filter(|&entry| is_asked[entry]));
        let mut table = TableWriter::create(file, &self.grid_header(&catalogue, &asked))?;
        let person = |id| [Cell::Text(id), self.name(id).into()].into_iter().chain(self.roster_cells(id));
        let mut cells = vec![Cell::Empty; is_asked.len()];
        for sitting in self.counted() {
            let (marker, id) = (&self.banks[sitting.bank], sitting.id.to_string());
            cells.fill(Cell::Empty);
            marks(&catalogue, sitting).for_each(|(entry, marks)| cells[entry] = marks.map(marks_cell).into());
            let out_of = sitting.out_of(marker).map(|marks| Cell::Exact(marks.into()));
            let result = [self.score_cell(sitting), out_of.into(), sitting.grade.as_deref().into()];
            let source = [Cell::Text(&marker.open.name), Cell::Text(&id)];
            let marks = asked.iter().map(|&entry| cells[entry]);
            table.row(
                Vec::from_iter(person(&sitting.examinee))
                    .into_iter()
                    .chain(result)
                    .chain(marks)
                    .chain(source),
            )?;
        }
        for id in &self.absent {
            table.row(person(id).chain(vec![Cell::Empty; RESULT.len() + asked.len() + SOURCE.len()]))?;
        }
        Ok(table.finish()?)
    }

    /// Every heading that a grid of these banks and this roster can have.
    pub(crate) fn grid_headings(&self) -> Result<Vec<String>> {
        let catalogue = Catalogue::of(self)?;
        Ok(self.grid_header(&catalogue, &Vec::from_iter(0..catalogue.entries.len())))
    }

    /// A question's heading does not depend on which others were `asked`.
    fn grid_header(&self, catalogue: &Catalogue<'_>, asked: &[usize]) -> Vec<String> {
        let own = [&PERSON[..], &RESULT, &SOURCE].concat();
        let mut taken: HashSet<String> = own.iter().map(|&heading| heading.into()).collect();
        let mut questions = Vec::new();
        for (entry, origin) in catalogue.entries.iter().zip(&catalogue.origins) {
            let mut heading = format!("{}{}", entry.name, if entry.is_pretest { " (pretest)" } else { "" });
            while !taken.insert(fold(&heading)) {
                heading += &format!(" ({})", self.banks[origin.bank].open.name);
            }
            questions.push(heading);
        }
        let roster = self.roster_headings(&Vec::from_iter(taken));
        let person = PERSON.map(String::from).into_iter().chain(roster);
        let questions = asked.iter().map(|&entry| questions[entry].clone());
        person.chain(RESULT.map(String::from)).chain(questions).chain(SOURCE.map(String::from)).collect()
    }
}

fn marks<'s>(
    catalogue: &'s Catalogue<'_>,
    sitting: &'s Sitting,
) -> impl Iterator<Item = (usize, Option<f64>)> {
    let marked =
        catalogue.responses(sitting).into_iter().map(|response| (response.entry, Some(response.marks)));
    marked.chain(catalogue.written(sitting).map(|(entry, _, mark)| (entry, mark)))
}
