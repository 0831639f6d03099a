//! The products of all pairs of rows.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use rayon::prelude::*;

use super::Row;

/// Fixed, so that the order of sums does not depend on the number of threads.
const BLOCK: usize = 192;

/// The lower triangle, column after column. The first `common` sparse columns go through a dense matrix product, which
/// is some fifty times faster for each pair; the rest go through lists of the few rows that have them.
pub(super) fn gram(rows: &[Row], common: usize, columns: usize) -> Vec<f32> {
    let (count, dense) = (rows.len(), rows[0].dense.len());
    let width = dense + common;
    let spread = || {
        let mut inputs = vec![0.0; count * width];
        inputs.par_chunks_mut(width).zip(rows).for_each(|(inputs, row)| {
            row.entries().filter(|entry| entry.0 < width).for_each(|(column, value)| inputs[column] = value);
        });
        inputs
    };
    let (inputs, postings) = rayon::join(spread, || Postings::new(rows, common, columns));
    let inputs = MatRef::from_row_major_slice(&inputs, count, width);
    let mut products = vec![0.0; count * count];
    products.par_chunks_mut(BLOCK * count).with_max_len(1).enumerate().for_each(|(block, products)| {
        let (first, size) = (block * BLOCK, products.len() / count);
        let below =
            MatMut::from_column_major_slice_mut(products, count, size).subrows_mut(first, count - first);
        let (left, right) = (inputs.subrows(first, count - first), inputs.subrows(first, size));
        matmul(below, Accum::Replace, left, right.transpose(), 1.0, Par::Seq);
        // Column by column, so that each list is fetched from memory once for the whole block.
        for list in (common..columns).map(|column| postings.of(column)) {
            let start = list.partition_point(|entry| (entry.0 as usize) < first);
            for at in (start..list.len()).take_while(|&at| (list[at].0 as usize) < first + size) {
                let (products, value) = (&mut products[(list[at].0 as usize - first) * count..], list[at].1);
                list[at..].iter().for_each(|&(row, other)| products[row as usize] += value * other);
            }
        }
    });
    products
}

fn rare(row: &Row, common: usize) -> impl Iterator<Item = (usize, f32)> {
    row.sparse.iter().map(|&(column, value)| (column as usize, value)).filter(move |entry| entry.0 >= common)
}

/// For each column, the rows that have it, rising, and their values.
struct Postings {
    starts: Vec<usize>,
    entries: Vec<(u32, f32)>,
}

impl Postings {
    fn new(rows: &[Row], common: usize, columns: usize) -> Self {
        let mut starts = vec![0; columns + 1];
        rows.iter().flat_map(|row| rare(row, common)).for_each(|(column, _)| starts[column] += 1);
        (0..columns).for_each(|column| starts[column + 1] += starts[column]);
        let mut entries = vec![(0, 0.0); starts[columns]];
        for (at, row) in rows.iter().enumerate().rev() {
            for (column, value) in rare(row, common) {
                starts[column] -= 1;
                entries[starts[column]] = (at as u32, value);
            }
        }
        Self { starts, entries }
    }

    fn of(&self, column: usize) -> &[(u32, f32)] {
        &self.entries[self.starts[column]..self.starts[column + 1]]
    }
}
