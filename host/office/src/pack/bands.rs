//! Sorts items into the bands with which the core prunes its search.

use thetabox_core::Curve;
use thetabox_core::format::Band;

use super::entry::Entry;

/// A band ends once peak information has fallen by this factor, which keeps its bound tight…
const SPREAD: f32 = 1.25;
/// …but not before it has this many items, as each band costs a bisection.
const FEWEST_ITEMS: usize = 12;

/// Puts `entries` in the bank's order, and returns their bands.
pub(super) fn arrange(entries: &mut [Entry<'_>]) -> Vec<Band> {
    let mut bounded: Vec<(Band, Entry<'_>)> =
        entries.iter().map(|entry| (bound(entry), entry.clone())).collect();
    bounded.sort_by(|one, other| one.0.least_variance.total_cmp(&other.0.least_variance));
    let (mut bands, mut start) = (Vec::new(), 0);
    while let Some(&(Band { least_variance, .. }, _)) = bounded.get(start) {
        let alike = bounded.partition_point(|(own, _)| own.least_variance <= SPREAD * least_variance);
        let end = alike.max(start + FEWEST_ITEMS).min(bounded.len());
        let members = &mut bounded[start..end];
        members.sort_by(|one, other| one.1.curve().difficulty().total_cmp(&other.1.curve().difficulty()));
        let falloff = members.iter().map(|(own, _)| own.falloff).fold(f32::MAX, f32::min);
        bands.push(Band { end: end as u16, least_variance, falloff });
        start = end;
    }
    entries.iter_mut().zip(bounded).for_each(|(place, (_, entry))| *place = entry);
    bands
}

/// The band of one item alone.
fn bound(entry: &Entry<'_>) -> Band {
    let curve = entry.curve();
    let parameters = entry.calibrated.and_then(|(_, item)| item.parameters.as_ref());
    match parameters {
        Some(parameters) if curve.highest_score() > 1 => {
            partial_credit_bound(&curve, parameters.difficulties.view().iter())
        }
        // I ≤ (1 − c) a² / (4 + a²(θ − b)²)
        _ => {
            let falloff = 1.0 / (1.0 - parameters.map_or(0.0, |parameters| parameters.guessing));
            let slope = curve.discrimination();
            Band { end: 0, least_variance: 4.0 * falloff / (slope * slope), falloff }
        }
    }
}

/// Partial credit has no tight bound in closed form, so its information is sampled.
fn partial_credit_bound(curve: &Curve<'_>, steps: impl Iterator<Item = f32>) -> Band {
    /// log I changes by at most `reach` for each unit of θ, so by 0.025 between any θ and its nearest sample.
    const SPACING: f32 = 0.05;
    const MARGIN: f32 = 0.95;
    const MOST_SAMPLES: f32 = 20_000.0;
    let reach = curve.discrimination() * f32::from(curve.highest_score());
    // This far past the outermost step, information falls faster than any parabola's reciprocal.
    let half_width = steps.map(|step| (step - curve.difficulty()).abs()).fold(0.0, f32::max)
        + 8.0 / curve.discrimination();
    let (spacing, samples) = (SPACING / reach, (half_width * reach / SPACING).ceil());
    if samples > MOST_SAMPLES {
        // A score's variance is at most a quarter of its range squared.
        return Band { end: 0, least_variance: 4.0 / (reach * reach), falloff: 0.0 };
    }
    let sampled: Vec<(f32, f32)> = (-samples as i32..=samples as i32)
        .map(|sample| sample as f32 * spacing)
        .map(|offset| (offset.abs() + spacing, MARGIN / curve.information(curve.difficulty() + offset)))
        .collect();
    // Giving up some of the peak leaves room for a falloff where the peak is off centre.
    let least_variance = 0.85 * sampled.iter().map(|&(_, variance)| variance).fold(f32::MAX, f32::min);
    let falloffs =
        sampled.iter().map(|(distance, variance)| (variance - least_variance) / (distance * distance));
    Band { end: 0, least_variance, falloff: falloffs.fold(f32::MAX, f32::min) }
}
