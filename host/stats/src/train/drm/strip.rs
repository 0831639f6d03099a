//! Sixty-four examinees or items side by side, and the matrix arithmetic on them.

use std::f32::consts::LOG2_E;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16};
use fearless_simd_macros::simd;
use thetabox_numeric::simd::{LANES, exp2};

pub(super) const VECTORS: usize = 4;
pub(super) const STRIP: usize = VECTORS * LANES;

/// One value for each of 64 examinees or items. With them across the lanes, a layer of any width wastes none.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(super) struct Strip(pub [f32; STRIP]);

impl Strip {
    pub const ZERO: Self = Self([0.0; STRIP]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, vector: usize) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0.as_chunks().0[vector])
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: usize, value: f32x16<S>) {
        value.store_array(&mut self.0.as_chunks_mut().0[vector]);
    }
}

impl AsRef<[f32]> for Strip {
    #[inline(always)]
    fn as_ref(&self) -> &[f32] {
        &self.0
    }
}

/// `sums[m] += Σₖ matrix[m][k] × strips[k]`. All three products of a training step have this shape.
#[simd]
pub(super) fn add_product<S: Simd, Row: AsRef<[f32]>>(
    simd: S,
    matrix: &[Row],
    strips: &[Strip],
    sums: &mut [Strip],
) {
    // As many sums at once as the registers hold. The order of each sum's terms is the same either way.
    let ((row_groups, last_rows), (sum_groups, last_sums)) = (matrix.as_chunks::<5>(), sums.as_chunks_mut());
    for (rows, sums) in row_groups.iter().zip(sum_groups) {
        if S::f32s::LEN == LANES {
            add_rows::<S, 5, VECTORS>(simd, rows, strips, sums);
        } else {
            add_rows::<S, 5, 1>(simd, rows, strips, sums);
        }
    }
    for (row, sum) in last_rows.as_chunks().0.iter().zip(last_sums.as_chunks_mut().0) {
        add_rows::<S, 1, VECTORS>(simd, row, strips, sum);
    }
}

#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "constant ranges unroll, so the sums stay in registers")]
fn add_rows<S: Simd, const ROWS: usize, const WIDE: usize>(
    simd: S,
    matrix: &[impl AsRef<[f32]>; ROWS],
    strips: &[Strip],
    sums: &mut [Strip; ROWS],
) {
    let mut rows: [&[f32]; ROWS] = [&[]; ROWS];
    for row in 0..ROWS {
        rows[row] = &matrix[row].as_ref()[..strips.len()];
    }
    for first in (0..VECTORS / WIDE).map(|part| part * WIDE) {
        let mut held = [[f32x16::splat(simd, 0.0); WIDE]; ROWS];
        for row in 0..ROWS {
            for vector in 0..WIDE {
                held[row][vector] = sums[row].load(simd, first + vector);
            }
        }
        for term in 0..strips.len() {
            for row in 0..ROWS {
                let factor = f32x16::splat(simd, rows[row][term]);
                for vector in 0..WIDE {
                    held[row][vector] =
                        strips[term].load(simd, first + vector).mul_add(factor, held[row][vector]);
                }
            }
        }
        for row in 0..ROWS {
            for vector in 0..WIDE {
                sums[row].store(first + vector, held[row][vector]);
            }
        }
    }
}

/// Transposes up to 64 strips: `columns[n]` gets lane `n` of each. Lanes past `rows` are left unspecified.
#[simd]
pub(super) fn transpose<S: Simd>(simd: S, rows: &[Strip], columns: &mut [Strip; STRIP]) {
    for (across, rows) in rows.chunks(LANES).enumerate() {
        for (down, columns) in columns.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut square = [f32x16::splat(simd, 0.0); LANES];
            for (index, vector) in square.iter_mut().enumerate() {
                *vector = rows[index.min(rows.len() - 1)].load(simd, down);
            }
            for (column, vector) in columns.iter_mut().zip(riffle(riffle(riffle(riffle(square))))) {
                column.store(across, vector);
            }
        }
    }
}

/// A perfect shuffle of 256 values. Four of them swap the row's four bits of each position with the lane's.
#[inline(always)]
fn riffle<S: Simd>(square: [f32x16<S>; LANES]) -> [f32x16<S>; LANES] {
    let mut mixed = square;
    for row in 0..LANES / 2 {
        (mixed[2 * row], mixed[2 * row + 1]) = square[row].interleave(square[row + LANES / 2]);
    }
    mixed
}

#[inline(always)]
pub(super) fn tanh<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let odds = exp2((x * (-2.0 * LOG2_E)).min(60.0));
    (-odds + 1.0) / (odds + 1.0)
}

/// The slope of tanh where its value is `activation`.
#[inline(always)]
pub(super) fn tanh_slope<S: Simd>(activation: f32x16<S>) -> f32x16<S> {
    activation.mul_add(-activation, 1.0)
}
