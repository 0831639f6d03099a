//! The criteria that weigh an item over the whole posterior, given as `(θ, weight)` points.

use crate::Curve;

/// Information averaged over the posterior.
pub(super) fn mean_information(curve: &Curve<'_>, posterior: &[(f32, f32)]) -> f32 {
    posterior.iter().map(|&(theta, weight)| weight * curve.information(theta)).sum()
}

/// The expected fall in posterior variance, which is the variance of the next posterior mean.
pub(super) fn variance_removed(curve: &Curve<'_>, posterior: &[(f32, f32)]) -> f32 {
    let mean: f32 = posterior.iter().map(|(theta, weight)| theta * weight).sum();
    let term = |chance: f32, shift: f32| shift * shift / (chance + 1e-6);
    let (mut removed, mut last_chance, mut last_shift) = (0.0, 1.0, 0.0);
    for score in 0..curve.highest_score() {
        let (mut chance, mut shift) = (0.0, 0.0);
        for &(theta, weight) in posterior {
            let joint = weight * curve.probability(theta, score);
            chance += joint;
            shift += joint * (theta - mean);
        }
        removed += term(chance, shift);
        last_chance -= chance;
        last_shift -= shift;
    }
    removed + term(last_chance.abs(), last_shift)
}
