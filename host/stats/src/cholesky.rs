//! Variances from a large information matrix, without its inverse.
//!
//! The bulk is in single precision, like the sums that it comes from. A narrow *border* of last rows may hold
//! constraints that are many orders of magnitude stiffer, so the corner where those rows meet is in double precision.
//! The work is cut at fixed places, so the number of threads changes nothing.

use faer::linalg::matmul::matmul;
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, Par, Side};
use rayon::prelude::*;

use crate::square::{Short, Square, dot};

/// The columns in a panel: enough for matrix products to run at full speed.
const PANEL: usize = 96;

/// A symmetric matrix, of which only the lower triangle is held.
pub struct Bordered {
    /// The columns before the border, a few at a time, each from its panel's first diagonal entry down.
    panels: Vec<Mat<f32>>,
    corner: Square,
    /// The number of rows before the border.
    bulk: usize,
}

/// The Cholesky factor of a matrix's bulk, with the covariance of its border in the corner.
pub struct Factored(Bordered);

impl Bordered {
    /// `entry(row, column)` is asked for the lower triangle only.
    pub fn from_fn(bulk: usize, size: usize, entry: impl Fn(usize, usize) -> f32 + Sync) -> Self {
        let from = |first: usize, row: usize, column: usize| {
            if row < column { 0.0 } else { entry(first + row, first + column) }
        };
        let panel = |first| {
            Mat::from_fn(size - first, PANEL.min(bulk - first), |row, column| from(first, row, column))
        };
        Self {
            panels: (0..bulk).into_par_iter().step_by(PANEL).map(panel).collect(),
            corner: Square::from_fn(size - bulk, |row, column| from(bulk, row, column).into()),
            bulk,
        }
    }

    /// Adds to an entry of the lower triangle.
    pub fn add(&mut self, row: usize, column: usize, amount: f64) {
        if column < self.bulk {
            self.panels[column / PANEL][(row - column / PANEL * PANEL, column % PANEL)] += amount as f32;
        } else {
            self.corner[(row - self.bulk, column - self.bulk)] += amount;
        }
    }

    /// Adds `weight × vector × vectorᵀ`, for a sparse vector.
    pub fn add_sparse_outer(&mut self, vector: &[(usize, f64)], weight: f64) {
        for &(row, one) in vector {
            let lower = vector.iter().filter(|&&(column, _)| column <= row);
            lower.for_each(|&(column, other)| self.add(row, column, weight * one * other));
        }
    }

    /// None unless the matrix is positive definite.
    pub fn factor(mut self) -> Option<Factored> {
        let mut rest = &mut self.panels[..];
        while let Some(panel) = rest.split_off_first_mut() {
            let width = panel.ncols();
            let (mut diagonal, below) = panel.as_mut().split_at_row_mut(width);
            diagonal.copy_from(diagonal.rb().llt(Side::Lower).ok()?.L());
            solve_lower_triangular_in_place(diagonal.rb(), below.transpose_mut(), Par::Seq);
            rest.par_iter_mut().with_max_len(1).for_each(|later| {
                let rows = panel.subrows(panel.nrows() - later.nrows(), later.nrows());
                let across = rows.subrows(0, later.ncols()).transpose();
                matmul(later, Accum::Add, rows, across, -1.0, Par::Seq);
            });
            let border = self.corner.size();
            for column in panel.subrows(panel.nrows() - border, border).col_iter().filter(|_| border > 0) {
                self.corner.add_outer(&Vec::from_iter(column.iter().map(|&value| f64::from(value))), -1.0);
            }
        }
        self.corner = self.corner.try_inverse()?;
        Some(Factored(self))
    }
}

impl Factored {
    /// `vᵀ × inverse × v` for each sparse vector v. It is quickest if they come in the order of their first rows.
    pub fn variances(&self, vectors: &[Short<(usize, f64)>]) -> Vec<f64> {
        vectors.par_chunks(PANEL).with_max_len(1).flat_map_iter(|vectors| self.solve(vectors)).collect()
    }

    fn solve(&self, vectors: &[Short<(usize, f64)>]) -> Vec<f64> {
        let Bordered { panels, corner, bulk } = &self.0;
        // Forward substitution leaves the zeros above a vector's first entry as they are.
        let skipped = vectors.iter().flatten().map(|&(row, _)| row).fold(*bulk, usize::min) / PANEL;
        let first = skipped * PANEL;
        let mut solved = Mat::<f32>::zeros(bulk + corner.size() - first, vectors.len());
        for (column, vector) in vectors.iter().enumerate() {
            vector.iter().for_each(|&(row, rate)| solved[(row - first, column)] += rate as f32);
        }
        let mut rest = solved.as_mut();
        for panel in &panels[skipped..] {
            let (diagonal, below) = panel.split_at_row(panel.ncols());
            let mut top;
            (top, rest) = rest.split_at_row_mut(panel.ncols());
            solve_lower_triangular_in_place(diagonal, top.rb_mut(), Par::Seq);
            matmul(rest.rb_mut(), Accum::Add, below, top.rb(), -1.0, Par::Seq);
        }
        let variance = |column: usize| {
            let values: Vec<f64> = solved.col_as_slice(column).iter().map(|&value| value.into()).collect();
            let (own, border) = values.split_at(bulk - first);
            dot(own, own) + dot(border, &corner.times(border))
        };
        (0..vectors.len()).map(variance).collect()
    }
}

#[cfg(test)]
mod tests {
    use thetabox_numeric::random::{generator, normal};

    use super::*;

    #[test]
    fn variances_are_those_of_the_whole_inverse_under_a_stiff_constraint() {
        let random = &mut generator(1, 0);
        for (bulk, size) in [(0, 3), (5, 5), (PANEL, PANEL + 2), (2 * PANEL + 7, 2 * PANEL + 12)] {
            let mut whole = Square::zero(size);
            for _ in 0..2 * size {
                whole.add_outer(&Vec::from_iter((0..size).map(|_| normal(random, 0.0, 1.0).into())), 1.0);
            }
            let mut bordered = Bordered::from_fn(bulk, size, |row, column| whole[(row, column)] as f32);
            let constraint = Vec::from_iter((bulk..size).map(|row| (row, 1.0)));
            whole.add_sparse_outer(&constraint, 1e9);
            bordered.add_sparse_outer(&constraint, 1e9);
            let vectors: Vec<_> = (0..size)
                .map(|row| Short::from_iter([(row, 0.5), ((row + 1).min(size - 1), -2.0)]))
                .collect();
            let (found, inverse) = (bordered.factor().unwrap().variances(&vectors), whole.inverse());
            for (found, vector) in found.into_iter().zip(&vectors) {
                assert!((found / inverse.between(vector, vector) - 1.0).abs() < 1e-4, "{bulk} of {size}");
            }
        }
    }

    #[test]
    fn a_matrix_that_is_not_positive_definite_has_no_factor() {
        for bulk in 0..=2 {
            assert!(
                Bordered::from_fn(bulk, 2, |row, column| if row == column { 1.0 } else { 2.0 })
                    .factor()
                    .is_none()
            );
        }
    }
}
