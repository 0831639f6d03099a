//! How near a group of 20,000 comes to the mean and the shares of its true abilities.

use anyhow::Result;
use rand::RngExt;
use thetabox::Progress;
use thetabox::model::Model;
use thetabox::score::score;
use thetabox::synthetic::{Generator, generator, normal};
use thetabox::tables::Responses;
use thetabox_core::{Method, ModelKind};

use super::super::{TWENTY_QUESTIONS, adaptive, items, one_form};
use super::{CUTS, grade_of, summarise};
use crate::markdown::print_header;
use crate::peers::mean;

const EXAMINEES: usize = 20_000;
const REPLICATIONS: u64 = 10;
const DRAWS: u32 = 10;

type Shape = (&'static str, fn(&mut Generator) -> f32);

const SHAPES: [Shape; 5] = [
    ("normal, 49 points up", |random| normal(random, 0.49, 1.0)),
    ("narrow and weak", |random| normal(random, -1.0, 0.6)),
    ("skewed right", |random| 0.3 + skewed(random)),
    ("skewed left", |random| 0.3 - skewed(random)),
    ("two humps", |random| {
        let centre = if random.random_bool(0.4) { -1.0 } else { 0.8 };
        normal(random, centre, 0.5)
    }),
];

/// A standardised gamma variable with skewness 1.
fn skewed(random: &mut Generator) -> f32 {
    (0..4).map(|_| -(1.0 - random.random::<f32>()).ln()).sum::<f32>() / 2.0 - 2.0
}

pub fn run(short: &Model) -> Result<()> {
    print_header(
        "Errors at 20,000 examinees, as the average and the worst of 10 samples. A share's is the worst of four grades",
        "exam | abilities | mean | SD | share | its stated error | share by plausible values | scores' mean | scores' share",
    );
    let [long, pool] = [40, 200].map(|count| items(ModelKind::TwoPl, count, 1.3, &mut generator(1, 0)));
    for (exam, model) in [("20 ECPE items", short), ("40 items", &long), ("adaptive, 20 of 200", &pool)] {
        for (shape, draw) in SHAPES {
            let replicate = |seed| {
                let random = &mut generator(seed, 1);
                let abilities: Vec<f32> = (0..EXAMINEES).map(|_| draw(random)).collect();
                let responses = match model.items.len() {
                    count @ ..=40 => one_form(model, 0..count, &abilities, random)?,
                    _ => adaptive(model, model, TWENTY_QUESTIONS, &abilities, random)?.0,
                };
                errors(model, &responses, &abilities)
            };
            let errors = (0..REPLICATIONS).map(replicate).collect::<Result<Vec<_>>>()?;
            let cell = |kind: usize| {
                let sizes = || errors.iter().map(|errors| 100.0 * errors[kind].abs());
                format!("{:.1}, {:.1}", mean(sizes()), sizes().fold(0.0, f64::max))
            };
            println!("| {exam} | {shape} | {} |", (0..7).map(cell).collect::<Vec<_>>().join(" | "));
        }
    }
    Ok(())
}

fn errors(model: &Model, responses: &Responses, abilities: &[f32]) -> Result<[f64; 7]> {
    let average = |values: &[f32]| mean(values.iter().map(|&value| value.into()));
    let shares = |values: &[f32]| -> Vec<f64> {
        (0..=CUTS.len())
            .map(|grade| mean(values.iter().map(|&value| f64::from(grade_of(value) == grade))))
            .collect()
    };
    let (true_mean, true_shares) = (average(abilities), shares(abilities));
    let true_sd = mean(abilities.iter().map(|&ability| (f64::from(ability) - true_mean).powi(2))).sqrt();
    let worst = |shares: Vec<f64>| {
        shares.iter().zip(&true_shares).map(|(it, truth)| (it - truth).abs()).fold(0.0, f64::max)
    };

    let summary = summarise(model, responses, &[], None)?;
    let group = &summary.groups()[0];
    let plausible: Vec<f32> =
        (0..DRAWS).flat_map(|draw| summary.plausible_values(1, draw)).flatten().collect();
    let scores = score(model, responses, Method::Eap, Progress::Hidden)?;
    let scores: Vec<f32> = scores.iter().filter_map(|score| Some(score.estimate?.theta)).collect();
    Ok([
        group.mean.value - true_mean,
        group.sd - true_sd,
        worst(group.shares.iter().map(|share| share.value).collect()),
        group.shares.iter().map(|share| share.se_measurement).fold(0.0, f64::max),
        worst(shares(&plausible)),
        average(&scores) - true_mean,
        worst(shares(&scores)),
    ])
}
