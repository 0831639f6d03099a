//! The methods of Yokoo et al. for one question. Public for the benchmark, which encodes once for all its repeats.

mod networks;

use std::ops::Range;

use candle_core::Tensor;
use indexmap::IndexSet;
use rayon::prelude::*;
use thetabox::{Error, Progress, Result};
use thetabox_numeric::random::generator;

use self::networks::{Kind, Network};
use super::Method;
use super::folds::{FOLDS, deal};
use super::graded::{Verdict, rival};
use crate::encoder::Encoder;

/// Method 2 needs a network that has learnt most marks by heart, so it trains for longer.
const EPOCHS_ON_ALL: usize = 50;
/// The LSTM reads this many tokens of an answer, which bounds the depth of its graph.
const MOST_TOKENS: usize = 128;

/// The frozen encoder's vectors for a question's answers, centred and scaled.
pub struct Vectors {
    sentences: Tensor,
    tokens: Tensor,
    /// Each answer's rows of `tokens`.
    spans: Vec<Range<u32>>,
}

impl Vectors {
    /// Encodes each distinct text once. There must be at least one.
    pub fn new(texts: &[&str], encoder: &Encoder) -> Result<Self> {
        let mut distinct = IndexSet::new();
        let places: Vec<_> = texts.iter().map(|&text| distinct.insert_full(text).0).collect();
        Self::joined(&encoder.token_vectors(&Vec::from_iter(distinct), Progress::Hidden)?, &places)
            .map_err(failure)
    }

    fn joined(texts: &[Tensor], places: &[usize]) -> candle_core::Result<Self> {
        let (mut means, mut tokens, mut starts) = (Vec::new(), Vec::new(), vec![0]);
        for text in texts {
            let length = text.dim(0)?.min(MOST_TOKENS);
            means.push(text.mean(0)?);
            tokens.push(text.narrow(0, 0, length)?);
            starts.push(starts[starts.len() - 1] + length as u32);
        }
        let sentences: Vec<_> = places.iter().map(|&place| &means[place]).collect();
        Ok(Self {
            sentences: standardised(&Tensor::stack(&sentences, 0)?)?,
            tokens: standardised(&Tensor::cat(&tokens, 0)?)?,
            spans: places.iter().map(|&place| starts[place]..starts[place + 1]).collect(),
        })
    }
}

fn standardised(rows: &Tensor) -> candle_core::Result<Tensor> {
    let centred = rows.broadcast_sub(&rows.mean_keepdim(0)?)?;
    let sd = centred.sqr()?.mean_all()?.to_scalar::<f32>()?.sqrt();
    centred / f64::from(sd.max(1e-3))
}

fn failure(cause: candle_core::Error) -> Error {
    Error::Refused(format!("a network could not be trained: {cause}"))
}

/// Each answer's softmax outputs.
type Outputs = Vec<Vec<f64>>;

/// One marking of a question. Each network is trained when a method first needs it.
pub struct Trial<'a> {
    vectors: &'a Vectors,
    grades: &'a [usize],
    top: usize,
    seed: u64,
    held_out: [Option<Outputs>; 2],
}

impl<'a> Trial<'a> {
    /// `grades` run from 0 to `top`.
    pub fn new(vectors: &'a Vectors, grades: &'a [usize], top: usize, seed: u64) -> Self {
        Self { vectors, grades, top, seed, held_out: [None, None] }
    }

    /// `threshold` is the softmax value at which methods 1 and 2 cut their suspects.
    pub fn verdicts(&mut self, method: Method, threshold: f64) -> Result<Vec<Verdict>> {
        let kind =
            if matches!(method, Method::BertNn | Method::Method1) { Kind::BertNn } else { Kind::LstmNn };
        let outputs = match self.held_out[kind as usize].take() {
            Some(outputs) => outputs,
            None => self.cross_validated(kind).map_err(failure)?,
        };
        let mut verdicts: Vec<_> = outputs.iter().zip(self.grades).map(disagreement).collect();
        if matches!(method, Method::Method1 | Method::Method1Lstm) {
            for (verdict, outputs) in verdicts.iter_mut().zip(&outputs) {
                verdict.flagged &= softmax_value(outputs) >= threshold;
            }
        } else if method == Method::Method2 {
            let all = || (0..self.grades.len()).collect();
            for (answer, outputs) in
                self.run(Kind::BertNn, EPOCHS_ON_ALL, FOLDS, all(), all()).map_err(failure)?
            {
                let (verdict, value) = (&mut verdicts[answer], softmax_value(&outputs));
                if verdict.flagged {
                    (verdict.suspicion, verdict.flagged) = (1.0 - value / 2.0, value <= threshold);
                }
            }
        }
        self.held_out[kind as usize] = Some(outputs);
        Ok(verdicts)
    }

    fn cross_validated(&self, kind: Kind) -> candle_core::Result<Outputs> {
        let folds = deal(self.grades, self.seed);
        let run = |fold| {
            let (held_out, training) = (0..folds.len()).partition(|&answer| folds[answer] == fold);
            self.run(kind, kind.epochs(), fold, training, held_out)
        };
        let mut outputs = (0..FOLDS).into_par_iter().map(run).collect::<Result<Vec<_>, _>>()?.concat();
        outputs.sort_unstable_by_key(|(answer, _)| *answer);
        Ok(outputs.into_iter().map(|(_, outputs)| outputs).collect())
    }

    fn run(
        &self,
        kind: Kind,
        epochs: usize,
        fold: usize,
        training: Vec<usize>,
        asked: Vec<usize>,
    ) -> candle_core::Result<Vec<(usize, Vec<f64>)>> {
        let random = &mut generator(self.seed, 1 + fold as u64);
        let mut network = Network::new(kind, self.vectors, self.top + 1, random)?;
        network.train(training, self.grades, epochs, random)?;
        network.predict(asked)
    }
}

fn softmax_value(outputs: &[f64]) -> f64 {
    outputs.iter().copied().fold(0.0, f64::max)
}

/// The suspicion is above ½ just where network and marker disagree. With two grades it is then the softmax value.
fn disagreement((outputs, &grade): (&Vec<f64>, &usize)) -> Verdict {
    let rival = rival(outputs, grade);
    let suspicion = outputs[rival] / (outputs[rival] + outputs[grade]);
    Verdict { suspicion, rival, flagged: suspicion > 0.5 }
}
