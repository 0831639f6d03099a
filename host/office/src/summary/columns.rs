//! Finds each examinee's groups and weight, in the roster or beside their answers.

use foldhash::HashMap;
use indexmap::IndexMap;

use thetabox_files::Progress;
use thetabox_files::text::{fold, listed, number, register_order};
use thetabox_stats::responses::{Attribute, Responses};

use crate::error::SummaryError;
use crate::roster::{Roster, column_named};
use crate::{Error, Result};

/// The group of those whose cell is empty.
const NO_GROUP: &str = "(none)";

/// The group of earlier examinees whom nothing places. No cell holds it, so no present group is compared with it.
const NOT_PRESENT: &str = "\0";

/// The examinees of one exam, and where their details are.
pub struct Details<'a> {
    responses: &'a Responses,
    roster: Option<(&'a Roster, Vec<Option<usize>>)>,
}

/// One column's cell for each examinee, if they have one.
pub struct Cells<'a> {
    pub heading: &'a str,
    pub cells: Vec<Option<&'a str>>,
}

impl<'a> Details<'a> {
    pub fn new(responses: &'a Responses, roster: Option<&'a Roster>, progress: Progress<'_>) -> Result<Self> {
        let positions = roster.map(|roster| roster.positions_of(responses.ids(), progress)).transpose()?;
        Ok(Self { responses, roster: roster.zip(positions) })
    }

    /// The table's own cells, if it has such a column.
    pub fn own_column(&self, name: &str) -> Option<Cells<'a>> {
        Self { responses: self.responses, roster: None }.column(name)
    }

    /// The roster's cell counts before the table's.
    pub fn column(&self, name: &str) -> Option<Cells<'a>> {
        let own = column_named(self.responses.attributes(), name);
        let listed = self
            .roster
            .as_ref()
            .and_then(|(roster, at)| Some((column_named(roster.attributes(), name)?, at)));
        let cell = |row: usize| {
            let on_roster = listed.and_then(|(column, at)| Some(column.value(at[row]?)));
            on_roster.filter(|cell| !cell.is_empty()).or(own.map(|column| column.value(row))).or(on_roster)
        };
        let heading = &listed.map(|(column, _)| column).or(own)?.name;
        Some(Cells { heading, cells: (0..self.responses.examinees()).map(cell).collect() })
    }
}

impl Cells<'_> {
    /// The same people's cells, in the rows of an earlier exam that has no such column.
    pub fn carried_back(&self, earlier_rows: &[Option<usize>], rows: usize) -> Self {
        let mut cells = vec![Some(NOT_PRESENT); rows];
        for (earlier, &cell) in earlier_rows.iter().zip(&self.cells) {
            earlier.iter().for_each(|&earlier| cells[earlier] = cell);
        }
        Self { heading: self.heading, cells }
    }

    /// Someone who answered nothing needs no weight.
    pub fn weights(&self, responses: &Responses) -> Result<Vec<f64>> {
        let after_commas =
            || self.cells.iter().flatten().filter_map(|cell| Some((cell, cell.split_once(',')?.1)));
        if let Some((cell, _)) =
            after_commas().next().filter(|_| after_commas().all(|(_, digits)| digits.len() == 3))
        {
            return Err(SummaryError::CommaInWeight((*cell).into()).into());
        }
        let weight = |(row, cell): (usize, &Option<&str>)| match number(cell.unwrap_or_default()) {
            Some(weight @ (0.0 | 1e-30..=1e30)) => Ok(weight),
            _ if responses.row(row).items.is_empty() => Ok(0.0),
            _ => Err(Error::from(SummaryError::BadWeight {
                id: responses.ids().get(row).into(),
                cell: cell.filter(|&cell| cell != NOT_PRESENT).unwrap_or_default().into(),
            })),
        };
        self.cells.iter().enumerate().map(weight).collect()
    }
}

/// Numbers a column's groups alike on every occasion, in a register's order. Case and width make no other group.
pub fn groupings(occasions: &[Cells<'_>], progress: Progress<'_>) -> Vec<Attribute> {
    let heading = occasions[0].heading;
    let mut uses = IndexMap::<&str, usize, foldhash::fast::RandomState>::default();
    let mut spelling = |cell: &Option<_>| {
        let entry = uses.entry(cell.unwrap_or_default());
        let position = entry.index() as u32;
        *entry.or_default() += 1;
        position
    };
    let spellings: Vec<Vec<u32>> =
        occasions.iter().map(|it| it.cells.iter().map(&mut spelling).collect()).collect();

    let mut by_use: Vec<(&str, usize)> = uses.iter().map(|(&spelling, &uses)| (spelling, uses)).collect();
    by_use.sort_by_key(|&(_, uses)| std::cmp::Reverse(uses));
    let (mut commonest, mut merged) = (HashMap::default(), Vec::new());
    for (spelling, _) in by_use {
        let usual = *commonest.entry(fold(spelling)).or_insert(spelling);
        merged.extend((usual != spelling).then(|| format!("{spelling} as {usual}")));
    }
    if !merged.is_empty() {
        progress.note(&format!(
            "in the column {heading}, only case or width tells some groups apart, so it counts {}",
            listed(merged)
        ));
    }
    let mut levels: Vec<(String, &str)> = commonest.into_iter().collect();
    levels.sort_by(|(one, _), (other, _)| {
        (one.is_empty(), register_order(one)).cmp(&(other.is_empty(), register_order(other)))
    });
    let numbers: HashMap<&str, u32> = levels.iter().map(|(folded, _)| &**folded).zip(0..).collect();
    let level_of: Vec<u32> = uses.keys().map(|spelling| numbers[&*fold(spelling)]).collect();
    let attribute = |spellings: Vec<u32>| Attribute {
        name: heading.into(),
        levels: levels
            .iter()
            .map(|&(_, name)| if name.is_empty() { NO_GROUP } else { name }.into())
            .collect(),
        of_row: spellings.into_iter().map(|spelling| level_of[spelling as usize]).collect(),
    };
    spellings.into_iter().map(attribute).collect()
}
