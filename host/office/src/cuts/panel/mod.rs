//! A panel's table, however it is laid out, as one judgement for each panelist, round, grade and item.

mod columns;
mod headings;

use std::path::Path;

use columns::{Columns, Facet};
use foldhash::HashMap;
pub(crate) use headings::is_template;
pub(super) use headings::{BOOKLET_HEADING, FIRST_COLUMNS};
use indexmap::{IndexMap, IndexSet};
use thetabox_files::tables::{Sought, Table, TableRow};
use thetabox_files::text::{fold, is_absent, listed, printable, quoted};
use thetabox_files::{Place, Progress};

use super::rated::Rated;
use super::standard::Round;
use crate::error::CutsError;
use crate::{Error, Result};

/// The name of the one grade in a table that names none.
pub(crate) const USUAL_GRADE: &str = "pass";

/// One filled cell. Names are spelt as they first came.
pub(super) struct Judgement<'t> {
    pub panelist: &'t str,
    /// Empty for a bookmark.
    pub item: &'t str,
    grade: &'t str,
    round: u32,
    table: &'t Table,
    row: TableRow<'t>,
    column: usize,
}

impl Judgement<'_> {
    pub fn text(&self) -> &str {
        self.row.text(self.column)
    }

    pub fn error(&self, cause: CutsError) -> Error {
        Error::at(place(self.table, self.row, self.column), cause)
    }
}

fn place(table: &Table, row: TableRow<'_>, column: usize) -> Place {
    let mut place = table.heading_place(column);
    place.cell.iter_mut().for_each(|cell| cell.0 = row.line());
    place
}

/// One round for one grade.
pub(super) struct Sitting<'p> {
    pub grade: &'p str,
    pub round: u32,
    pub panelists: Vec<(&'p str, Vec<&'p Judgement<'p>>)>,
}

pub(crate) struct Panel<'t> {
    table: &'t Table,
    pub(super) judgements: Vec<Judgement<'t>>,
    /// A column of the items' marks.
    marks: Option<usize>,
}

impl<'t> Panel<'t> {
    /// Reads the file with a percentage as it is shown.
    pub fn open(path: &Path, sheet: Option<&str>, progress: Progress<'_>) -> Result<Table> {
        let headings = &[headings::PANELIST, headings::ITEM, headings::GRADE].concat();
        Ok(Table::open(path, Sought { sheet, headings, is_wording: true, ..Sought::noting(progress) })?)
    }

