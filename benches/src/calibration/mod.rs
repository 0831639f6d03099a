//! What calibration on few or awkward data does to items' flags and to scores' intervals.

pub mod anchors;
pub mod coverage;
pub mod groups;
pub mod passages;
pub mod topics;
pub mod uninformative;

use std::ops::Range;

use anyhow::Result;
use rand::RngExt;
use rand::seq::index::sample;
use thetabox::Progress;
use thetabox::model::{Model, Parameters};
use thetabox::pack::{Exam, pack};
use thetabox::synthetic::{self, Generator, draw_score, normal};
use thetabox::tables::{Item, Responses, ResponsesBuilder};
use thetabox::train::{Options, train};
use thetabox_core::{Bank, Estimate, ModelKind, Session, SittingId, Step};

/// Each question is drawn from the best five, so that most items are seen.
const TWENTY_QUESTIONS: &str =
    "stop = { max_items = 20, se = 0 }\nexposure = { max_rate = 1, randomesque = 5 }";

/// Items that follow the model `kind`, with slopes around `slope` and difficulties from N(0, 1).
fn items(kind: ModelKind, count: usize, slope: f32, random: &mut Generator) -> Model {
    let item = |item: usize| {
        let (factor, b) = (normal(random, 0.0, 0.3).exp(), normal(random, 0.0, 1.0));
        let plain = Parameters::two_pl(slope * factor, b);
        match kind {
            ModelKind::Rasch => Parameters::two_pl(1.0, b),
            ModelKind::ThreePl => Parameters { guessing: random.random_range(0.15..0.3), ..plain },
            ModelKind::Gpcm if item % 2 == 1 => {
                Parameters { difficulties: [b - 0.7, b, b + 0.7].into_iter().collect(), ..plain }
            }
            _ => plain,
        }
    };
    synthetic::model(kind, (0..count).map(item))
}

fn abilities(count: usize, random: &mut Generator) -> Vec<f32> {
    (0..count).map(|_| normal(random, 0.0, 1.0)).collect()
}

/// The answers of a class that all sit the items in `form`, in a table of those items alone.
fn one_form(
    truth: &Model,
    form: Range<usize>,
    abilities: &[f32],
    random: &mut Generator,
) -> Result<Responses> {
    let form = Model { items: truth.items[form].to_vec(), ..truth.clone() };
    Ok(synthetic::responses(&form, abilities, |_| 0..form.items.len(), random)?)
}

/// Each examinee answers 20 of the items, drawn at random.
fn sparse(truth: &Model, abilities: &[f32], random: &mut Generator) -> Result<Responses> {
    let draw = |_| {
        let mut given = sample(random, truth.items.len(), 20).into_vec();
        given.sort_unstable();
        given
    };
    let given: Vec<_> = abilities.iter().map(draw).collect();
    Ok(synthetic::responses(truth, abilities, |row| given[row].clone(), random)?)
}

/// Adaptive exams from a bank of `believed`, answered as `truth` says. Returns the answers and each score.
fn adaptive(
    believed: &Model,
    truth: &Model,
    rules: &str,
    abilities: &[f32],
    random: &mut Generator,
) -> Result<(Responses, Vec<Estimate>)> {
    let bytes = pack(Some(believed), None, &Exam::parse(rules)?, Progress::Hidden)?.bytes;
    let bank = Bank::open(&bytes)?;
    let items: Vec<Item> = truth.items.iter().map(|known| known.item.clone()).collect();
    let position = |item| items.iter().position(|known| Some(&*known.name) == bank.name(item));
    let positions: Vec<usize> = bank.items().filter_map(position).collect();
    let (mut builder, mut estimates) = (ResponsesBuilder::new(items), Vec::new());
    for (row, &theta) in abilities.iter().enumerate() {
        let mut session = Session::<64, 32, 0>::start(&bank, SittingId(random.random()))?;
        let mut answers = Vec::new();
        while let Step::Ask(item) = session.step() {
            let item = positions[item.index()];
            let score = truth.items[item].curve().map_or(0, |curve| draw_score(random, &curve, theta));
            session.mark(score)?;
            answers.push((item, score));
        }
        answers.sort_unstable();
        builder.push(&format!("s{row}"), answers);
        estimates.push(session.outcome()?.estimate);
    }
    Ok((builder.finish(), estimates))
}

fn fit(kind: ModelKind, responses: &Responses, anchors: Option<Model>) -> Result<Model> {
    Ok(train(responses, &Options { kind, anchors, ..Options::default() }, Progress::Hidden)?)
}

fn percent(part: f64, whole: f64) -> String {
    format!("{:.1}%", 100.0 * part / whole)
}
