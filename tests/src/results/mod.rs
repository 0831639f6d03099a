//! What is made of scores: `summary`, `family`, `booklet` and `cuts`.

mod angoff;
mod bookmarks;
mod decisions;
mod family;
mod groups;
mod summary;
mod topics;

use thetabox::model::Model;
use thetabox::synthetic::{self, generator, normal};
use thetabox::tables::Responses;

use crate::support::Scratch;

fn drawn(count: usize, mean: f32, sd: f32, seed: u64) -> Vec<f32> {
    let random = &mut generator(seed, 1);
    (0..count).map(|_| normal(random, mean, sd)).collect()
}

/// Everyone answers every item.
fn sat(model: &Model, abilities: &[f32], seed: u64) -> Responses {
    synthetic::responses(model, abilities, |_| 0..model.items.len(), &mut generator(seed, 2)).unwrap()
}

/// A wide table with the ids s1, s2, …, and `headings` with each row's `cells` after them.
fn wide(responses: &Responses, headings: &str, cells: impl Fn(usize) -> String) -> String {
    let names = Vec::from_iter(responses.items().iter().map(|item| &*item.name));
    let row = |row: usize| {
        let scores = Vec::from_iter(responses.row(row).iter().map(|(_, score)| score.to_string()));
        format!("s{},{}{}\n", row + 1, cells(row), scores.join(","))
    };
    format!("id,{headings}{}\n{}", names.join(","), String::from_iter((0..responses.examinees()).map(row)))
}

fn with_model(model: &Model) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("model", model.to_bytes().unwrap());
    scratch
}

fn mean(values: impl IntoIterator<Item = impl Into<f64>>) -> f64 {
    let values = Vec::from_iter(values.into_iter().map(Into::into));
    values.iter().sum::<f64>() / values.len() as f64
}

fn number(value: &serde_json::Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}
