//! The Deep Response Model, through the library and the command.

mod anchors;
mod command;
mod fold_in;
mod scale;

use thetabox::Progress;
use thetabox::model::{Model, Parameters};
use thetabox::score::score;
use thetabox::synthetic::{self, generator, normal};
use thetabox::tables::Responses;
use thetabox::train::drm::Settings;
use thetabox::train::{Options, train};
use thetabox_core::{Method, ModelKind};

/// True abilities, and everyone's answers to items whose difficulties run from −1.5 to 1.5.
fn complete(examinees: usize, items: usize, seed: u64) -> (Vec<f64>, Responses) {
    let difficulty = |item| 3.0 * item as f32 / (items - 1) as f32 - 1.5;
    let truth =
        synthetic::model(ModelKind::TwoPl, (0..items).map(|item| Parameters::two_pl(1.2, difficulty(item))));
    let random = &mut generator(seed, 0);
    let abilities: Vec<f32> = (0..examinees).map(|_| normal(random, 0.0, 1.0)).collect();
    let responses = synthetic::responses(&truth, &abilities, |_| 0..items, random).unwrap();
    (abilities.into_iter().map(f64::from).collect(), responses)
}

fn trained(responses: &Responses, drm: Settings, seed: u64) -> Model {
    train(responses, &Options { kind: ModelKind::Drm, drm, seed, ..Options::default() }, Progress::Hidden)
        .unwrap()
}

fn trained_abilities(model: &Model) -> Vec<f64> {
    model.drm.as_ref().unwrap().abilities.iter().filter_map(|trained| trained.theta).map(f64::from).collect()
}

fn thetas(model: &Model, responses: &Responses, method: Method) -> Vec<f64> {
    let estimates = score(model, responses, method, Progress::Hidden)
        .unwrap()
        .into_iter()
        .map(|score| score.estimate.unwrap());
    estimates
        .inspect(|found| assert!(found.theta.is_finite() && found.se.is_finite()))
        .map(|found| found.theta.into())
        .collect()
}
