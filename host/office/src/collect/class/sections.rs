//! Divides the pupils by the roster's columns.

use foldhash::HashSet;
use indexmap::IndexMap;
use thetabox_files::text::{fold, register_order};
use thetabox_stats::responses::Attribute;

use crate::Result;

use crate::collect::{Collection, Sitting};
use crate::error::ResultsError;
use crate::roster::Roster;

/// The pupils of one section.
#[derive(Default)]
pub(super) struct Group<'c> {
    /// Everyone together has none.
    pub name: Option<String>,
    pub sittings: Vec<&'c Sitting>,
    pub absent: Vec<&'c str>,
    pub void: Vec<&'c str>,
}

/// The roster's columns that have these headings.
pub(crate) fn section_columns<'r>(
    roster: Option<&'r Roster>,
    headings: &[String],
) -> Result<Vec<&'r Attribute>> {
    let column = |heading: &String| {
        roster.ok_or_else(|| ResultsError::SectionsWithoutRoster(heading.clone()))?.column(heading)
    };
    Ok(headings.iter().map(column).collect::<Result<_, _>>()?)
}

impl<'c> Group<'c> {
    pub fn of_everyone(collection: &'c Collection<'_>, sittings: Vec<&'c Sitting>) -> Self {
        let exam = |sitting: &Sitting| collection.banks[sitting.bank].exam;
        let own = exam(sittings[0]);
        let mut seen: HashSet<&str> =
            collection.counted().filter(|it| exam(it) == own).map(|it| &*it.examinee).collect();
        let void = collection.sittings.iter().filter(|it| exam(it) == own && seen.insert(&it.examinee));
        let void = void.map(|sitting| &*sitting.examinee).collect();
        Self { name: None, sittings, absent: collection.absent.iter().map(String::as_str).collect(), void }
    }

    /// A group for each set of values in `columns`, in order, with those who are not on the roster last. Values that
    /// differ only in case or width are one.
    pub fn divided(&self, roster: Option<&Roster>, columns: &[&Attribute]) -> Vec<Self> {
        let Some(roster) = roster.filter(|_| !columns.is_empty()) else { return Vec::new() };
        let mut groups = IndexMap::<Option<Vec<String>>, Self>::new();
        let place = |groups: &mut IndexMap<_, Self>, id: &str| {
            let row = roster.position(id);
            let entry = groups.entry(row.map(|row| columns.iter().map(|it| fold(it.value(row))).collect()));
            let place = entry.index();
            entry.or_insert_with(|| Self { name: Some(name_of(row, columns)), ..Self::default() });
            place
        };
        for &sitting in &self.sittings {
            let place = place(&mut groups, &sitting.examinee);
            groups[place].sittings.push(sitting);
        }
        for &id in &self.absent {
            let place = place(&mut groups, id);
            groups[place].absent.push(id);
        }
        for &id in &self.void {
            let place = place(&mut groups, id);
            groups[place].void.push(id);
        }
        groups.sort_by(|one, _, other, _| order(one).cmp(&order(other)));
        groups.into_values().collect()
    }
}

fn order(values: &Option<Vec<String>>) -> impl Ord {
    let orders = values.iter().flatten().map(|value| (value.is_empty(), register_order(value)));
    (values.is_none(), Vec::from_iter(orders))
}

fn name_of(row: Option<usize>, columns: &[&Attribute]) -> String {
    let Some(row) = row else { return "Not on the roster".into() };
    let value = |column: &&Attribute| match column.value(row) {
        "" => format!("No {}", column.name),
        number if number.chars().all(char::is_numeric) => format!("{} {number}", column.name),
        value => value.into(),
    };
    Vec::from_iter(columns.iter().map(value)).join(" · ")
}
