//! Tests whether anchors still behave as they did when they were calibrated.

use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::Anchor;
use super::curves::Curves;
use super::evidence::Evidence;
use super::item::TrialItem;
use super::problem::Problem;
use crate::model::Population;
use crate::square::Square;

/// The chance that any sound anchor is reported.
const FAMILY_ERROR: f64 = 0.02;
/// The χ² per answer that matters: at a = 1, a shift in difficulty of about 0.2.
const MATERIAL: f64 = 0.008;

/// The anchors that have drifted most, by a score test.
///
/// One drifted anchor pulls the scale and so makes the rest look a little drifted. The caller frees these and
/// asks again.
pub(super) fn worst_drifted(problem: &Problem<'_>, evidence: &Evidence, anchors: &[Anchor]) -> Vec<usize> {
    let information = evidence.by_item(problem);
    let drift = |anchor @ &Anchor { item, .. }: &Anchor| {
        let (layout, information) = (problem.layout(item), information[item].as_ref()?);
        let size = 1 + layout.steps;
        let covariance = Square::from_fn(size, |row, column| information[(row, column)]).inverse();
        let gradient: Vec<_> =
            evidence.gradient[layout.start..][..size].iter().copied().enumerate().collect();
        let (tested, statistic) = if problem.specification.common_slope.is_some() {
            let population = problem.specification.anchored_population?;
            let (old, new) =
                (pivot(&layout.at(&problem.start), population), information[(0, 1)] / information[(1, 1)]);
            (1, least_shift(&covariance, &gradient, [old, new]))
        } else {
            (size, covariance.between(&gradient, &gradient))
        };
        let answers = problem.specification.score_counts[item].iter().sum::<u64>() as f64;
        let chance = ChiSquared::new(tested as f64).ok()?.sf(statistic / anchor.allowance(answers));
        (chance * anchors.len() as f64 <= FAMILY_ERROR && statistic / answers > MATERIAL)
            .then_some((item, statistic / answers))
    };
    let drifted: Vec<(usize, f64)> = anchors.iter().filter_map(drift).collect();
    let worst = drifted.iter().map(|drift| drift.1).fold(0.0, f64::max);
    drifted.into_iter().filter(|drift| drift.1 > 0.7 * worst).map(|drift| drift.0).collect()
}

/// The χ² for a shift alone, where the model has one slope.
///
/// An item that is really steeper than the rest gains more from an abler cohort, and has not drifted. Its curve is right
/// only at the ability where it was calibrated. That lies between the two `pivots`, of the old population and of this
/// cohort, so the curve is given its own slope and tested along that stretch.
fn least_shift(covariance: &Square, gradient: &[(usize, f64)], [old, new]: [f64; 2]) -> f64 {
    let at = |pivot: f64| {
        let logit = [(0, pivot), (1, 1.0)];
        covariance.between(&logit, gradient).powi(2) / covariance.between(&logit, &logit)
    };
    at(old).min(at(0.5 * (old + new))).min(at(new))
}

/// How fast the slope's parameter moves the logit, at the ability where `population` tells most of the item.
fn pivot(item: &TrialItem<'_>, population: &Population) -> f64 {
    let standard: Vec<f64> = (-8..=8).map(|halves| f64::from(halves) / 2.0).collect();
    let abilities: Vec<f64> =
        standard.iter().map(|z| f64::from(population.mean) + f64::from(population.sd) * z).collect();
    let (mut curves, mut total, mut moment) = (Curves::default(), 0.0, 0.0);
    curves.set_probabilities(item, &abilities);
    let (wrong, right) = curves.probabilities.split_at(abilities.len());
    for (node, (z, theta)) in standard.iter().zip(&abilities).enumerate() {
        let weight = (-0.5 * z * z).exp() * wrong[node] * right[node];
        (total, moment) = (total + weight, moment + weight * theta);
    }
    item.slope_rate * moment / total
}
