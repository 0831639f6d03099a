//! Linear support vector regression, by the dual coordinate descent of Ho and Lin (2012).

use rand::seq::SliceRandom;
use thetabox_numeric::random::generator;

use crate::math::{add_scaled, dot};

/// Errors smaller than this cost nothing, in standard deviations of the scores.
const EPSILON: f32 = 0.1;
/// The gap between the primal and dual objectives at which to stop, as a share of the primal.
const TOLERANCE: f64 = 1e-4;
const MOST_PASSES: usize = 2000;

/// The weights that minimise half their squares plus `cost` times the errors beyond [`EPSILON`].
pub(crate) fn solve(rows: &[&[f32]], targets: &[f32], cost: f32) -> Vec<f32> {
    let mut weights = vec![0.0; rows.first().map_or(0, |row| row.len())];
    let curvatures: Vec<f32> = rows.iter().map(|row| dot(row, row)).collect();
    let (mut duals, mut order) = (vec![0.0_f32; rows.len()], Vec::from_iter(0..rows.len()));
    let generator = &mut generator(0, 0);
    for _ in 0..MOST_PASSES {
        order.shuffle(generator);
        let (mut gap, mut loss) = (0.0, 0.0);
        for &at in &order {
            let error = targets[at] - dot(&weights, rows[at]);
            let own_loss = cost * (error.abs() - EPSILON).max(0.0);
            loss += f64::from(own_loss);
            gap += f64::from(own_loss - duals[at] * error + EPSILON * duals[at].abs());
            let free = duals[at] + error / curvatures[at];
            let dual = (free.abs() - EPSILON / curvatures[at]).clamp(0.0, cost).copysign(free);
            if dual != duals[at] {
                add_scaled(&mut weights, dual - duals[at], rows[at]);
                duals[at] = dual;
            }
        }
        if gap <= TOLERANCE * (loss + f64::from(dot(&weights, &weights)) / 2.0) {
            break;
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    /// From scikit-learn's `LinearSVR(C=0.3, epsilon=0.1, tol=1e-10)`.
    #[test]
    fn matches_scikit_learn() {
        let (rows, targets) = crate::essay::fit::example();
        let weights = super::solve(&rows.iter().map(Vec::as_slice).collect::<Vec<_>>(), &targets, 0.3);
        for (weight, expected) in weights.iter().zip([0.253253, 0.64253, -0.343875]) {
            assert!((weight - expected).abs() < 5e-3, "{weights:?}");
        }
    }
}
