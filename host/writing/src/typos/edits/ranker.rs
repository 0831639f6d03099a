//! A small network that turns the evidence for an edit into the log-odds that it undoes a typo.

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use thetabox_files::{Progress, Result};
use thetabox_numeric::adam::Adam;
use thetabox_numeric::random::{Generator, normal};

use super::edit::{Edit, Operation};
use super::kana::Script;
use crate::math::{add_scaled, dot};

pub(super) const FEATURES: usize = 98;
const HIDDEN: usize = 64;
/// Each hiragana, then the other scripts, then no character.
const CHARACTER_TAGS: usize = 88;
/// The rows of weights: features, tags for the operation and the characters that go and come, and the output's.
const ROWS: usize = FEATURES + Operation::COUNT + 4 * CHARACTER_TAGS + 1;
const OUTPUT: usize = ROWS - 1;
/// The log-odds of an edit before any evidence.
const PRIOR: f32 = -4.0;

const EPOCHS: usize = 8;
const BATCH: usize = 32;
const RATE: f32 = 0.004;
const WEIGHT_DECAY: f32 = 0.05;
const ADAM: Adam = Adam { epsilon: 1e-3, ..Adam::USUAL };

type Row = [f32; HIDDEN];

pub(super) struct Evidence {
    features: [f32; FEATURES],
    /// The rows of weights for the operation, the first character removed and the first put in.
    tags: [u16; 3],
}

impl Evidence {
    pub fn new(features: [f32; FEATURES], edit: &Edit, text: &[char]) -> Self {
        let tag = |characters: &[char]| match characters.first().map(|&first| (first, Script::of(first))) {
            Some((first, Script::Hiragana)) => first as usize - 'ぁ' as usize,
            Some((_, script)) => CHARACTER_TAGS - 5 + script as usize,
            None => CHARACTER_TAGS - 1,
        };
        let replaces = !edit.range.is_empty() && !edit.replacement.is_empty();
        let characters = Operation::COUNT + usize::from(replaces) * 2 * CHARACTER_TAGS;
        let tags = [
            edit.operation as usize,
            characters + tag(&text[edit.range.clone()]),
            characters + CHARACTER_TAGS + tag(&edit.replacement),
        ];
        Self { features, tags: tags.map(|tag| (FEATURES + tag) as u16) }
    }
}

/// The candidates of one sentence, and whether each is right. If none is, the sentence is sound.
pub(super) type Example = Vec<(Evidence, bool)>;

#[derive(Serialize, Deserialize)]
pub(super) struct Ranker {
    /// Each feature's mean, and the inverse of its standard deviation.
    scales: Vec<(f32, f32)>,
    weights: Vec<f32>,
}

impl Ranker {
    pub fn log_odds(&self, evidence: &Evidence) -> f32 {
        self.output(&self.hidden(evidence))
    }

    pub fn is_consistent(&self) -> bool {
        self.weights.len() == ROWS * HIDDEN && self.scales.len() == FEATURES
    }

    fn rows(&self) -> &[Row] {
        self.weights.as_chunks().0
    }

    fn inputs(&self, evidence: &Evidence) -> impl Iterator<Item = (usize, f32)> {
        let scaled =
            evidence.features.iter().zip(&self.scales).map(|(value, (mean, scale))| (value - mean) * scale);
        scaled.enumerate().chain(evidence.tags.map(|tag| (tag.into(), 1.0)))
    }

    fn hidden(&self, evidence: &Evidence) -> Row {
        let (mut sums, rows) = ([0.0; HIDDEN], self.rows());
        self.inputs(evidence).for_each(|(row, input)| add_scaled(&mut sums, input, &rows[row]));
        sums.map(|sum| sum.max(0.0))
    }

    fn output(&self, hidden: &Row) -> f32 {
        PRIOR + dot(hidden, &self.rows()[OUTPUT])
    }

    /// Fits by AdamW, with a rate that falls to nothing.
    pub fn fit(
        mut examples: Vec<Example>,
        generator: &mut Generator,
        progress: Progress<'_>,
    ) -> Result<Self> {
        // The output's weights start at zero, so a ranker that has seen few examples stays near its prior.
        let spread = |index| match index / HIDDEN {
            ..FEATURES => 0.08,
            OUTPUT => 0.0,
            _ => 0.02,
        };
        let weights = (0..ROWS * HIDDEN).map(|index| normal(generator, 0.0, spread(index))).collect();
        let mut ranker = Self { scales: scales(&examples), weights };
        let mut moments = vec![(0.0f32, 0.0f32); ROWS * HIDDEN];
        let mut gradient = vec![[0.0; HIDDEN]; ROWS];
        let (steps, mut step) = (EPOCHS * examples.len().div_ceil(BATCH), 0);
        for _ in 0..EPOCHS {
            progress.check()?;
            examples.shuffle(generator);
            for batch in examples.chunks(BATCH) {
                gradient.fill([0.0; HIDDEN]);
                batch.iter().for_each(|example| ranker.add_gradient(example, &mut gradient));
                let rate = RATE * (1.0 - step as f32 / steps as f32);
                step += 1;
                let (update, kept) = (ADAM.step(step, rate), 1.0 - rate * WEIGHT_DECAY);
                let each = ranker.weights.iter_mut().zip(&mut moments).zip(gradient.as_flattened());
                for ((weight, (mean, square)), &slope) in each {
                    *weight *= kept;
                    update.apply(weight, slope, mean, square);
                }
            }
        }
        Ok(ranker)
    }

    /// The loss is −ln of the right answers' share, in a softmax over the candidates and leaving the sentence alone.
    fn add_gradient(&self, example: &Example, gradient: &mut [Row]) {
        let hidden: Vec<_> = example.iter().map(|(evidence, _)| self.hidden(evidence)).collect();
        let odds: Vec<_> = hidden.iter().map(|hidden| self.output(hidden).clamp(-30.0, 30.0).exp()).collect();
        let all = 1.0 + odds.iter().sum::<f32>();
        let all_right: f32 =
            odds.iter().zip(example).filter(|(_, (_, right))| *right).map(|(odds, _)| odds).sum();
        for (((evidence, right), hidden), odds) in example.iter().zip(&hidden).zip(odds) {
            let error = odds / all - if *right { odds / all_right } else { 0.0 };
            if error.abs() < 1e-3 {
                continue;
            }
            add_scaled(&mut gradient[OUTPUT], error, hidden);
            let outputs = &self.rows()[OUTPUT];
            let errors: Row =
                std::array::from_fn(|unit| if hidden[unit] > 0.0 { error * outputs[unit] } else { 0.0 });
            self.inputs(evidence).for_each(|(row, input)| add_scaled(&mut gradient[row], input, &errors));
        }
    }
}

fn scales(examples: &[Example]) -> Vec<(f32, f32)> {
    let (mut count, mut sums) = (1e-9, [(0.0, 0.0); FEATURES]);
    for (evidence, _) in examples.iter().flatten() {
        count += 1.0;
        for ((sum, squares), value) in sums.iter_mut().zip(evidence.features.map(f64::from)) {
            (*sum, *squares) = (*sum + value, *squares + value * value);
        }
    }
    let scale = |(sum, squares): (f64, f64)| {
        let mean = sum / count;
        // The floor keeps a rare flag from becoming a huge input.
        (mean as f32, (squares / count - mean * mean).max(0.1).sqrt().recip() as f32)
    };
    sums.map(scale).into()
}
