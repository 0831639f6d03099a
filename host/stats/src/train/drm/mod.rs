//! Kinoshita and Ueno's Deep Response Model: two networks, trained together by full-batch Adam.

mod anchored;
mod layers;
mod loss;
mod population;
mod scale;
mod settings;
mod strip;
#[cfg(test)]
mod tests;
mod tower;
mod trainer;

mod weights;

pub(super) use anchored::keep_network;
use fearless_simd::Level;
use loss::Answers;
use scale::Scale;
pub use settings::Settings;
use thetabox_core::{Curve, ModelKind};
use thetabox_files::Progress;
use trainer::Trainer;

use crate::model::{Drm, Fit, Model, ModelItem, Parameters, Population, TrainedAbility};
use crate::responses::Responses;
use crate::{Error, Result};

/// Each examinee has a weight and two Adam moments for each first-layer unit. This many weights take 8 GiB.
const MOST_EXAMINEE_WEIGHTS: u64 = (8 << 30) / 12;

/// Trains a DRM on right/wrong responses that can identify one. Items are not flagged here.
pub(crate) fn fit(
    responses: &Responses,
    settings: &Settings,
    seed: u64,
    progress: Progress,
) -> Result<Model> {
    settings.check()?;
    check_size(responses, settings)?;
    let answers = Answers::new(responses, settings);

    let epochs = settings.optimiser.epochs;
    let task = progress.task("Training the DRM", Some(epochs.into()));
    let mut trainer = Trainer::new(Level::new(), &answers, settings, seed);
    let mut train = |epochs: std::ops::Range<u16>| {
        for done in epochs {
            trainer.epoch(&weights::step(settings.optimiser, done + 1));
            task.advance(1)?;
        }
        Ok::<_, Error>(Scale::of(&trainer))
    };
    let last_tenth = epochs - epochs.div_ceil(10);
    let (earlier, trained) = (train(0..last_tenth)?, train(last_tenth..epochs)?);
    let review = trained.review(&earlier, responses, &answers);

    // Far-out perfect scorers would squeeze everyone else, and a standard error of 0.3 would lose its meaning.
    let population = population::smoothed(&trained, responses, &answers);
    let mut scale = trained.relative_to(population.mean, population.sd);
    if scale.slope.is_nan() || scale.slope < Parameters::LEAST_DISCRIMINATION.into() {
        return Err(Error::DrmIsFlat);
    }
    let mut notes = Vec::new();
    if scale.slope > Curve::MAX_DISCRIMINATION.into() {
        scale.slope = Curve::MAX_DISCRIMINATION.into();
        notes.push(format!(
            "The DRM fits these answers almost perfectly, so its slope was held to {} and its standard errors are too small.",
            scale.slope
        ));
    }
    Ok(Model {
        testlets: Default::default(),
        kind: ModelKind::Drm,
        items: items(responses, &answers, &scale),
        population: Population { mean: 0.0, sd: 1.0, log_density: population.log_density },
        groups: Vec::new(),
        fit: Some(Fit {
            examinees: responses.examinees() as u64,
            responses: responses.count() as u64,
            log_likelihood: review.log_likelihood,
            iterations: epochs.into(),
            converged: review.converged,
        }),
        reading: responses.reading().clone(),
        notes,
        drm: Some(Drm {
            abilities: abilities(responses, &answers, &trained),
            ..network(&trainer, &answers, settings, &scale)
        }),
    })
}

/// The one slope of a trained DRM's items.
pub(super) fn slope(model: &Model) -> Option<f64> {
    model.items.iter().find_map(ModelItem::curve).map(|curve| curve.discrimination().into())
}

fn check_size(responses: &Responses, settings: &Settings) -> Result<()> {
    let most = MOST_EXAMINEE_WEIGHTS / settings.examinee_widths[0] as u64;
    if responses.examinees() as u64 > most {
        return Err(Error::DrmTooLarge { most });
    }
    Ok(())
}

/// Every item is a 2PL curve with the one common slope.
fn items(responses: &Responses, answers: &Answers, scale: &Scale) -> Vec<ModelItem> {
    let estimates = answers.item_counts.iter().zip(&scale.difficulties);
    let items = responses.items().iter().zip(estimates).map(|(item, (count, &difficulty))| {
        let difficulty = (difficulty as f32).clamp(-Curve::MAX_DIFFICULTY, Curve::MAX_DIFFICULTY);
        let is_right_wrong = count.answered > 0 && item.highest_score() == 1;
        ModelItem {
            item: item.clone(),
            parameters: is_right_wrong.then(|| Parameters::two_pl(scale.slope as f32, difficulty)),
            standard_errors: None,
            answered: count.answered.into(),
            flags: Vec::new(),
            calibration_error: Default::default(),
        }
    });
    items.collect()
}

fn abilities(responses: &Responses, answers: &Answers, scale: &Scale) -> Vec<TrainedAbility> {
    let mut abilities: Vec<_> =
        responses.ids().iter().map(|id| TrainedAbility { id: id.into(), theta: None }).collect();
    for (&row, &ability) in answers.rows.iter().zip(&scale.abilities) {
        abilities[row].theta = Some(ability as f32);
    }
    abilities
}

/// The examinee network, with the scale folded into its output layer.
fn network(trainer: &Trainer<'_>, answers: &Answers, settings: &Settings, scale: &Scale) -> Drm {
    let layers = trainer.examinees.layers();
    Drm {
        first_bias: layers.first_bias.iter().copied().collect(),
        hidden: layers.hidden.concat().into_iter().collect(),
        hidden_bias: layers.hidden_bias.iter().copied().collect(),
        output: layers.output.iter().map(|&weight| (f64::from(weight) / scale.unit) as f32).collect(),
        output_bias: ((f64::from(layers.output_bias) - scale.origin) / scale.unit) as f32,
        optimiser: settings.optimiser,
        examinee_costs: settings.examinee_costs,
        item_surprises: answers.item_surprises.iter().copied().collect(),
        abilities: Vec::new(),
    }
}
