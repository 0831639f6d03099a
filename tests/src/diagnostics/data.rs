//! Simulated models and responses.

use rand::RngExt;
use thetabox::Progress;
use thetabox::diagnose::{Concern, Diagnosis, Options, diagnose};
use thetabox::model::{Model, Parameters};
use thetabox::synthetic::{self, draw_score, generator, normal};
use thetabox::tables::{Attribute, Responses, ResponsesBuilder};
use thetabox_core::{ModelKind, Posterior, Response};

/// Of every five items, one has three steps and one has guessing.
pub fn mixed_bank(items: usize, seed: u64) -> Model {
    let mut random = generator(seed, 0);
    let item = |index: usize| {
        let (slope, centre) = (normal(&mut random, 0.25, 0.25).exp(), normal(&mut random, 0.0, 0.9));
        match index % 5 {
            3 => Parameters { guessing: 0.2, ..Parameters::two_pl(slope, centre) },
            4 => Parameters {
                discrimination: 0.7 * slope,
                difficulties: [centre - 0.8, centre + 0.1, centre + 0.7].into_iter().collect(),
                guessing: 0.0,
            },
            _ => Parameters::two_pl(slope, centre),
        }
    };
    synthetic::model(ModelKind::ThreePl, (0..items).map(item))
}

pub fn abilities(examinees: usize, seed: u64, mean: impl Fn(usize) -> f32) -> Vec<f32> {
    let mut random = generator(seed, 1);
    (0..examinees).map(|row| normal(&mut random, mean(row), 1.0)).collect()
}

/// Everyone answers every item; `ability(row, item)` is what they bring to it.
pub fn complete(model: &Model, examinees: usize, ability: impl Fn(usize, usize) -> f32) -> Responses {
    let (mut builder, mut random) = (builder(model), generator(7, 2));
    for row in 0..examinees {
        let draw = |item: usize| {
            (item, draw_score(&mut random, &model.items[item].curve().unwrap(), ability(row, item)))
        };
        builder.push(&format!("s{row}"), (0..model.items.len()).map(draw));
    }
    builder.finish()
}

/// Exams that take one of the three most informative items at each step.
pub fn adaptive(
    model: &Model,
    examinees: usize,
    length: usize,
    ability: impl Fn(usize, usize) -> f32,
) -> Responses {
    let curves: Vec<_> = model.items.iter().map(|item| item.curve().unwrap()).collect();
    let ranking = |step: i32| {
        let information: Vec<_> = curves.iter().map(|curve| curve.information(step as f32 / 10.0)).collect();
        let mut items: Vec<_> = (0..curves.len()).collect();
        items.sort_by(|&x, &y| information[y].total_cmp(&information[x]));
        items
    };
    let rankings: Vec<_> = (-40..=40).map(ranking).collect();
    let (mut builder, mut random) = (builder(model), generator(7, 3));
    for row in 0..examinees {
        let mut posterior = Posterior::new(model.population.prior().unwrap());
        let (mut answers, mut theta) = (Vec::<(usize, u8)>::new(), 0.0_f32);
        for _ in 0..length {
            let ranking = &rankings[((10.0 * theta + 40.5) as usize).min(80)];
            let mut unseen = ranking.iter().filter(|&&item| answers.iter().all(|answer| answer.0 != item));
            let item = *unseen.nth(random.random_range(0..3)).unwrap();
            let score = draw_score(&mut random, &curves[item], ability(row, item));
            answers.push((item, score));
            posterior.observe(Response { curve: curves[item], score });
            theta = posterior
                .eap(answers.iter().map(|&(item, score)| Response { curve: curves[item], score }))
                .theta;
        }
        answers.sort_unstable();
        builder.push(&format!("s{row}"), answers);
    }
    builder.finish()
}

pub fn builder(model: &Model) -> ResponsesBuilder {
    ResponsesBuilder::new(model.items.iter().map(|known| known.item.clone()).collect())
}

/// Puts even rows in the group `even` and odd rows in `odd`.
pub fn in_two_groups(responses: Responses) -> Responses {
    let of_row = (0..responses.examinees() as u32).map(|row| row % 2).collect();
    responses.with_attribute(Attribute {
        name: "group".into(),
        levels: vec!["even".into(), "odd".into()],
        of_row,
    })
}

pub fn diagnosis(model: &Model, responses: &Responses) -> Diagnosis {
    diagnose(model, responses, &Options::default(), Progress::Hidden).unwrap()
}

/// The items of the findings of one kind, in order.
pub fn flagged(diagnosis: &Diagnosis, concern: Concern) -> Vec<&str> {
    let findings = diagnosis.findings.iter().filter(|finding| finding.concern == concern);
    findings.flat_map(|finding| &finding.items).map(String::as_str).collect()
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
