//! The paper's two classifiers. It gives no sizes or rates; these were the best of a small search on Beetle.

use std::cmp::Reverse;
use std::collections::HashMap;

use candle_core::{DType, Device, Result, Shape, Tensor, Var};
use candle_nn::rnn::LSTMState;
use candle_nn::{LSTM, LSTMConfig, Linear, Module, RNN, VarBuilder};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use thetabox_numeric::adam::Adam;

use super::vectors::Vectors;
use crate::encoder::ops::{change_floats, floats};

const BATCH: usize = 128;
const HIDDEN_UNITS: usize = 256;
const LSTM_UNITS: usize = 32;
/// candle hands a tensor of this many values to its own threads, which spin while they wait, and only a variable of
/// the environment stops it. The folds already fill the cores, so the hidden layer is split into smaller tensors.
const POOLED_VALUES: usize = 1 << 16;

#[derive(Clone, Copy)]
pub enum Kind {
    /// A hidden layer on the sentence's vector.
    BertNn,
    /// An LSTM over the tokens' vectors.
    LstmNn,
}

impl Kind {
    pub fn epochs(self) -> usize {
        match self {
            Self::BertNn => 25,
            Self::LstmNn => 15,
        }
    }
}

enum Reader {
    /// Each part has some of the hidden units.
    Sentence(Vec<Linear>),
    Tokens(Box<LSTM>),
}

pub struct Network<'a> {
    vectors: &'a Vectors,
    reader: Reader,
    output: Linear,
    variables: Vec<Var>,
    rate: f32,
}

impl<'a> Network<'a> {
    pub fn new(kind: Kind, vectors: &'a Vectors, grades: usize, random: &mut impl Rng) -> Result<Self> {
        let (width, mut variables) = (vectors.sentences.dim(1)?, Vec::new());
        // As in PyTorch, but from the seed.
        let mut draw = |shape: &[usize], fan_in: usize| {
            let (shape, bound) = (Shape::from(shape), (fan_in as f32).sqrt().recip());
            let values = (0..shape.elem_count()).map(|_| random.random_range(-bound..bound)).collect();
            let variable = Var::from_vec(values, shape, &Device::Cpu)?;
            variables.push(variable.clone());
            Result::Ok(variable.into_inner())
        };
        let (reader, units, rate) = match kind {
            Kind::BertNn => {
                let parts = (HIDDEN_UNITS * width / POOLED_VALUES + 1).next_power_of_two().min(HIDDEN_UNITS);
                let mut each =
                    |shape: &[usize]| (0..parts).map(|_| draw(shape, width)).collect::<Result<Vec<_>>>();
                let (weights, biases) =
                    (each(&[HIDDEN_UNITS / parts, width])?, each(&[HIDDEN_UNITS / parts])?);
                let layer = weights
                    .into_iter()
                    .zip(biases)
                    .map(|(weights, biases)| Linear::new(weights, Some(biases)));
                (Reader::Sentence(layer.collect()), HIDDEN_UNITS, 0.001)
            }
            Kind::LstmNn => {
                let gates = 4 * LSTM_UNITS;
                let weights = HashMap::from([
                    ("weight_ih_l0".into(), draw(&[gates, width], LSTM_UNITS)?),
                    ("weight_hh_l0".into(), draw(&[gates, LSTM_UNITS], LSTM_UNITS)?),
                    ("bias_ih_l0".into(), draw(&[gates], LSTM_UNITS)?),
                ]);
                let weights = VarBuilder::from_tensors(weights, DType::F32, &Device::Cpu);
                let config = LSTMConfig { b_hh_init: None, ..LSTMConfig::default() };
                (Reader::Tokens(Box::new(LSTM::new(width, LSTM_UNITS, config, weights)?)), LSTM_UNITS, 0.003)
            }
        };
        let output = Linear::new(draw(&[grades, units], units)?, Some(draw(&[grades], units)?));
        Ok(Self { vectors, reader, output, variables, rate })
    }

    /// Changes the weights in place, by Adam on the cross-entropy of `answers`.
    pub fn train(
        &self,
        mut answers: Vec<usize>,
        grades: &[usize],
        epochs: impl Iterator,
        random: &mut impl Rng,
    ) -> Result<()> {
        let size = answers.len().div_ceil(answers.len().div_ceil(BATCH).max(1)).max(1);
        let zeros = |variable: &Var| [(); 2].map(|()| vec![0.0; variable.elem_count()]);
        let (mut moments, mut steps) = (Vec::from_iter(self.variables.iter().map(zeros)), 0);
        for _ in epochs {
            answers.shuffle(random);
            for batch in answers.chunks_mut(size) {
                let logits = self.logits(batch)?;
                let targets =
                    Tensor::from_iter(batch.iter().map(|&answer| grades[answer] as u32), &Device::Cpu)?;
                let gradients = candle_nn::loss::cross_entropy(&logits, &targets)?.backward()?;
                steps += 1;
                let step = Adam::USUAL.step(steps, self.rate);
                for (variable, [means, squares]) in self.variables.iter().zip(&mut moments) {
                    let Some(gradient) = gradients.get(variable) else { continue };
                    let gradient = gradient.contiguous()?;
                    change_floats(variable, |weights| {
                        step.descend(weights, floats(&gradient).iter().copied(), means, squares)
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Each of `answers`, in any order, with its softmax outputs.
    pub fn predict(&self, mut answers: Vec<usize>) -> Result<Vec<(usize, Vec<f64>)>> {
        let mut outputs = Vec::new();
        for batch in answers.chunks_mut(BATCH) {
            let chances = candle_nn::ops::softmax(&self.logits(batch)?.to_dtype(DType::F64)?, 1)?;
            outputs.extend(batch.iter().copied().zip(chances.to_vec2()?));
        }
        Ok(outputs)
    }

    /// Puts `batch` in the order of the rows that it returns.
    fn logits(&self, batch: &mut [usize]) -> Result<Tensor> {
        let hidden = match &self.reader {
            Reader::Sentence(layer) => {
                let rows = Tensor::from_iter(batch.iter().map(|&answer| answer as u32), &Device::Cpu)?;
                let inputs = self.vectors.sentences.index_select(&rows, 0)?;
                let parts = layer.iter().map(|part| part.forward(&inputs)).collect::<Result<Vec<_>>>()?;
                Tensor::cat(&parts, 1)?.relu()?
            }
            Reader::Tokens(lstm) => self.last_states(lstm, batch)?,
        };
        self.output.forward(&hidden)
    }

    /// Longer answers start sooner, so that all end together and no step is spent on padding.
    fn last_states(&self, lstm: &LSTM, batch: &mut [usize]) -> Result<Tensor> {
        let spans = &self.vectors.spans;
        batch.sort_by_key(|&answer| Reverse(spans[answer].len()));
        let mut state: Option<LSTMState> = None;
        for left in (1..=spans[batch[0]].len() as u32).rev() {
            let started =
                batch.iter().map(|&answer| &spans[answer]).take_while(|span| span.len() as u32 >= left);
            let rows = Tensor::from_iter(started.map(|span| span.end - left), &Device::Cpu)?;
            let count = rows.elem_count();
            let widened = |part: Tensor| part.pad_with_zeros(0, 0, count - part.dim(0)?);
            let before = match state {
                Some(LSTMState { h, c }) => LSTMState::new(widened(h)?, widened(c)?),
                None => lstm.zero_state(count)?,
            };
            state = Some(lstm.step(&self.vectors.tokens.index_select(&rows, 0)?, &before)?);
        }
        state.map(|state| state.h).ok_or_else(|| candle_core::Error::msg("an answer has no tokens"))
    }
}
