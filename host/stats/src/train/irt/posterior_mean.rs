//! Turns the mode of each log slope into the posterior mean of the slope.

use super::ascent::Solution;
use super::problem::Problem;
use super::term::Spread;
use crate::model::StandardErrors;

/// The third-order term holds while the variance of a log slope is under about this, and is faded out beyond.
const WELL_KNOWN: f64 = 0.06;

/// The solution with each slope at its posterior mean, `exp(mode + variance / 2)`.
///
/// A score weighs each answer by its slope, so the mean is the value to use. It differs from the mode only
/// where a slope is poorly known, as in a class of nearly equal ability. Each curve pivots about the ability at
/// which it was observed, so the proportion right there stays as fitted.
///
/// The likelihood's skew puts the mean a percent or two lower. That is harmless once, but each anchored year would
/// compress the scale by it again, so those fits take Laplace's third-order term too.
pub(super) fn with_mean_slopes(
    problem: &Problem<'_>,
    solution: &Solution<'_>,
    errors: &[Option<StandardErrors>],
    unit: f64,
) -> Vec<f64> {
    let (mut x, information) = (solution.x.clone(), solution.evidence.by_item(problem));
    let terms = solution.priors.terms(&solution.x);
    for prior in terms.iter().filter(|term| term.spread == Some(Spread::LogSlope)) {
        let Some((item, layout)) = prior.item.map(|item| (item, problem.layout(item))) else { continue };
        let error = errors[item].as_ref().and_then(|errors| errors.discrimination);
        let (Some(error), Some(information)) = (error, &information[item]) else { continue };
        let slope = layout.at(&solution.x).slope;
        let variance = (f64::from(error) / (slope * unit)).powi(2).min(2.0);
        let from_data = (1.0 - prior.precision * variance).max(0.0);
        let skew = 1.5 * from_data / (1.0 + (variance / WELL_KNOWN).powi(2));
        let rise = variance * (0.5 - problem.specification.anchored_population.map_or(0.0, |_| skew));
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
