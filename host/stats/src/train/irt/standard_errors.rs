//! Standard errors of item parameters.

use rayon::prelude::*;

use super::ascent::Solution;
use super::curvature::Curvature;
use super::item::ItemLayout;
use super::observed;
use super::problem::Problem;
use super::term::Rates;
use crate::model::StandardErrors;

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
    let estimated = || problem.calibrated().filter(|(_, layout)| !problem.fixed[layout.intercepts().start]);
    let reported: Vec<(usize, Rates)> = estimated()
        .flat_map(|(item, layout)| reported(layout, x, unit).map(move |rates| (item, rates)))
        .collect();
    let free = |rates: &Rates| -> Rates {
        rates.iter().filter_map(|&(unknown, rate)| Some((problem.among_free(unknown)?, rate))).collect()
    };
    let whole = (x.len() <= problem.specification.most_joint_unknowns).then(|| {
        let mut information = observed::information(problem, solution);
        terms.iter().for_each(|term| information.add_sparse_outer(&free(&term.rates), term.precision));
        information.factor()
    });
    let variances = match whole.flatten() {
        Some(whole) => whole.variances(&Vec::from_iter(reported.iter().map(|(_, rates)| free(rates)))),
        None => {
            let blocks = Curvature::new(problem, x, &solution.evidence, &terms);
            reported.par_iter().map(|(item, rates)| blocks.variance(Some(*item), rates)).collect()
        }
    };

    let mut errors = variances.into_iter().map(|variance| variance.sqrt() as f32);
    let mut by_item = vec![None; problem.items.len()];
    for (item, layout) in estimated() {
        by_item[item] = Some(StandardErrors {
            discrimination: errors.next().filter(|_| !problem.fixed[layout.start]),
            difficulties: errors.by_ref().take(layout.steps).collect(),
            guessing: layout.guessing().and_then(|_| errors.next()),
        });
    }
    by_item
}

/// How the slope, each difficulty and any guessing move with the item's unknowns.
fn reported(layout: ItemLayout, x: &[f64], unit: f64) -> impl Iterator<Item = Rates> {
    let trial = layout.at(x);
    let slope = Rates::from_slice(&[(layout.start, trial.slope_rate * unit)]);
    let guessing = layout
        .guessing()
        .zip(trial.guessing)
        .map(|(unknown, c)| Rates::from_slice(&[(unknown, c * (1.0 - c))]));
    let difficulties = layout.intercepts().enumerate().map(move |(step, intercept)| {
        let [by_slope, by_intercept] = trial.difficulty_rates(step);
        Rates::from_slice(&[(layout.start, by_slope / unit), (intercept, by_intercept / unit)])
    });
    [slope].into_iter().chain(difficulties).chain(guessing)
}
