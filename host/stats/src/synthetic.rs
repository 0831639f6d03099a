//! Made-up models and responses, for the demo, tests and studies.

mod passage_effects;

pub use passage_effects::PassageEffects;
use rand::RngExt;
use statrs::statistics::Statistics;
use thetabox_core::format::CalibrationError;
use thetabox_core::{Curve, ModelKind};
use thetabox_files::Progress;
pub use thetabox_numeric::random::{Generator, generator, normal};

use crate::Result;
use crate::model::{Model, ModelItem, Parameters, Population};
use crate::responses::{Coding, Item, Reading, Responses, ResponsesBuilder};
use crate::score::posterior_means;

/// A model with known parameters and standard normal abilities. Its items are named `q1`, `q2`, ….
pub fn model(kind: ModelKind, parameters: impl IntoIterator<Item = Parameters>) -> Model {
    let item = |(parameters, number): (Parameters, u32)| ModelItem {
        item: Item {
            name: format!("q{number}"),
            coding: Coding::Scores((0..=parameters.difficulties.view().len() as i32).collect()),
        },
        parameters: Some(parameters),
        standard_errors: None,
        answered: 0,
        flags: Vec::new(),
        calibration_error: Default::default(),
    };
    Model {
        kind,
        items: parameters.into_iter().zip(1..).map(item).collect(),
        population: Population::normal(0.0, 1.0),
        groups: Vec::new(),
        fit: None,
        reading: Reading::default(),
        notes: Vec::new(),
        drm: None,
        testlets: Default::default(),
    }
}

/// `model` with the errors that a few hundred examinees would leave, which differ from item to item.
pub fn as_if_trained(mut model: Model) -> Model {
    for (known, level) in model.items.iter_mut().zip([1.0, 1.3, 1.7].into_iter().cycle()) {
        known.calibration_error = CalibrationError::new([0.05, -0.01, 0.04, 0.005].map(|part| level * part));
    }
    model
}

/// Responses from examinees of the given `abilities`, with ids `s1`, `s2`, …. `given(row)` lists the positions
/// of the items that each is given, in rising order.
pub fn responses<Given: IntoIterator<Item = usize>>(
    model: &Model,
    abilities: &[f32],
    mut given: impl FnMut(usize) -> Given,
    generator: &mut Generator,
) -> Result<Responses> {
    let curves = model.items.iter().map(|item| item.parameters.as_ref().map(Parameters::curve).transpose());
    let curves = curves.collect::<Result<Vec<_>, _>>()?;
    let mut builder = ResponsesBuilder::new(model.codings());
    for (row, &theta) in abilities.iter().enumerate() {
        let draw = |item: usize| Some((item, draw_score(generator, curves[item].as_ref()?, theta)));
        builder.push(&format!("s{}", row + 1), given(row).into_iter().filter_map(draw));
    }
    Ok(builder.finish())
}

/// For the documentation's examples: a 2PL of ten items, from easy to hard, and 500 examinees' answers to them.
pub fn sample() -> (Model, Responses) {
    let model = model(ModelKind::TwoPl, (-5..5).map(|step| Parameters::two_pl(1.5, step as f32 / 4.0)));
    let random = &mut generator(1, 0);
    let abilities: Vec<f32> = (0..500).map(|_| normal(random, 0.0, 1.0)).collect();
    let responses = responses(&model, &abilities, |_| 0..10, random).expect("the parameters are in range");
    (model, responses)
}

/// The mean and SD of the normal population that makes `responses` likeliest under the curves of `model`. It is plain
/// EM on posterior means, and shares no code with calibration, which it checks.
pub fn normal_population(model: &Model, responses: &Responses) -> Result<(f64, f64)> {
    let mut model = Model { population: Population::normal(0.0, 1.0), ..model.clone() };
    loop {
        let scores = posterior_means(&model, responses, Progress::Hidden)?;
        let estimates = || scores.iter().filter_map(|score| score.estimate);
        let mean = estimates().map(|found| f64::from(found.theta)).mean();
        let sd =
            estimates().map(|found| (f64::from(found.theta) - mean).hypot(found.se.into())).quadratic_mean();
        let last = std::mem::replace(&mut model.population, Population::normal(mean as f32, sd as f32));
        if (mean - f64::from(last.mean)).hypot(sd - f64::from(last.sd)) < 2e-4 {
            return Ok((mean, sd));
        }
    }
}

/// The score of an examinee of ability `theta` on an item.
#[inline]
pub fn draw_score(generator: &mut Generator, curve: &Curve<'_>, theta: f32) -> u8 {
    let mut chance: f32 = generator.random();
    let drawn = (0..curve.highest_score()).find(|&score| {
        chance -= curve.probability(theta, score);
        chance < 0.0
    });
    drawn.unwrap_or(curve.highest_score())
}
