//! The columns about each examinee that follow their score into a table.

use foldhash::HashSet;
use thetabox_files::Progress;
use thetabox_files::text::{fold, quoted};
use thetabox_stats::responses::{Attribute, Ids};

use super::Roster;
use super::matching::note_ids;
use crate::Result;

/// The headings of a person's columns in a table that has its `own`. One that is taken gets `prefix` before it, so that a
/// roster's `grade` never passes for the exam's.
pub(crate) fn distinct_headings<'h>(
    own: &[impl AsRef<str>],
    others: impl IntoIterator<Item = &'h str>,
    prefix: &str,
) -> Vec<String> {
    let mut taken: HashSet<String> = own.iter().map(|heading| fold(heading.as_ref())).collect();
    let distinct = |heading: &str| {
        let mut heading = heading.to_owned();
        while !taken.insert(fold(&heading)) {
            heading.insert_str(0, prefix);
        }
        heading
    };
    others.into_iter().map(distinct).collect()
}

/// The columns that came with the responses, joined by the roster's. Where both have a cell, the roster's is taken.
pub(crate) fn person_columns(
    ids: &Ids,
    mut columns: Vec<Attribute>,
    roster: &Roster,
    progress: Progress<'_>,
) -> Result<Vec<Attribute>> {
    let positions = roster.positions_of(ids, progress)?;
    let names = Attribute::of_values("name", roster.people().iter().map(|person| &*person.name));
    let names = Some(&names).filter(|names| names.levels != [""]);
    let of_table = columns.len();
    for listed_column in names.into_iter().chain(roster.attributes()) {
        let cells = positions.iter().map(|position| position.map_or("", |row| listed_column.value(row)));
        let Some(own) = columns[..of_table].iter_mut().find(|it| fold(&it.name) == fold(&listed_column.name))
        else {
            columns.push(Attribute::of_values(&listed_column.name, cells));
            continue;
        };
        let pairs = cells.enumerate().map(|(row, cell)| (cell, own.value(row)));
        let differs =
            |(_, (cell, own)): &(&str, (&str, &str))| !cell.is_empty() && !own.is_empty() && cell != own;
        let what = format!("with another {} on the roster, which is taken", quoted(&own.name));
        note_ids(
            &what,
            &Vec::from_iter(ids.iter().zip(pairs.clone()).filter(differs).map(|(id, _)| id)),
            progress,
        );
        *own = Attribute::of_values(
            &own.name,
            pairs.map(|(cell, own)| if cell.is_empty() { own } else { cell }),
        );
    }
    Ok(columns)
}
