//! Sparse rows of bytes. Rows that have the same columns share one list of them, a *form*.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::Row;

#[inline]
pub(super) fn span(ends: &[u32], index: usize) -> Range<usize> {
    index.checked_sub(1).map_or(0, |previous| ends[previous] as usize)..ends[index] as usize
}

fn offset(length: usize) -> u32 {
    length.try_into().expect("a table has fewer than 2³² responses")
}

/// Distinct lists of rising columns, in order of first use.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Forms {
    columns: Vec<u16>,
    ends: Vec<u32>,
}

impl Forms {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, form: usize) -> &[u16] {
        &self.columns[span(&self.ends, form)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u16]> {
        (0..self.len()).map(|form| self.get(form))
    }
}

/// Finds a list among [`Forms`], or adds it.
#[derive(Debug, Default)]
pub(super) struct FormIndex {
    by_hash: HashMap<u64, u32>,
    latest: u32,
}

impl FormIndex {
    #[inline]
    pub fn intern(&mut self, forms: &mut Forms, columns: &[u16]) -> u32 {
        if forms.len() > 0 && forms.get(self.latest as usize) == columns {
            return self.latest;
        }
        let mut key = self.by_hash.hasher().hash_one(columns);
        loop {
            let fresh = forms.len() as u32;
            self.latest = *self.by_hash.entry(key).or_insert(fresh);
            if self.latest == fresh {
                forms.columns.extend_from_slice(columns);
                forms.ends.push(offset(forms.columns.len()));
            }
            if forms.get(self.latest as usize) == columns {
                return self.latest;
            }
            key = key.wrapping_add(1);
        }
    }

    /// Interns each of `other`, and returns where they went.
    pub fn intern_all(&mut self, forms: &mut Forms, other: &Forms) -> Vec<u32> {
        other.iter().map(|columns| self.intern(forms, columns)).collect()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Rows {
    pub forms: Forms,
    pub form_of_row: Vec<u32>,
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
            items: self.forms.get(self.form_of_row[row] as usize),
            scores: &self.cells[span(&self.ends, row)],
        }
    }

    /// Replaces each cell by `tables[column][cell]`.
    pub fn translate<const N: usize>(&mut self, tables: &[[u8; N]]) {
        const ROWS_PER_TASK: usize = 4096;
        let (mut rest, mut start) = (&mut self.cells[..], 0);
        let mut tasks = Vec::new();
        for (ends, forms) in self.ends.chunks(ROWS_PER_TASK).zip(self.form_of_row.chunks(ROWS_PER_TASK)) {
            let end = ends[ends.len() - 1] as usize;
            let (cells, later) = rest.split_at_mut(end - start);
            (rest, start) = (later, end);
            tasks.push((cells, forms));
        }
        tasks.into_par_iter().for_each(|(cells, forms)| {
            let mut cells = cells.iter_mut();
            for &form in forms {
                for (&column, cell) in self.forms.get(form as usize).iter().zip(&mut cells) {
                    *cell = tables[usize::from(column)][usize::from(*cell)];
                }
            }
        });
    }

    /// Moves each column to its place in `places`. No row may have two columns with the same place.
    pub fn move_columns(&mut self, places: &[u16]) {
        if places.is_sorted_by(|one, next| one < next) {
            self.forms.columns.iter_mut().for_each(|column| *column = places[usize::from(*column)]);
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
        let (old_forms, mut index) = (std::mem::take(&mut self.forms), FormIndex::default());
        let (mut read, mut written, mut pairs, mut columns) = (growth, 0, Vec::new(), Vec::new());
        for row in 0..self.len() {
            let old = old_forms.get(self.form_of_row[row] as usize);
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
            (self.form_of_row[row], self.ends[row]) =
                (index.intern(&mut self.forms, &columns), offset(written));
        }
        self.cells.truncate(written);
    }
}

#[derive(Debug, Default)]
pub(super) struct RowsBuilder {
    pub rows: Rows,
    index: FormIndex,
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
        self.rows.form_of_row.push(self.index.intern(&mut self.rows.forms, columns));
        self.rows.ends.push(offset(self.rows.cells.len()));
    }

    pub fn append(&mut self, other: &Rows) {
        let (start, rows) = (self.rows.cells.len(), &mut self.rows);
        let forms = self.index.intern_all(&mut rows.forms, &other.forms);
        rows.form_of_row.extend(other.form_of_row.iter().map(|&form| forms[form as usize]));
        rows.ends.extend(other.ends.iter().map(|&end| offset(start + end as usize)));
        rows.cells.extend_from_slice(&other.cells);
    }
}

/// The rows that have each of `count` labels.
pub(super) fn rows_by(label_of_row: &[u32], count: usize) -> Vec<Vec<usize>> {
    let mut rows = vec![Vec::new(); count];
    label_of_row.iter().enumerate().for_each(|(row, &label)| rows[label as usize].push(row));
    rows
}
