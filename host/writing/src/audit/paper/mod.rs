//! The methods of Yokoo et al. for one question. Public for the benchmark, which encodes once for all its repeats.

mod networks;
mod vectors;

use rayon::prelude::*;
use thetabox_files::Progress;
use thetabox_numeric::random::generator;

use self::networks::{Kind, Network};
pub use self::vectors::Vectors;
use super::Method;
use super::folds::{FOLDS, assign_folds};
use super::graded::{Verdict, rival};
use crate::{Error, Result};

/// Method 2 needs a network that has learnt most marks by heart, so it trains for longer.
const EPOCHS_ON_ALL: usize = 50;

/// Each answer's softmax outputs.
type Outputs = Vec<Vec<f64>>;

/// One marking of a question. Each network is trained when a method first needs it.
pub struct Trial<'a> {
    vectors: &'a Vectors,
    grades: &'a [usize],
    top: usize,
    seed: u64,
    progress: Progress<'a>,
    held_out: [Option<Outputs>; 2],
}

impl<'a> Trial<'a> {
    /// `grades` run from 0 to `top`. `progress` can cancel the training.
    pub fn new(
        vectors: &'a Vectors,
        grades: &'a [usize],
        top: usize,
        seed: u64,
        progress: Progress<'a>,
    ) -> Self {
        Self { vectors, grades, top, seed, progress, held_out: [None, None] }
    }

    /// `threshold` is the softmax value at which methods 1 and 2 cut their suspects.
    pub fn verdicts(&mut self, method: Method, threshold: f64) -> Result<Vec<Verdict>> {
        let kind =
            if matches!(method, Method::BertNn | Method::Method1) { Kind::BertNn } else { Kind::LstmNn };
        let outputs = match self.held_out[kind as usize].take() {
            Some(outputs) => outputs,
            None => self.cross_validated(kind)?,
        };
        let mut verdicts: Vec<_> = outputs.iter().zip(self.grades).map(disagreement).collect();
        if matches!(method, Method::Method1 | Method::Method1Lstm) {
            for (verdict, outputs) in verdicts.iter_mut().zip(&outputs) {
                verdict.flagged &= softmax_value(outputs) >= threshold;
            }
        } else if method == Method::Method2 {
            let all = || (0..self.grades.len()).collect();
            for (answer, outputs) in self.run(Kind::BertNn, EPOCHS_ON_ALL, FOLDS, all(), all())? {
                let (verdict, value) = (&mut verdicts[answer], softmax_value(&outputs));
                if verdict.flagged {
                    (verdict.suspicion, verdict.flagged) = (1.0 - value / 2.0, value <= threshold);
                }
            }
        }
        self.held_out[kind as usize] = Some(outputs);
        Ok(verdicts)
    }

    fn cross_validated(&self, kind: Kind) -> Result<Outputs> {
        let folds = assign_folds(self.grades, self.seed);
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
    ) -> Result<Vec<(usize, Vec<f64>)>> {
        let random = &mut generator(self.seed, 1 + fold as u64);
        let network = Network::new(kind, self.vectors, self.top + 1, random).map_err(Error::AuditNetwork)?;
        let epochs = (0..epochs).take_while(|_| self.progress.check().is_ok());
        network.train(training, self.grades, epochs, random).map_err(Error::AuditNetwork)?;
        self.progress.check()?;
        network.predict(asked).map_err(Error::AuditNetwork)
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
