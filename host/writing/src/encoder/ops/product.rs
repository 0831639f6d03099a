//! Matrix products on one thread.
//!
//! Each entry is summed in one order whatever the matrices' sizes, so a text's vector never depends on the texts
//! that are packed beside it. candle's own product picks its blocking, and so its rounding, by size.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x16};
use fearless_simd_macros::simd;

use super::lanes::{LANES, load, starts, store};

/// A tile of six rows by four vectors fills AVX-512's registers, and one of six by one fills AVX2's or NEON's.
const TILE_ROWS: usize = 6;
const WIDEST_TILE: usize = 4;
/// Rows of the right-hand matrix in a panel, which has to stay in the second-level cache.
const PANEL_DEPTH: usize = 768;

/// A matrix in a slice, row after row.
#[derive(Clone, Copy)]
pub(super) struct Matrix<'a> {
    values: &'a [f32],
    /// As stored, before any transposing.
    rows: usize,
    columns: usize,
    stride: usize,
    transposed: bool,
}

impl<'a> Matrix<'a> {
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self { values, rows: values.len() / columns, columns, stride: columns, transposed: false }
    }

    /// The stored rows and columns from `corner`.
    #[inline(always)]
    pub fn block(self, corner: (usize, usize), rows: usize, columns: usize) -> Self {
        Self { values: &self.values[corner.0 * self.stride + corner.1..], rows, columns, ..self }
    }

    pub fn transposed(self) -> Self {
        Self { transposed: !self.transposed, ..self }
    }

    #[inline(always)]
    fn row(self, row: usize) -> &'a [f32] {
        &self.values[row * self.stride..][..self.columns]
    }
}

/// Adds `left` × `right` to `sums`, whose rows are `stride` apart.
pub(super) fn add_product(left: Matrix<'_>, right: Matrix<'_>, sums: &mut [f32], stride: usize) {
    if left.transposed {
        let mut upright = vec![0.0; left.rows * left.columns];
        dispatch!(Level::new(), simd => transpose(simd, left, &mut upright, left.rows));
        return add_product(Matrix::new(&upright, left.rows), right, sums, stride);
    }
    dispatch!(Level::new(), simd => add_by_panels(simd, left, right, sums, stride));
}

#[simd]
fn add_by_panels<S: Simd>(simd: S, left: Matrix<'_>, right: Matrix<'_>, sums: &mut [f32], stride: usize) {
    let columns = if right.transposed { right.rows } else { right.columns };
    let mut space = vec![0.0; (left.columns.min(PANEL_DEPTH) * WIDEST_TILE + 1) * LANES];
    let aligned = space.as_ptr().align_offset(size_of::<[f32; LANES]>()).min(LANES);
    let panel = &mut space[aligned..];
    for top in (0..left.columns).step_by(PANEL_DEPTH) {
        let depth = PANEL_DEPTH.min(left.columns - top);
        let left = left.block((0, top), left.rows, depth);
        let mut first = 0;
        while first < columns {
            let vectors = match (columns - first).div_ceil(LANES) {
                3.. if S::f32s::LEN == LANES => WIDEST_TILE,
                2 if S::f32s::LEN == LANES => 2,
                _ => 1,
            };
            let width = (vectors * LANES).min(columns - first);
            if right.transposed {
                transpose(simd, right.block((first, top), width, depth), panel, vectors * LANES);
            } else {
                copy(simd, right.block((top, first), depth, width), panel, vectors * LANES);
            }
            let sums = &mut sums[first..];
            match vectors {
                WIDEST_TILE => add_panel::<S, WIDEST_TILE>(simd, left, panel, sums, stride, width),
                2 => add_panel::<S, 2>(simd, left, panel, sums, stride, width),
                _ => add_panel::<S, 1>(simd, left, panel, sums, stride, width),
            }
            first += width;
        }
    }
}

#[simd]
fn add_panel<S: Simd, const VECTORS: usize>(
    simd: S,
    left: Matrix<'_>,
    panel: &[f32],
    sums: &mut [f32],
    stride: usize,
    width: usize,
) {
    let panel = &panel.as_chunks::<LANES>().0.as_chunks::<VECTORS>().0[..left.columns];
    let mut edge = [[[0.0; LANES]; VECTORS]; TILE_ROWS];
    for top in (0..left.rows).step_by(TILE_ROWS) {
        let rows = TILE_ROWS.min(left.rows - top);
        // The last tile repeats its last row, and throws the repeats away.
        let factors: [&[f32]; TILE_ROWS] = from_fn(|row| left.row(top + row.min(rows - 1)));
        let mut tile = [[f32x16::splat(simd, 0.0); VECTORS]; TILE_ROWS];
        for (depth, panel_row) in panel.iter().enumerate() {
            for row in 0..TILE_ROWS {
                let factor = f32x16::splat(simd, factors[row][depth]);
                for vector in 0..VECTORS {
                    let lanes = f32x16::load_array_ref(simd, &panel_row[vector]);
                    tile[row][vector] = lanes.mul_add(factor, tile[row][vector]);
                }
            }
        }
        // Only constant indexes keep the tile in registers.
        for row in 0..TILE_ROWS {
            for vector in 0..VECTORS {
                tile[row][vector].store_array(&mut edge[row][vector]);
            }
        }
        for (row, products) in edge[..rows].iter().enumerate() {
            let sums = &mut sums[(top + row) * stride..][..width];
            for (at, products) in starts(width).zip(products) {
                store(load(simd, sums, at) + f32x16::load_array_ref(simd, products), sums, at);
            }
        }
    }
}

#[inline(always)]
fn copy<S: Simd>(simd: S, source: Matrix<'_>, target: &mut [f32], stride: usize) {
    for (row, target) in target.chunks_exact_mut(stride).take(source.rows).enumerate() {
        for at in starts(source.columns) {
            store(load(simd, source.row(row), at), target, at);
        }
    }
}

#[simd]
fn transpose<S: Simd>(simd: S, source: Matrix<'_>, target: &mut [f32], stride: usize) {
    for top in starts(source.rows) {
        for first in starts(source.columns) {
            let mut square = [f32x16::splat(simd, 0.0); LANES];
            for (row, lanes) in square.iter_mut().enumerate() {
                *lanes = load(simd, source.row((top + row).min(source.rows - 1)), first);
            }
            // Four perfect shuffles transpose sixteen by sixteen.
            for _ in 0..4 {
                let before = square;
                for row in 0..LANES / 2 {
                    (square[2 * row], square[2 * row + 1]) = before[row].interleave(before[row + LANES / 2]);
                }
            }
            for (column, lanes) in (first..source.columns).zip(square) {
                store(lanes, &mut target[column * stride..][..stride], top);
            }
        }
    }
}
