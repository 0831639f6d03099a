//! Who is calibrated with whom: the groups, and the links between them.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::booklets::{LEAST_GROUP, booklet_of_each_form};
use super::partition::Partition;
use super::parts::{Parts, describe_items};
use super::{Assumption, Grouping};
use crate::tables::{Attribute, Responses};
use crate::{Error, Result};

/// The M-step is cubic in the number of groups, so only this many of the largest are told apart.
const MAX_GROUPS: usize = 200;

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

/// Where the groups come from.
enum Labels<'r> {
    Column(&'r Attribute),
    /// Each form's booklet.
    Booklets(Vec<usize>),
    None,
}

impl<'r> Labels<'r> {
    fn choose(responses: &'r Responses, grouping: &Grouping, priors: bool) -> Result<Self> {
        Ok(match grouping {
            Grouping::One => Self::None,
            Grouping::Column(name) => Self::Column(
                responses
                    .attribute(name)
                    .ok_or_else(|| Error::Refused(format!("the responses have no column named {name}")))?,
            ),
            Grouping::Auto => match responses.attribute("group") {
                Some(column) => Self::Column(column),
                None if priors => booklet_of_each_form(responses).map_or(Self::None, Self::Booklets),
                None => Self::None,
            },
        })
    }

    fn of(&self, responses: &Responses, row: usize) -> usize {
        match self {
            Self::Column(column) => column.of_row[row] as usize,
            Self::Booklets(of_form) => of_form[responses.form_of(row)],
            Self::None => 0,
        }
    }

    fn name(&self, responses: &Responses, label: usize, rows: &[u32], number: usize) -> String {
        match self {
            Self::Column(column) if column.levels[label].is_empty() => "no group".to_owned(),
            Self::Column(column) => column.levels[label].clone(),
            Self::Booklets(_) => {
                let fullest =
                    rows.iter().map(|&row| responses.row(row as usize).items).max_by_key(|items| items.len());
                format!(
                    "form {number} ({})",
                    describe_items(responses, fullest.unwrap_or_default().iter().map(|&item| item.into()))
                )
            }
            Self::None => "everyone".to_owned(),
        }
    }
}

impl Design {
    pub fn new(
        responses: &Responses,
        parts: &Parts,
        grouping: &Grouping,
        assume: Option<Assumption>,
        priors: bool,
    ) -> Result<Self> {
        let labels = Labels::choose(responses, grouping, priors)?;
        let part_of = |row: usize| parts.of_row(responses, row);
        // If the forms are what is alike, a group's examinees in one part say nothing of those in another.
        let split = parts.count() > 1 && assume == Some(Assumption::EquivalentForms);
        let mut cells = IndexMap::<(usize, usize), Vec<u32>, foldhash::fast::RandomState>::default();
        for row in responses.rows_with_answers() {
            cells
                .entry((labels.of(responses, row), if split { part_of(row) } else { 0 }))
                .or_default()
                .push(row as u32);
        }
        let mut sizes: Vec<usize> = cells.values().map(Vec::len).collect();
        sizes.sort_unstable_by(|one, other| other.cmp(one));
        let least = sizes.get(MAX_GROUPS).map_or(0, |size| size + 1).max(LEAST_GROUP);

        let (mut groups, mut small) = (Vec::new(), IndexMap::<usize, Vec<u32>>::new());
        for ((label, part), rows) in cells {
            if rows.len() < least {
                small.entry(part).or_default().extend(rows);
            } else {
                groups.push((
                    part,
                    DesignGroup { name: labels.name(responses, label, &rows, groups.len() + 1), rows },
                ));
            }
        }
        for (part, rows) in small {
            let largest =
                groups.iter_mut().filter(|group| group.0 == part).max_by_key(|group| group.1.rows.len());
            match largest {
                Some((_, group)) if rows.len() < LEAST_GROUP => group.rows.extend(rows),
                _ => groups.push((part, DesignGroup { name: "small groups, pooled".to_owned(), rows })),
            }
        }
        if split && !matches!(labels, Labels::Booklets(_)) {
            groups
                .iter_mut()
                .for_each(|(part, group)| group.name = format!("{}, part {}", group.name, *part + 1));
        }
        let groups: Vec<DesignGroup> = groups.into_iter().map(|(_, group)| group).collect();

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
                group.rows.iter().map(|&row| responses.form_of(row as usize)).collect();
            for item in forms.into_iter().flat_map(|form| responses.form(form)).map(|&item| usize::from(item))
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
