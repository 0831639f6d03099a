//! Who is calibrated with whom: the groups, and the links between them.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::partition::Partition;
use super::parts::Parts;
use super::{Assumption, Grouping};
use crate::responses::{Attribute, Responses};
use crate::{Error, Result};

/// The M-step is cubic in the number of groups, so only this many of the largest are told apart.
const MAX_GROUPS: usize = 200;
/// Smaller groups are pooled.
const LEAST_GROUP: usize = 10;

pub(super) struct Design {
    pub groups: Vec<DesignGroup>,
    /// The groups of each part that shares nothing with the others. An anchored part is first.
    pub parts: Vec<Vec<usize>>,
}

pub(super) struct DesignGroup {
    pub name: String,
    /// Its examinees who answered something.
    pub rows: Vec<u32>,
}

/// What sets examinees apart: a level of the column of groups, one of the design, and a part of the responses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cell {
    /// None for small groups that are pooled.
    group: Option<u32>,
    form: u32,
    part: usize,
}

type Cells = IndexMap<Cell, Vec<u32>, foldhash::fast::RandomState>;

/// Pools the small groups on each form. What is still too small joins the largest group that is most like it.
fn pool(cells: Cells) -> Cells {
    let mut sizes: Vec<usize> = cells.values().map(Vec::len).collect();
    sizes.sort_unstable_by(|one, other| other.cmp(one));
    let least = sizes.get(MAX_GROUPS).map_or(0, |size| size + 1).max(LEAST_GROUP);
    let (mut large, small): (Cells, Cells) = cells.into_iter().partition(|(_, rows)| rows.len() >= least);
    let mut pools = Cells::default();
    small
        .into_iter()
        .for_each(|(cell, rows)| pools.entry(Cell { group: None, ..cell }).or_default().extend(rows));
    pools.sort_by_key(|_, rows| rows.len() < LEAST_GROUP);
    for (cell, rows) in pools {
        let hosts = large.iter_mut().filter(|(host, _)| host.part == cell.part);
        match hosts.max_by_key(|(host, rows)| (host.form == cell.form, rows.len())) {
            Some((_, host)) if rows.len() < LEAST_GROUP => host.extend(rows),
            _ => drop(large.insert(cell, rows)),
        }
    }
    large
}

/// A group is named with its form only where it sat several.
fn name(cell: Cell, cells: &Cells, column: Option<&Attribute>, forms: Option<&Attribute>) -> String {
    let group = column.map(|column| match cell.group.map(|level| &*column.levels[level as usize]) {
        None => "small groups, pooled",
        Some("") => "no group",
        Some(name) => name,
    });
    let is_split =
        |same: fn(&Cell, &Cell) -> bool| cells.keys().any(|it| it.group == cell.group && !same(it, &cell));
    let form =
        forms.filter(|_| group.is_none() || is_split(|one, other| one.form == other.form)).map(|forms| {
            match &*forms.levels[cell.form as usize] {
                "" => "no fixed form".to_owned(),
                name => format!("form {name}"),
            }
        });
    let is_in_parts = form.is_none() && is_split(|one, other| one.part == other.part);
    let details = form.into_iter().chain(is_in_parts.then(|| format!("part {}", cell.part + 1)));
    let words: Vec<String> = group.map(str::to_owned).into_iter().chain(details).collect();
    if words.is_empty() { "everyone".to_owned() } else { words.join(", ") }
}

impl Design {
    /// Each form gets a population of its own whatever the groups, since forms may be handed out by ability.
    pub fn new(
        responses: &Responses,
        parts: &Parts,
        grouping: &Grouping,
        assume: Option<Assumption>,
        priors: bool,
    ) -> Result<Self> {
        let missing = |name: &str| Error::NoGroupColumn { column: name.into() };
        let column = match grouping {
            Grouping::One => None,
            Grouping::Auto => responses.attribute(Attribute::GROUP),
            Grouping::Column(name) => Some(responses.attribute(name).ok_or_else(|| missing(name))?),
        };
        let forms = (priors && *grouping != Grouping::One).then(|| responses.design());
        let forms = forms.as_ref().filter(|forms| forms.levels.len() > 2);
        let part_of = |row: usize| parts.of_row(responses, row);
        // If the forms are what is alike, a group's examinees in one part say nothing of those in another.
        let split = parts.count() > 1 && assume == Some(Assumption::EquivalentForms);
        let mut cells = Cells::default();
        for row in responses.rows_with_answers() {
            let [group, form] = [column, forms].map(|labels| labels.map_or(0, |labels| labels.of_row[row]));
            let part = if split { part_of(row) } else { 0 };
            cells.entry(Cell { group: Some(group), form, part }).or_default().push(row as u32);
        }
        let cells = pool(cells);
        let names: Vec<String> = cells.keys().map(|&cell| name(cell, &cells, column, forms)).collect();
        let groups: Vec<_> = names
            .into_iter()
            .zip(cells.into_values())
            .map(|(name, rows)| DesignGroup { name, rows })
            .collect();

        // A group that spans two parts ties them, by being one population.
        let mut tied = Partition::new(parts.count().max(1));
        groups.iter().for_each(|group| tied.join_all(group.rows.iter().map(|&row| part_of(row as usize))));
        let mut members = vec![Vec::new(); parts.count().max(1)];
        groups
            .iter()
            .enumerate()
            .for_each(|(index, group)| members[tied.leader(part_of(group.rows[0] as usize))].push(index));
        members.retain(|groups| !groups.is_empty());
        Ok(Self { groups, parts: members })
    }

    /// The strongest links that join the groups, as two groups and the number of `linking` items that they share.
    /// The earlier model, which has the `anchors`, counts as one more group after the last.
    /// There are none to tell of when every group was given the same items.
    pub fn links(
        &self,
        responses: &Responses,
        linking: &[bool],
        anchors: &[usize],
    ) -> Vec<(usize, usize, usize)> {
        let mut groups_of_item = vec![Vec::new(); linking.len()];
        for (index, group) in self.groups.iter().enumerate().filter(|_| self.groups.len() > 1) {
            let forms: foldhash::HashSet<usize> =
                group.rows.iter().map(|&row| responses.item_set_of(row as usize)).collect();
            for item in
                forms.into_iter().flat_map(|form| responses.item_set(form)).map(|&item| usize::from(item))
            {
                if linking[item] && groups_of_item[item].last() != Some(&index) {
                    groups_of_item[item].push(index);
                }
            }
        }
        if groups_of_item.iter().all(|groups| groups.is_empty() || groups.len() == self.groups.len()) {
            return Vec::new();
        }
        anchors.iter().for_each(|&item| groups_of_item[item].push(self.groups.len()));
        let mut shared = HashMap::<(usize, usize), usize>::default();
        for groups in &groups_of_item {
            for (position, &later) in groups.iter().enumerate() {
                groups[..position]
                    .iter()
                    .for_each(|&earlier| *shared.entry((earlier, later)).or_default() += 1);
            }
        }
        let mut links: Vec<_> = shared.into_iter().map(|((one, other), items)| (one, other, items)).collect();
        links.sort_unstable_by_key(|&(one, other, items)| (std::cmp::Reverse(items), one, other));
        let mut joined = Partition::new(self.groups.len() + 1);
        links.retain(|&(one, other, _)| joined.join(one, other));
        links.sort_unstable();
        links
    }
}
