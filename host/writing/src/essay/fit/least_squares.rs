//! Least squares with few columns.

use faer::linalg::solvers::Solve;
use faer::{Mat, Side};

/// The weights that minimise the squared error plus `penalty` times their own squares. A tiny penalty gives ordinary
/// least squares, and the smallest weights where columns repeat each other.
pub(crate) fn solve(rows: &[&[f32]], targets: &[f32], penalty: f64) -> Vec<f32> {
    let width = rows.first().map_or(0, |row| row.len());
    let inputs = Mat::from_fn(rows.len(), width, |row, column| f64::from(rows[row][column]));
    let mut normal = inputs.transpose() * &inputs;
    (0..width).for_each(|at| normal[(at, at)] += penalty);
    let moments = inputs.transpose() * Mat::from_fn(rows.len(), 1, |row, _| f64::from(targets[row]));
    let weights = normal.lblt(Side::Lower).solve(moments);
    weights.col(0).iter().map(|&weight| weight as f32).collect()
}

#[cfg(test)]
mod tests {
    /// From scikit-learn's `LinearRegression`.
    #[test]
    fn matches_scikit_learn() {
        let (rows, targets) = crate::essay::fit::example();
        let weights = super::solve(&rows.iter().map(Vec::as_slice).collect::<Vec<_>>(), &targets, 1e-7);
        for (weight, expected) in weights.iter().zip([0.275718, 0.750317, -0.487033]) {
            assert!((weight - expected).abs() < 1e-5, "{weights:?}");
        }
    }
}
