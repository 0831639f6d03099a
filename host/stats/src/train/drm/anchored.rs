//! A DRM's later years. Fold-in scores come from the examinee network, so it is kept and never trained again.

use foldhash::HashMap;
use thetabox_core::Method;
use thetabox_core::format::Surprise;
use thetabox_files::Progress;

use super::Settings;
use crate::Result;
use crate::model::{Drm, Model, ModelItem, TrainedAbility};
use crate::responses::Responses;
use crate::score::score;

/// Gives `model`, whose items were calibrated on `responses` with anchors from `old`, any network that `old` has.
pub(crate) fn keep_network(
    model: &mut Model,
    old: &Model,
    responses: &Responses,
    settings: &Settings,
    progress: Progress,
) -> Result<()> {
    let Some(network) = &old.drm else { return Ok(()) };
    let places: HashMap<&str, usize> = old.items.iter().map(|known| &*known.item.name).zip(0..).collect();
    let place = |known: &ModelItem| places.get(&*known.item.name).copied();
    // Fold-in sums floats in the model's order, and its hundreds of steps magnify a change in the last digit.
    model.items.sort_by_key(|known| place(known).unwrap_or(usize::MAX));

    let mut surprises = vec![Surprise::default(); model.items.len()];
    for (position, counts) in model.positions_of(responses)?.into_iter().zip(responses.score_counts()) {
        let (right, answered) = (counts.iter().skip(1).sum::<u64>(), counts.iter().sum::<u64>());
        surprises[position] = settings.item_costs.surprise(right as u32, answered as u32);
    }
    for (known, surprise) in model.items.iter_mut().zip(&mut surprises) {
        if let Some(place) = place(known).filter(|&place| old.items[place].parameters == known.parameters) {
            *surprise = network.item_surprises.view().get(place).unwrap_or_default();
            known.calibration_error = old.items[place].calibration_error;
        }
    }
    // The network's outputs are maximum likelihood in effect, and this reaches them far sooner than fold-in.
    let scores = score(model, responses, Method::Wle, progress)?;
    let abilities = responses.ids().iter().zip(scores).map(|(id, score)| TrainedAbility {
        id: id.into(),
        theta: score.estimate.map(|estimate| estimate.theta),
    });
    let (item_surprises, abilities) = (surprises.into_iter().collect(), abilities.collect());
    model.drm = Some(Drm { item_surprises, abilities, ..network.clone() });
    Ok(())
}
