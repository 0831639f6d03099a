//! Tests whether anchors still behave as they did when they were calibrated.

use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::Anchor;
use super::evidence::Evidence;
use super::problem::Problem;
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
    let first = usize::from(problem.specification.kind == thetabox_core::ModelKind::Rasch);
    let drift = |anchor @ &Anchor { item, .. }: &Anchor| {
        let (layout, information) = (problem.layout(item), information[item].as_ref()?);
        let tested = 1 + layout.steps - first;
        let covariance =
            Square::from_fn(tested, |row, column| information[(first + row, first + column)]).inverse();
        let gradient: Vec<_> =
            evidence.gradient[layout.start + first..][..tested].iter().copied().enumerate().collect();
        let statistic = covariance.between(&gradient, &gradient);
        let answers = problem.specification.score_counts[item].iter().sum::<u64>() as f64;
        let chance = ChiSquared::new(tested as f64).ok()?.sf(statistic / anchor.allowance(answers));
        (chance * anchors.len() as f64 <= FAMILY_ERROR && statistic / answers > MATERIAL)
            .then_some((item, statistic / answers))
    };
    let drifted: Vec<(usize, f64)> = anchors.iter().filter_map(drift).collect();
    let worst = drifted.iter().map(|drift| drift.1).fold(0.0, f64::max);
    drifted.into_iter().filter(|drift| drift.1 > 0.7 * worst).map(|drift| drift.0).collect()
}
