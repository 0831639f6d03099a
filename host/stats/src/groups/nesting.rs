//! Groups within groups: everyone, then each school, then each class of a school.

use std::ops::Range;

use rayon::prelude::*;

use crate::responses::Attribute;

pub struct Nesting {
    /// The examinees' rows, in an order that keeps every group together.
    pub rows: Vec<u32>,
    /// Each group comes before those within it. The first is everyone.
    pub groups: Vec<Node>,
    /// The positions of the groups that have none within them.
    pub leaves: Vec<usize>,
}

pub struct Node {
    pub parent: Option<usize>,
    /// Its level of each column that it is divided by, so their number is its depth.
    pub levels: Vec<u32>,
    /// Its part of the rows.
    pub members: Range<usize>,
}

impl Nesting {
    pub fn new(mut rows: Vec<u32>, by: &[Attribute]) -> Self {
        let levels_of = |row: u32| by.iter().map(move |column| column.of_row[row as usize]);
        rows.par_sort_by(|&one, &other| levels_of(one).cmp(levels_of(other)));
        let mut groups = vec![Node { parent: None, levels: Vec::new(), members: 0..rows.len() }];
        let mut open = vec![0];
        for (position, &row) in rows.iter().enumerate() {
            let latest = &groups[groups.len() - 1].levels;
            let shared = latest.iter().zip(levels_of(row)).take_while(|&(&open, own)| open == own).count();
            open.truncate(shared + 1);
            for depth in shared + 1..=by.len() {
                let levels = levels_of(row).take(depth).collect();
                groups.push(Node { parent: open.last().copied(), levels, members: position..position });
                open.push(groups.len() - 1);
            }
            open[1..].iter().for_each(|&group| groups[group].members.end += 1);
        }
        let leaves = (0..groups.len()).filter(|&group| groups[group].levels.len() == by.len()).collect();
        Self { rows, groups, leaves }
    }

    /// The number of columns.
    pub fn depth(&self) -> usize {
        self.groups[self.leaves[0]].levels.len()
    }
}
