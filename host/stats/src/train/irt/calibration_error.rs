//! Splits each item's uncertainty into what it shares with the scale and what is its own.

use thetabox_core::format::CalibrationError;

use super::Anchor;
use super::ascent::Solution;
use super::curvature::Curvature;
use super::problem::Problem;
use crate::model::ScaleError;
use crate::square::Square;

/// The error of each item that was estimated. The population has this `mean` and `sd` in the solution's units.
///
/// Anchors pass on the error that they share as `inherited`. Their own errors loosen the link to them.
pub(super) fn of_items(
    problem: &Problem<'_>,
    mut solution: Solution<'_>,
    anchors: &[Anchor],
    inherited: ScaleError,
    (mean, sd): (f64, f64),
) -> Vec<CalibrationError> {
    let answers = |item: usize| problem.specification.score_counts[item].iter().sum::<u64>() as f64;
    let mut allowances = vec![1.0; problem.items.len()];
    anchors.iter().for_each(|anchor| allowances[anchor.item] = anchor.allowance(answers(anchor.item)));
    for (cohort, blocks) in problem.cohorts.iter().zip(&mut solution.evidence.information) {
        for (item, block) in cohort.items.iter().zip(blocks) {
            *block =
                Square::from_fn(block.size(), |row, column| block[(row, column)] / allowances[item.item]);
        }
    }
    let (x, information) = (&solution.x, solution.evidence.by_item(problem));
    let curvature = Curvature::new(problem, x, &solution.evidence, &solution.priors.terms(x));
    let of_item = |item: usize| {
        let layout = problem.items[item].filter(|layout| !problem.fixed[layout.intercepts().start])?;
        let trial = layout.at(x);
        // A change in the logit aθ + e moves the curve along the scale by that change over a.
        let stretch = [(layout.start, trial.slope_rate / trial.slope)];
        let by_steps = layout.intercepts().map(|step| (step, 1.0 / (trial.slope * sd * layout.steps as f64)));
        let shift: Vec<_> = by_steps.chain([(layout.start, stretch[0].1 * mean / sd)]).collect();
        let shared = ScaleError {
            shift: curvature.shared_covariance(item, &shift, &shift),
            cross: curvature.shared_covariance(item, &shift, &stretch),
            stretch: curvature.shared_covariance(item, &stretch, &stretch),
        };
        let own = curvature.free_parameters(item, information[item].as_ref()?) / answers(item);
        Some((shared + inherited).with_own(own))
    };
    (0..problem.items.len()).map(|item| of_item(item).unwrap_or_default()).collect()
}
