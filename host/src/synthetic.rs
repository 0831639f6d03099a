//! Simulated examinees, for the demo, `simulate`, tests and studies.

use rand::{Rng, RngExt, SeedableRng};
use rand_distr::StandardNormal;
use thetabox_core::{Curve, ModelKind};

use crate::Result;
use crate::model::{Model, ModelItem, Parameters, Population};
use crate::tables::{Coding, Item, Reading, Responses, ResponsesBuilder};

/// The generator behind every seeded result. Its output is the same on every platform.
pub type Generator = rand_xoshiro::Xoshiro256PlusPlus;

/// One of a seed's independent streams. Giving each examinee their own keeps threads out of the result.
pub fn generator(seed: u64, stream: u64) -> Generator {
    Generator::seed_from_u64(Generator::seed_from_u64(seed).next_u64() ^ stream)
}

/// A draw from a normal distribution.
pub fn normal(generator: &mut Generator, mean: f32, sd: f32) -> f32 {
    mean + sd * generator.sample::<f32, _>(StandardNormal)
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
    }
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
    let mut builder = ResponsesBuilder::new(model.items.iter().map(|known| known.item.clone()).collect());
    for (row, &theta) in abilities.iter().enumerate() {
        let draw = |item: usize| Some((item, draw_score(generator, curves[item].as_ref()?, theta)));
        builder.push(&format!("s{}", row + 1), given(row).into_iter().filter_map(draw));
    }
    Ok(builder.finish())
}
