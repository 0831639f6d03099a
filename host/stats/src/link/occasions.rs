//! Whether two occasions were measured on one scale, and how firmly.

use indexmap::IndexMap;

use super::{CommonItems, Line, LinkMethod};
use crate::model::{Model, ModelItem, ScaleError};
use crate::responses::Responses;
use crate::{Error, Result};

/// A link that would move the scale by less than this many SDs has been made already.
const SETTLED: f64 = 0.005;

/// One giving of an exam.
#[derive(Debug, Clone, Copy)]
pub struct Occasion<'a> {
    /// The model that scores it.
    pub model: &'a Model,
    /// The answers.
    pub responses: &'a Responses,
}

/// The standard error, in ability, that calibration leaves in any change from `before` to `now`. It is zero if both had
/// the same items. Two occasions whose scales nothing links are refused.
///
/// ```
/// use thetabox_stats::link::{Occasion, link_error};
/// # let (model, responses) = thetabox_stats::synthetic::sample();
///
/// let occasion = Occasion { model: &model, responses: &responses };
/// assert_eq!(link_error(occasion, occasion)?, 0.0);
/// # Ok::<(), thetabox_stats::Error>(())
/// ```
pub fn link_error(before: Occasion<'_>, now: Occasion<'_>) -> Result<f64> {
    if !share_a_scale(before.model, now.model) {
        return Err(Error::ScalesNotLinked);
    }
    // An item that was calibrated twice has two errors, so it counts as two items.
    let mut changes = IndexMap::<_, (Reliance<'_>, usize)>::new();
    for (sign, occasion) in [(-1.0, before), (1.0, now)] {
        for reliance in reliances(occasion)? {
            let difficulty = reliance.item.curve().map(|curve| curve.difficulty().to_bits());
            let (change, occasions) = changes
                .entry((&reliance.item.item.name, difficulty))
                .or_insert((Reliance { share: 0.0, ..reliance }, 0));
            change.share += sign * reliance.share;
            *occasions += 1;
        }
    }
    let common = changes.values().filter(|(_, occasions)| *occasions == 2).count();
    if common < 2 && (before.model.has_assumed_link() || now.model.has_assumed_link()) {
        return Err(Error::LinkOnlyAssumed);
    }
    let (mut own, mut shared, mut moved) = (0.0, 0.0, 0.0);
    for (Reliance { item, share, information }, _) in changes.into_values() {
        let error = item.likely_error(now.model.kind);
        own += share * share * f64::from(error.own()).abs() / information;
        shared += share * ScaleError::of(error).shift;
        moved += share.abs() / 2.0;
    }
    // Items that joined the scale later carry its error and their link's, and only the link's is not common to both.
    Ok((own + moved * shared.abs() * f64::from(now.model.population.sd).powi(2)).sqrt())
}

/// How far an occasion's scores rest on one item.
#[derive(Clone, Copy)]
struct Reliance<'m> {
    item: &'m ModelItem,
    share: f64,
    /// That of one answer, over the population.
    information: f64,
}

fn reliances(Occasion { model, responses }: Occasion<'_>) -> Result<Vec<Reliance<'_>>> {
    let prior = model.population.prior()?;
    let density = |theta: f32| f64::from(prior.log_density(theta)).exp();
    let mass: f64 = prior.nodes().map(density).sum();
    let mut reliances = Vec::new();
    for (position, counts) in model.positions_of(responses)?.into_iter().zip(responses.score_counts()) {
        let (item, answers) = (&model.items[position], counts.iter().sum::<u64>() as f64);
        let Some(curve) = item.scoring_curve() else { continue };
        let information =
            prior.nodes().map(|theta| density(theta) * f64::from(curve.information(theta))).sum::<f64>()
                / mass;
        if answers * information > 0.0 {
            reliances.push(Reliance { item, share: answers * information, information });
        }
    }
    let total: f64 = reliances.iter().map(|reliance| reliance.share).sum();
    reliances.iter_mut().for_each(|reliance| reliance.share /= total);
    Ok(reliances)
}

/// Anchoring leaves items with the same parameters, and [`link`](super::link) leaves nothing more to link.
fn share_a_scale(before: &Model, now: &Model) -> bool {
    if before == now {
        return true;
    }
    let Ok(common) = CommonItems::of(now, before) else { return false };
    let anchors = common.pairs.iter().filter(|pair| pair.items[0].parameters == pair.items[1].parameters);
    let is_settled = |line: Line| {
        let (mean, sd) = (now.population.mean, f64::from(now.population.sd));
        f64::from(line.position(mean) - mean).abs() < SETTLED * sd && (line.slope - 1.0).abs() < SETTLED
    };
    let by_curves = [LinkMethod::StockingLord, LinkMethod::Haebara].into_iter();
    let mut lines = by_curves.map(|method| common.match_curves(method)).chain(common.mean_sigma());
    before.population == now.population && (anchors.count() >= 2 || lines.any(is_settled))
}