    /// The table has ratings of `items` if there are any to rate, and else bookmarks. Columns, panelists and items
    /// with an `ignored` name are left out.
    pub fn read(
        table: &'t Table,
        items: Option<&Rated<'_>>,
        ignored: &[String],
        progress: Progress<'_>,
    ) -> Result<Self> {
        if table.rows().len() == 0 {
            return Err(Error::file(table.path(), "it has no judgements yet"));
        }
        let columns = Columns::of(table, items, ignored, progress)?;
        let is_item = |name: &str| items.is_some_and(|items| items.position(name).is_some());
        let (mut judgements, mut spellings, mut seen) = (Vec::new(), HashMap::default(), HashMap::default());
        let (mut above, mut skipped, mut is_filled_down) =
            ([""; Facet::COUNT], IndexSet::<&str>::new(), false);
        let names =
            || table.rows().flat_map(|row| columns.keys.into_iter().flatten().map(move |it| row.text(it)));
        let has_extremes = headings::has_extremes(names());
        for row in table.rows() {
            let own = columns.keys.map(|column| column.map_or("", |column| row.text(column)));
            let [panelist, item, ..] = own;
            let is_summary = |name: &&str| headings::is_summary(name, has_extremes) && !is_item(name);
            if let Some(name) = [panelist, item].into_iter().find(is_summary) {
                skipped.insert(name);
                continue;
            }
            // A spreadsheet keeps a merged cell in its first row.
            for (above, own) in above.iter_mut().zip(own).filter(|(_, own)| !own.is_empty()) {
                *above = own;
            }
            for value in columns.values.iter().filter(|it| !is_blank(row.text(it.column))) {
                is_filled_down |= above != own;
                let mut names = above;
                value.name.inspect(|&(facet, name)| names[facet as usize] = name);
                let mut name =
                    |facet: Facet, usual| match (names[facet as usize], columns.keys[facet as usize]) {
                        ("", Some(column)) if facet != Facet::Round => {
                            Err(row.error(column, "this cell is empty"))
                        }
                        ("", _) => Ok(usual),
                        (name, _) if facet == Facet::Item && is_item(name) => Ok(name),
                        (name, _) => Ok(*spellings.entry((facet, tidy(&fold(name)))).or_insert(name)),
                    };
                let (panelist, item) = (name(Facet::Panelist, "the panel")?, name(Facet::Item, "")?);
                let (grade, round) = (name(Facet::Grade, USUAL_GRADE)?, name(Facet::Round, "1")?);
                if ignored.iter().any(|name| [panelist, item, grade].map(fold).contains(&fold(name.trim()))) {
                    continue;
                }
                let round = value.round.or_else(|| headings::round_number(round)).ok_or_else(|| {
                    let column = columns.keys[Facet::Round as usize].unwrap_or(0);
                    row.error(column, format!("{} is not a round; number them 1, 2 and so on", quoted(round)))
                })?;
                let position = items.and_then(|items| items.position(item)).ok_or(item);
                if let Some(line) = seen.insert((panelist, position, grade, round), row.line()) {
                    let of_item =
                        if item.is_empty() { String::new() } else { format!(" on {}", quoted(item)) };
                    let (panelist, grade) = (quoted(panelist), quoted(grade));
                    let fault = format!(
                        "row {line} already has a judgement by {panelist}{of_item} for {grade} in round {round}; keep \
                         one, or number the rounds in a column `round`"
                    );
                    return Err(row.error(value.column, fault).into());
                }
                judgements.push(Judgement { panelist, item, grade, round, table, row, column: value.column });
            }
        }
        let file = table.path().display();
        if !skipped.is_empty() {
            progress.note(&format!("{file}: rows not used: {}", listed(skipped)));
        }
        if is_filled_down {
            progress.note(&format!("{file}: an empty name or round is taken to be the one above it"));
        }
        if judgements.is_empty() {
            return Err(Error::file(table.path(), "it has no judgements yet"));
        }
        Ok(Self { table, judgements, marks: columns.marks })
    }

    pub(super) fn path(&self) -> &Path {
        self.table.path()
    }

    /// The label of the booklet that the table was written for.
    pub(super) fn booklet_label(&self) -> Option<String> {
        self.table.header().iter().find_map(|heading| headings::booklet_label(heading))
    }

    pub(super) fn item_names(&self) -> impl Iterator<Item = &'t str> {
        self.judgements.iter().map(|judgement| judgement.item).collect::<IndexSet<_>>().into_iter()
    }

    /// Refuses a column that says that some item is not worth one mark.
    pub(super) fn refuse_marks(&self) -> Result<()> {
        let differs =
            |&column: &usize| self.judgements.iter().any(|it| !["", "1"].contains(&it.row.text(column)));
        match self.marks.filter(differs) {
            Some(column) => {
                Err(Error::at(self.table.heading_place(column), CutsError::MarksWithoutQuestions))
            }
            None => Ok(()),
        }
    }

    /// Each grade, with what `settle` makes of each of its rounds in turn.
    pub(super) fn rounds(
        &self,
        settle: impl Fn(Sitting<'_>) -> Result<Round>,
    ) -> Result<Vec<(String, Vec<Round>)>> {
        let mut grades = IndexMap::<_, std::collections::BTreeMap<_, IndexMap<_, Vec<_>>>>::new();
        for it in &self.judgements {
            grades
                .entry(it.grade)
                .or_default()
                .entry(it.round)
                .or_default()
                .entry(it.panelist)
                .or_default()
                .push(it);
        }
        let mut settled = Vec::new();
        for (grade, rounds) in grades {
            let sittings =
                rounds.into_iter().map(|(round, it)| Sitting { grade, round, panelists: Vec::from_iter(it) });
            settled.push((tidy(grade), sittings.map(&settle).collect::<Result<_>>()?));
        }
        Ok(settled)
    }
}

fn is_blank(cell: &str) -> bool {
    cell.is_empty() || is_absent(&fold(cell))
}

/// A name on one line, as `exam.toml` would read it back.
fn tidy(name: &str) -> String {
    Vec::from_iter(printable(name).split_whitespace()).join(" ")
}
