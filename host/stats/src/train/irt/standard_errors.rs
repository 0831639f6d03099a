//! Standard errors of item parameters.

use super::ascent::Solution;
use super::curvature::Curvature;
use super::observed;
use super::problem::Problem;
use crate::model::StandardErrors;

/// Beyond this many unknowns the full matrix takes seconds and hundreds of megabytes.
const MAX_DENSE: usize = 3200;
/// The scale's constraints are exact in the result, so they are held this tightly here.
const EXACT: f64 = 1e-4;

/// The standard errors of each item that was estimated, on the scale whose unit is `unit`.
///
/// They come from the inverse of the whole observed information, plus the priors' precision. For very many items,
/// or where that matrix is not positive definite, they come from the M-step's curvature, which leaves out only
/// what two items share through their examinees beyond the scale itself.
pub(super) fn of_items(
    problem: &Problem<'_>,
    solution: &mut Solution<'_>,
    unit: f64,
) -> Vec<Option<StandardErrors>> {
    solution.priors.slack = EXACT;
    let (x, terms) = (&solution.x, solution.priors.terms(&solution.x));
    let dense = (x.len() <= MAX_DENSE).then(|| {
        let mut information = observed::information(problem, x, &solution.quadrature);
        terms.iter().for_each(|term| information.add_sparse_outer(&term.rates, term.precision));
        (0..x.len()).filter(|&unknown| problem.fixed[unknown]).for_each(|unknown| information.fix(unknown));
        information.try_inverse()
    });
    let covariance = dense.flatten().ok_or_else(|| Curvature::new(problem, x, &solution.evidence, &terms));
    let error = |item: usize, rates: &[(usize, f64)]| match &covariance {
        Ok(dense) => dense.between(rates, rates).sqrt(),
        Err(blocks) => blocks.variance(Some(item), rates).sqrt(),
    };

    let of_item = |item: usize| {
        let layout = problem.items[item].filter(|layout| !problem.fixed[layout.intercepts().start])?;
        let trial = layout.at(x);
        let of_step = |(step, intercept): (usize, usize)| {
            let [by_slope, by_intercept] = trial.difficulty_rates(step);
            (error(item, &[(layout.start, by_slope), (intercept, by_intercept)]) / unit) as f32
        };
        let of_slope = || (error(item, &[(layout.start, trial.slope_rate)]) * unit) as f32;
        Some(StandardErrors {
            discrimination: (!problem.fixed[layout.start]).then(of_slope),
            difficulties: layout.intercepts().enumerate().map(of_step).collect(),
            guessing: layout
                .guessing()
                .zip(trial.guessing)
                .map(|(unknown, c)| error(item, &[(unknown, c * (1.0 - c))]) as f32),
        })
    };
    (0..problem.items.len()).map(of_item).collect()
}
