//! Square matrices: thousands of tiny ones, one an item or a group, and a few large ones.

use std::ops::{Index, IndexMut};

use faer::linalg::solvers::DenseSolveCore;
use faer::{MatMut, Side};
use smallvec::SmallVec;

/// Below this size, a library call costs more than the arithmetic.
const TINY: usize = 24;

/// A list that stays off the heap while it is no longer than a 2PL item needs.
pub type Short<T> = SmallVec<[T; 4]>;

#[derive(Debug, Clone)]
pub struct Square {
    size: usize,
    values: SmallVec<[f64; 16]>,
}

impl Square {
    pub fn zero(size: usize) -> Self {
        Self { size, values: SmallVec::from_elem(0.0, size * size) }
    }

    pub fn from_fn(size: usize, entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut square = Self::zero(size);
        for (row, values) in square.values.chunks_exact_mut(size.max(1)).enumerate() {
            values.iter_mut().enumerate().for_each(|(column, value)| *value = entry(row, column));
        }
        square
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Adds `weight × other`.
    pub fn add(&mut self, other: &Self, weight: f64) {
        self.values.iter_mut().zip(&other.values).for_each(|(value, other)| *value += weight * other);
    }

    /// Adds `weight × vector × vectorᵀ`.
    #[inline]
    pub fn add_outer(&mut self, vector: &[f64], weight: f64) {
        for (row, one) in self.values.chunks_exact_mut(self.size).zip(vector) {
            row.iter_mut().zip(vector).for_each(|(value, other)| *value += weight * one * other);
        }
    }

    /// Adds `weight × vector × vectorᵀ`, for a sparse vector.
    pub fn add_sparse_outer(&mut self, vector: &[(usize, f64)], weight: f64) {
        for &(row, one) in vector {
            self.add_to_row(row, vector, weight * one);
        }
    }

    /// Adds `weight × vector` to one row, for a sparse vector.
    #[inline]
    pub fn add_to_row(&mut self, row: usize, vector: &[(usize, f64)], weight: f64) {
        let values = &mut self.values[row * self.size..][..self.size];
        vector.iter().for_each(|&(column, value)| values[column] += weight * value);
    }

    /// `leftᵀ × self × right`, for sparse vectors.
    pub fn between(&self, left: &[(usize, f64)], right: &[(usize, f64)]) -> f64 {
        let along = |row: &[f64]| right.iter().map(|&(column, other)| row[column] * other).sum::<f64>();
        left.iter().map(|&(row, one)| one * along(&self.values[row * self.size..])).sum()
    }

    pub fn times(&self, vector: &[f64]) -> Short<f64> {
        self.values.chunks_exact(self.size.max(1)).map(|row| dot(row, vector)).collect()
    }

    /// `self × otherᵀ`.
    pub fn times_transposed(&self, other: &Self) -> Self {
        let mut values = SmallVec::with_capacity(self.values.len());
        for row in self.values.chunks_exact(self.size) {
            values.extend(other.values.chunks_exact(self.size).map(|column| dot(row, column)));
        }
        Self { size: self.size, values }
    }

    /// The lower triangle that gives this covariance when multiplied by its own transpose.
    pub fn cholesky(&self) -> Self {
        let mut root = Self::zero(self.size);
        for (row, column) in (0..self.size).flat_map(|row| (0..=row).map(move |column| (row, column))) {
            let known: f64 = (0..column).map(|term| root[(row, term)] * root[(column, term)]).sum();
            let left = self[(row, column)] - known;
            root[(row, column)] = match root[(column, column)] {
                _ if row == column => left.max(0.0).sqrt(),
                0.0 => 0.0,
                pivot => left / pivot,
            };
        }
        root
    }

    /// The inverse, if the matrix is positive definite. Only its lower triangle is read.
    pub fn try_inverse(mut self) -> Option<Self> {
        if self.size > TINY {
            let matrix = MatMut::from_row_major_slice_mut(&mut self.values, self.size, self.size);
            let inverse = matrix.llt(Side::Lower).ok()?.inverse();
            matrix.transpose_mut().copy_from(inverse);
            return Some(self);
        }
        let mut swept = Self::from_fn(self.size, |row, column| self[(row.max(column), row.min(column))]);
        for pivot in 0..self.size {
            let scale =
                Some(1.0 / swept[(pivot, pivot)]).filter(|scale| scale.is_finite() && *scale > 0.0)?;
            swept[(pivot, pivot)] = 1.0;
            (0..self.size).for_each(|column| swept[(pivot, column)] *= scale);
            for row in (0..self.size).filter(|&row| row != pivot) {
                let factor = std::mem::take(&mut swept[(row, pivot)]);
                (0..self.size).for_each(|column| swept[(row, column)] -= factor * swept[(pivot, column)]);
            }
        }
        Some(swept)
    }

    /// The inverse of a matrix that only rounding can keep from being positive definite. If it does, a growing
    /// ridge restores that; a matrix that is not even finite gives zero, which stops any step.
    pub fn inverse(&self) -> Self {
        let ridged = |ridge: f64| {
            let mut ridged = self.clone();
            (0..self.size)
                .for_each(|index| ridged[(index, index)] += ridge * (1.0 + self[(index, index)].abs()));
            ridged.try_inverse()
        };
        self.clone()
            .try_inverse()
            .or_else(|| [1e-9, 1e-6, 1e-3, 1.0].into_iter().find_map(ridged))
            .unwrap_or_else(|| Self::zero(self.size))
    }
}

pub fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

impl Index<(usize, usize)> for Square {
    type Output = f64;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.values[row * self.size + column]
    }
}

impl IndexMut<(usize, usize)> for Square {
    #[inline]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.values[row * self.size + column]
    }
}
