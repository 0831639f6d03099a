//! The error that a link between two finished models leaves in the linked one.

use thetabox_core::ModelKind;
use thetabox_core::format::CalibrationError;

use crate::model::{Model, ModelItem, ScaleError};

/// Sets the errors of `linked`, which is `new` on the scale of `old` by a line of this `slope`.
///
/// The link takes away the error in the new scale's origin and unit, and puts the old scale's and its own in their
/// place. Models that both take their items as known stay so.
pub(super) fn pass_on(linked: &mut Model, [new, old]: [&Model; 2], common: &[[&ModelItem; 2]], slope: f64) {
    let known = CalibrationError::default();
    if new.items.iter().chain(&old.items).all(|item| item.calibration_error == known) {
        return;
    }
    let side = |side: usize| common.iter().map(move |items| items[side]);
    let of_link = ScaleError::held_by(side(1), old.kind) + sampling_error(linked.kind, old, common);
    let cancelled = ScaleError::held_by(side(0), new.kind);
    let stretched = (slope * f64::from(new.population.sd / old.population.sd)).powi(2);
    for item in linked.items.iter_mut().filter(|item| item.scoring_curve().is_some()) {
        // An item may be tied more loosely to the new scale than the common items are.
        let error = item.likely_error(new.kind);
        let before = ScaleError::of(error);
        let looser = ScaleError {
            shift: stretched * (before.shift - cancelled.shift).max(0.0),
            cross: 0.0,
            stretch: (before.stretch - cancelled.stretch).max(0.0),
        };
        item.calibration_error = (of_link + looser).with_own(error.own().into());
    }
}

/// The inverse of the common items' information on a shift and a stretch, each item's from its two samples.
fn sampling_error(kind: ModelKind, old: &Model, common: &[[&ModelItem; 2]]) -> ScaleError {
    let (mean, sd) = (old.population.mean, old.population.sd);
    // Gauss-Hermite's three points, in SDs, with their weights.
    let nodes = [(-(3_f32.sqrt()), 1.0 / 6.0), (0.0, 2.0 / 3.0), (3_f32.sqrt(), 1.0 / 6.0)];
    let curves = || common.iter().filter_map(|[_, old]| old.curve());
    let moment = |power: i32| {
        let at = |(z, weight): (f32, f32)| {
            weight
                * z.powi(power)
                * sd
                * sd
                * curves().map(|curve| curve.information(mean + sd * z)).sum::<f32>()
        };
        f64::from(nodes.map(at).iter().sum::<f32>())
    };
    let is_rasch = kind == ModelKind::Rasch && old.kind == ModelKind::Rasch;
    // An item's own share is about its free parameters over its answers, and less where priors steady them.
    let own_shares = common.iter().flatten().map(|item| {
        let own = f64::from(item.likely_error(kind).own());
        own / f64::from(item.item.highest_score() + u8::from(!is_rasch))
    });
    let each = own_shares.sum::<f64>() / common.len() as f64;
    let [level, tilt, spread] = [0, 1, 2].map(moment);
    if is_rasch {
        return ScaleError { shift: each / level, ..ScaleError::default() };
    }
    let scale = each / (level * spread - tilt * tilt);
    ScaleError { shift: scale * spread, cross: -scale * tilt, stretch: scale * level }
}
