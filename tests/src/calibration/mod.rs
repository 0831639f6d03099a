//! `train`, for the item response models.

mod anchors;
mod demo;
mod errors;
mod flags;
mod groups;
mod occasions;
mod office;
mod properties;
mod reference;
mod uninformative;

use thetabox::Progress;
use thetabox::model::{Model, Parameters};
use thetabox::synthetic::{self, generator, normal};
use thetabox::tables::Responses;
use thetabox::train::{Options, train};
use thetabox_core::ModelKind;

use crate::support::assert_near;

/// 2PL items whose difficulties scatter around `centre(item)`.
fn bank(count: usize, seed: u64, centre: impl Fn(usize) -> f32) -> Model {
    let random = &mut generator(seed, 1);
    let item =
        |item| Parameters::two_pl(1.3 * normal(random, 0.0, 0.2).exp(), normal(random, centre(item), 0.7));
    synthetic::model(ModelKind::TwoPl, (0..count).map(item))
}

/// A class of `size` for each entry: its mean ability, and the items that it is given.
fn classes(truth: &Model, size: usize, classes: &[(f32, std::ops::Range<usize>)], seed: u64) -> Responses {
    let random = &mut generator(seed, 2);
    let abilities: Vec<f32> =
        (0..size * classes.len()).map(|row| normal(random, classes[row / size].0, 1.0)).collect();
    synthetic::responses(truth, &abilities, |row| classes[row / size].1.clone(), random).unwrap()
}

#[track_caller]
fn fit(responses: &Responses, options: Options) -> Model {
    let model = train(responses, &options, Progress::Hidden).unwrap();
    assert!(model.fit.as_ref().unwrap().converged);
    model
}

/// The second group's mean less the first's, in within-group SDs.
fn gap(model: &Model) -> f32 {
    let [first, second] = &model.groups[..] else { panic!("{:?}", model.groups) };
    (second.mean - first.mean) / (0.5 * (first.sd + second.sd))
}
