//! Regressions.

mod gram;
pub(super) mod least_squares;
pub(super) mod ridge;
pub(super) mod support_vectors;

use crate::math::add_scaled;

/// One essay's inputs.
#[derive(Debug, Clone, Default)]
pub(super) struct Row {
    pub dense: Vec<f32>,
    /// Columns, counted from the end of the dense ones, and their values.
    pub sparse: Vec<(u32, f32)>,
}

impl Row {
    fn entries(&self) -> impl Iterator<Item = (usize, f32)> {
        let sparse = self.sparse.iter().map(|&(column, value)| (self.dense.len() + column as usize, value));
        self.dense.iter().copied().enumerate().chain(sparse)
    }

    /// An output for each trait. `weights` has each column's weights for all `traits` side by side.
    pub fn times(&self, weights: &[f32], traits: usize) -> Vec<f32> {
        weighted(self.entries(), weights, traits)
    }
}

/// What some columns add to each trait's output.
pub(super) fn weighted(
    entries: impl Iterator<Item = (usize, f32)>,
    weights: &[f32],
    traits: usize,
) -> Vec<f32> {
    let mut outputs = vec![0.0; traits];
    entries
        .for_each(|(column, value)| add_scaled(&mut outputs, value, &weights[column * traits..][..traits]));
    outputs
}

/// Rows with a constant first, and targets, that Python can make from the same formulas.
#[cfg(test)]
fn example() -> (Vec<Vec<f32>>, Vec<f32>) {
    let row = |at: usize| vec![1.0, (at % 7) as f32 / 3.0 - 1.0, (at * at % 11) as f32 / 5.0 - 1.0];
    let target = |at: usize| 0.3 + 0.8 * row(at)[1] - 0.5 * row(at)[2] + (at * 5 % 13) as f32 / 6.0 - 1.0;
    ((0..40).map(row).collect(), (0..40).map(target).collect())
}
