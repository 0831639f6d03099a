//! Turns the mode of each log slope into the posterior mean of the slope.

use super::ascent::Solution;
use super::problem::Problem;
use crate::model::StandardErrors;

/// The solution with each slope at its posterior mean, `exp(mode + variance / 2)`.
///
/// A score weighs each answer by its slope, so the mean is the value to use. It differs from the mode only
/// where a slope is poorly known, as in a class of nearly equal ability. Each curve pivots about the ability at
/// which it was observed, so the proportion right there stays as fitted.
pub(super) fn with_mean_slopes(
    problem: &Problem<'_>,
    solution: &Solution<'_>,
    errors: &[Option<StandardErrors>],
    unit: f64,
) -> Vec<f64> {
    let (mut x, information) = (solution.x.clone(), solution.evidence.by_item(problem));
    for (item, layout) in problem.calibrated().filter(|(_, layout)| layout.log_slope) {
        let error = errors[item].as_ref().and_then(|errors| errors.discrimination);
        let (Some(error), Some(information)) = (error, &information[item]) else { continue };
        let slope = layout.at(&solution.x).slope;
        let rise = 0.5 * (f64::from(error) / (slope * unit)).powi(2).min(2.0);
        x[layout.start] += rise;
        let steps = || 1..=layout.steps;
        let cross: f64 = steps().map(|step| information[(step, 0)]).sum();
        let own: f64 = steps().flat_map(|row| steps().map(move |column| information[(row, column)])).sum();
        layout
            .intercepts()
            .for_each(|intercept| x[intercept] -= rise.exp_m1() * cross / own.max(f64::MIN_POSITIVE));
    }
    x
}
