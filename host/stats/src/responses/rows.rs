//! Sparse rows of bytes. Rows that have the same columns share one list of them, a *set*.
//!
//! This is how responses are held, and is public only for their readers.

#![allow(missing_docs, clippy::len_without_is_empty)]

use thetabox_files::tables::span;

use std::hash::BuildHasher;

use foldhash::HashMap;
use rayon::prelude::*;

fn offset(length: usize) -> u32 {
    length.try_into().expect("a table has fewer than 2³² responses")
}

/// Distinct lists of rising columns, in order of first use.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sets {
    columns: Vec<u16>,
    ends: Vec<u32>,
}

impl Sets {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, set: usize) -> &[u16] {
        &self.columns[span(&self.ends, set)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u16]> {
        (0..self.len()).map(|set| self.get(set))
    }
}

/// Finds a list among [`Sets`], or adds it.
#[derive(Debug, Default)]
pub struct SetIndex {
    by_hash: HashMap<u64, u32>,
    latest: u32,
}

impl SetIndex {
    #[inline]
    pub fn intern(&mut self, sets: &mut Sets, columns: &[u16]) -> u32 {
        if sets.len() > 0 && sets.get(self.latest as usize) == columns {
            return self.latest;
        }
        let mut key = self.by_hash.hasher().hash_one(columns);
        loop {
            let fresh = sets.len() as u32;
            self.latest = *self.by_hash.entry(key).or_insert(fresh);
            if self.latest == fresh {
                sets.columns.extend_from_slice(columns);
                sets.ends.push(offset(sets.columns.len()));
            }
            if sets.get(self.latest as usize) == columns {
                return self.latest;
            }
            key = key.wrapping_add(1);
        }
    }

    /// Interns each of `other`, and returns where they went.
    pub fn intern_all(&mut self, sets: &mut Sets, other: &Sets) -> Vec<u32> {
        other.iter().map(|columns| self.intern(sets, columns)).collect()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Rows {
    pub sets: Sets,
    pub set_of_row: Vec<u32>,
    pub cells: Vec<u8>,
    pub ends: Vec<u32>,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, row: usize) -> Row<'_> {
        Row {
            items: self.sets.get(self.set_of_row[row] as usize),
            scores: &self.cells[span(&self.ends, row)],
        }
    }

    /// Replaces each cell by `tables[column][cell]`.
    pub fn translate<const N: usize>(&mut self, tables: &[[u8; N]]) {
        const ROWS_PER_TASK: usize = 4096;
        let (mut rest, mut start) = (&mut self.cells[..], 0);
        let mut tasks = Vec::new();
        for (ends, sets) in self.ends.chunks(ROWS_PER_TASK).zip(self.set_of_row.chunks(ROWS_PER_TASK)) {
            let end = ends[ends.len() - 1] as usize;
            let (cells, later) = rest.split_at_mut(end - start);
            (rest, start) = (later, end);
            tasks.push((cells, sets));
        }
        tasks.into_par_iter().for_each(|(cells, sets)| {
            let mut cells = cells.iter_mut();
            for &set in sets {
                for (&column, cell) in self.sets.get(set as usize).iter().zip(&mut cells) {
                    *cell = tables[usize::from(column)][usize::from(*cell)];
                }
            }
        });
    }

    /// Moves each column to its place in `places`. No row may have two columns with the same place.
    pub fn move_columns(&mut self, places: &[u16]) {
        if places.is_sorted_by(|one, next| one < next) {
            self.sets.columns.iter_mut().for_each(|column| *column = places[usize::from(*column)]);
        } else {
            self.rewrite(0, |_, cells| {
                cells.iter_mut().for_each(|(column, _)| *column = places[usize::from(*column)])
            });
        }
    }

    /// Lets `edit` change each row's `(column, cell)` pairs, adding `growth` in all. It works in place, since a
    /// second copy of the largest tables would not fit in memory.
    pub fn rewrite(&mut self, growth: usize, mut edit: impl FnMut(usize, &mut Vec<(u16, u8)>)) {
        let length = self.cells.len();
        self.cells.resize(length + growth, 0);
        self.cells.copy_within(..length, growth);
        let (old_sets, mut index) = (std::mem::take(&mut self.sets), SetIndex::default());
        let (mut read, mut written, mut pairs, mut columns) = (growth, 0, Vec::new(), Vec::new());
        for row in 0..self.len() {
            let old = old_sets.get(self.set_of_row[row] as usize);
            pairs.clear();
            pairs.extend(old.iter().copied().zip(self.cells[read..].iter().copied()));
            read += old.len();
            edit(row, &mut pairs);
            pairs.sort_unstable_by_key(|&(column, _)| column);
            columns.clear();
            columns.extend(pairs.iter().map(|&(column, _)| column));
            let room = &mut self.cells[..read][written..written + pairs.len()];
            room.iter_mut().zip(&pairs).for_each(|(cell, &(_, value))| *cell = value);
            written += pairs.len();
            (self.set_of_row[row], self.ends[row]) =
                (index.intern(&mut self.sets, &columns), offset(written));
        }
        self.cells.truncate(written);
    }
}

#[derive(Debug, Default)]
pub struct RowsBuilder {
    pub rows: Rows,
    index: SetIndex,
    columns: Vec<u16>,
}

impl RowsBuilder {
    /// Adds a row of `(column, cell)` pairs, whose columns rise.
    pub fn push(&mut self, pairs: impl IntoIterator<Item = (u16, u8)>) {
        let mut columns = std::mem::take(&mut self.columns);
        columns.clear();
        for (column, cell) in pairs {
            columns.push(column);
            self.rows.cells.push(cell);
        }
        self.end_row(&columns);
        self.columns = columns;
    }

    /// Ends a row whose cells have been added to `rows.cells`.
    #[inline]
    pub fn end_row(&mut self, columns: &[u16]) {
        self.rows.set_of_row.push(self.index.intern(&mut self.rows.sets, columns));
        self.rows.ends.push(offset(self.rows.cells.len()));
    }

    pub fn append(&mut self, other: &Rows) {
        let (start, rows) = (self.rows.cells.len(), &mut self.rows);
        let sets = self.index.intern_all(&mut rows.sets, &other.sets);
        rows.set_of_row.extend(other.set_of_row.iter().map(|&set| sets[set as usize]));
        rows.ends.extend(other.ends.iter().map(|&end| offset(start + end as usize)));
        rows.cells.extend_from_slice(&other.cells);
    }
}

/// The rows that have each of `count` labels.
pub fn rows_by(label_of_row: &[u32], count: usize) -> Vec<Vec<usize>> {
    let mut rows = vec![Vec::new(); count];
    label_of_row.iter().enumerate().for_each(|(row, &label)| rows[label as usize].push(row));
    rows
}

/// One examinee's responses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Row<'a> {
    /// The items given, as rising positions in [`Responses::items`](super::Responses::items).
    pub items: &'a [u16],
    /// The score on each.
    pub scores: &'a [u8],
}

impl<'a> Row<'a> {
    /// Each item's position with its score.
    pub fn iter(&self) -> impl Iterator<Item = (usize, u8)> + Clone + use<'a> {
        self.items.iter().zip(self.scores).map(|(&item, &score)| (usize::from(item), score))
    }
}
