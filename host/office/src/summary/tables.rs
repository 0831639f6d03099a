//! The tables of a summary: its groups, its examinees' growth, and plausible values.

use std::path::Path;

use thetabox_files::tables::{Cell, TableWriter};
use thetabox_stats::responses::{Attribute, Ids};
use thetabox_stats::score::Score;

use super::figures::{Figures, GroupFigures, Reporting};
use crate::Result;
use crate::growth::Change;
use crate::roster::Roster;

const FIGURES: [&str; 4] = ["n", "mean", "se", "sd"];
const PER_GRADE: [&str; 2] = ["share_", "se_share_"];
const DETAILS: [&str; 3] = ["se_measurement", "borrowed", "beyond_exam"];
const WEIGHT: &str = "weight";
const GROUP_GROWTH: [&str; 5] = ["n_before", "mean_before", "growth", "se_growth", "n_both"];
const OWN_GROWTH: [&str; 5] = ["score_before", "score", "growth", "se_growth", "change"];
const PLAUSIBLE_VALUE: &str = "pv";

pub fn groups_header(figures: &Figures, is_weighted: bool) -> Vec<String> {
    let has_growth = figures.groups[0].before.is_some();
    let per_grade =
        PER_GRADE.iter().flat_map(|start| figures.grades.iter().map(move |grade| format!("{start}{grade}")));
    let last = DETAILS
        .into_iter()
        .chain(is_weighted.then_some(WEIGHT))
        .chain(GROUP_GROWTH.into_iter().filter(|_| has_growth));
    figures
        .by
        .iter()
        .cloned()
        .chain(FIGURES.map(String::from))
        .chain(per_grade)
        .chain(last.map(String::from))
        .collect()
}

/// A row for everyone, and one for each group at each level. A larger group leaves the later columns empty.
pub fn write_groups(file: &Path, figures: &Figures, is_weighted: bool) -> Result<()> {
    let has_growth = figures.groups[0].before.is_some();
    let mut table = TableWriter::create(Some(file), &groups_header(figures, is_weighted))?;
    for GroupFigures {
        beyond_exam,
        labels,
        n,
        weight,
        mean,
        se,
        se_measurement,
        borrowed,
        sd,
        shares,
        se_shares,
        before,
    } in &figures.groups
    {
        let labels = (0..figures.by.len()).map(|column| labels.get(column).map(String::as_str).into());
        let numbers =
            [mean, se, sd].into_iter().chain(shares).chain(se_shares).chain([se_measurement, borrowed]);
        let numbers = numbers
            .map(|&number| Cell::Number(number))
            .chain([(*beyond_exam).into()])
            .chain(is_weighted.then_some(Cell::Number(*weight)));
        let growth = before.map_or([Cell::Empty; 5], |it| {
            [it.n.into(), it.mean.into(), it.growth.into(), it.se_growth.into(), it.n_both.into()]
        });
        table.row(
            labels.chain([(*n).into()]).chain(numbers).chain(growth.into_iter().filter(|_| has_growth)),
        )?;
    }
    Ok(table.finish()?)
}

/// Whether [`write_groups`] could have written these headings.
pub fn is_of_groups(header: &[String]) -> bool {
    let is_own = |heading: &String| {
        DETAILS.iter().chain(&GROUP_GROWTH).chain([&WEIGHT]).any(|own| own == heading)
            || PER_GRADE.iter().any(|start| heading.starts_with(start))
    };
    let start = header.array_windows::<4>().position(|headings| *headings == FIGURES);
    start.is_some_and(|start| header[start + FIGURES.len()..].iter().all(is_own))
        && DETAILS.iter().all(|own| header.iter().any(|heading| heading == own))
}

/// Who each row of a table is.
pub struct Examinees<'a> {
    pub ids: &'a Ids,
    pub by: &'a [Attribute],
    pub roster: Option<&'a Roster>,
}

impl Examinees<'_> {
    fn header(&self, own: impl IntoIterator<Item = String>) -> Vec<String> {
        ["id".into()].into_iter().chain(self.by.iter().map(|column| column.name.clone())).chain(own).collect()
    }

    fn named(&self) -> Option<&Roster> {
        self.roster.filter(|roster| roster.people().iter().any(|person| !person.name.is_empty()))
    }

    pub fn growth_header(&self) -> Vec<String> {
        self.header(self.named().map(|_| "name").into_iter().chain(OWN_GROWTH).map(Into::into))
    }

    pub fn values_header(&self, draws: usize, is_weighted: bool) -> Vec<String> {
        let values = (1..=draws).map(|draw| format!("{PLAUSIBLE_VALUE}{draw}"));
        self.header(is_weighted.then(|| WEIGHT.into()).into_iter().chain(values))
    }

    fn cells(&self, row: usize) -> impl Iterator<Item = Cell<'_>> {
        [self.ids.get(row)]
            .into_iter()
            .chain(self.by.iter().map(move |column| column.value(row)))
            .map(Cell::Text)
    }

    /// `scores` has each examinee's earlier and later score.
    pub fn write_growth(
        &self,
        file: &Path,
        scores: &[[Score; 2]],
        link_error: f64,
        reporting: &Reporting,
    ) -> Result<()> {
        let (roster, mut table) = (self.named(), TableWriter::create(Some(file), &self.growth_header())?);
        for (row, scores) in scores.iter().enumerate() {
            let [before, now] = scores.map(|score| score.estimate);
            let change = before.zip(now).map(|(before, now)| Change::between(before, now, link_error));
            let verdict = change.map(|change| match (change.is_clear(), change.size > 0.0) {
                (true, true) => "rose",
                (true, false) => "fell",
                (false, _) => "within error",
            });
            let scores =
                [before, now].map(|estimate| estimate.map(|estimate| reporting.score(estimate.theta)).into());
            let points = [change.map(|it| it.size), change.map(|it| it.se)];
            let points = points.map(|theta| theta.map(|theta| reporting.unit * f64::from(theta)).into());
            let name = roster.map(|roster| roster.name(self.ids.get(row)).into());
            table.row(self.cells(row).chain(name).chain(scores).chain(points).chain([verdict.into()]))?;
        }
        Ok(table.finish()?)
    }

    /// `draws` has a value of θ for each examinee, for each draw.
    pub fn write_plausible_values(
        &self,
        file: &Path,
        draws: &[Vec<Option<f32>>],
        weights: Option<&[f64]>,
        reporting: &Reporting,
    ) -> Result<()> {
        let mut table = TableWriter::create(Some(file), &self.values_header(draws.len(), weights.is_some()))?;
        for row in 0..self.ids.len() {
            let values = draws.iter().map(|draw| draw[row].map(|theta| reporting.score(theta)).into());
            let weight = weights.map(|weights| Cell::Exact(weights[row] as f32));
            table.row(self.cells(row).chain(weight).chain(values))?;
        }
        Ok(table.finish()?)
    }
}

/// Whether [`Examinees::write_growth`] could have written these headings.
pub fn is_of_growth(header: &[String]) -> bool {
    header.first().is_some_and(|first| first == "id")
        && header.last_chunk::<5>().is_some_and(|last| *last == OWN_GROWTH)
}

/// Whether [`Examinees::write_plausible_values`] could have written these headings.
pub fn is_of_plausible_values(header: &[String]) -> bool {
    let heading = |draw: usize| format!("{PLAUSIBLE_VALUE}{draw}");
    let first = header.iter().position(|found| *found == heading(1)).filter(|_| header[0] == "id");
    first.is_some_and(|first| header[first..].iter().zip(1..).all(|(found, draw)| *found == heading(draw)))
}
