//! Sets models side by side on responses that they were not trained on, as Kinoshita and Ueno's §5 does.

mod candidate;
mod held_out;
mod outcome;
mod sample;
mod split_half;
#[doc(hidden)]
pub mod statistics;

pub use candidate::Candidate;
use indexmap::IndexMap;
pub use outcome::{Comparison, Measure, Measured, Outcome};
use rayon::prelude::*;

use crate::tables::Responses;
use crate::{Error, Progress, Result};

/// How the responses are split.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Plan {
    /// The folds of the cross-validation; at least 2.
    pub folds: u8,
    /// How many times the items are halved at random. Zero skips the split halves.
    pub halvings: u8,
    /// The most examinees to use. By default 5,000, or more if the average item needs them for 1,000 answers.
    pub sample: Option<usize>,
    /// The seed of the sample, the folds and the halves.
    pub seed: u64,
}

impl Default for Plan {
    fn default() -> Self {
        Self { folds: 10, halvings: 10, sample: None, seed: 0 }
    }
}

// Random streams of the seed, far from those that simulations give their examinees.
const SAMPLE_STREAM: u64 = 1 << 62;
const FOLD_STREAM: u64 = SAMPLE_STREAM + 1;
const FIRST_HALVING_STREAM: u64 = SAMPLE_STREAM + 2;

/// Three measures of one candidate on one fold or halving.
type Trial = Result<[f64; 3]>;

/// Trains each candidate on parts of `responses`, measures it on the rest, and recommends one.
///
/// A candidate that cannot be trained is left out with a note, unless none can.
///
/// ```
/// use thetabox::compare::{Candidate, Plan, compare};
/// use thetabox::train::Options;
/// use thetabox_core::ModelKind;
/// # let (_, responses) = thetabox::synthetic::sample();
///
/// let candidates = [ModelKind::Rasch, ModelKind::TwoPl].map(|kind| Candidate::new(kind, &Options::default()));
/// let plan = Plan { halvings: 0, ..Plan::default() };
/// // These items are equally steep, so a slope for each gains nothing.
/// assert_eq!(compare(&responses, &candidates, &plan, thetabox::Progress::Hidden)?.recommended, "rasch");
/// # Ok::<(), thetabox::Error>(())
/// ```
pub fn compare(
    responses: &Responses,
    candidates: &[Candidate],
    plan: &Plan,
    progress: Progress,
) -> Result<Comparison> {
    if candidates.is_empty() || plan.folds < 2 {
        return Err(Error::Refused("a comparison needs at least one model and two folds".into()));
    }
    let mut notes = Vec::new();
    let sample = sample::draw(responses, plan, &mut notes);
    let (sample, trainees) = candidate::prepare(sample, candidates)?;

    let task = progress.task("Comparing", Some(u64::from(plan.folds) + u64::from(plan.halvings)));
    let run = |count: u8, trial: &(dyn Fn(u8) -> Vec<Trial> + Sync)| {
        let by_split: Vec<_> = (0..count).into_par_iter().map(trial).inspect(|_| task.advance(1)).collect();
        let mut by_split: Vec<_> = by_split.into_iter().map(Vec::into_iter).collect();
        let mut next_candidate = || by_split.iter_mut().filter_map(Iterator::next).collect::<Vec<Trial>>();
        let by_candidate = candidates.iter().map(|_| next_candidate().into_iter().collect());
        by_candidate.collect::<Vec<Result<Vec<_>>>>()
    };
    let folds = held_out::Folds::deal(&sample, plan);
    let held_out = run(plan.folds, &|fold| folds.trial(fold, &trainees));
    let halves = run(plan.halvings, &|halving| split_half::trial(&sample, plan.seed, halving, &trainees));

    let mut outcomes = Vec::new();
    let mut failures = IndexMap::<String, Vec<&str>>::new();
    for (candidate, (held_out, halves)) in candidates.iter().zip(held_out.into_iter().zip(halves)) {
        let mut fail = |failure: String| failures.entry(failure).or_default().push(&candidate.name);
        match held_out {
            Ok(held_out) => {
                let halves =
                    halves.map_err(|cause| fail(format!("no split halves. On half of the items, {cause}")));
                outcomes.push(Outcome::new(candidate, &held_out, &halves.unwrap_or_default()));
            }
            Err(cause) => fail(format!("left out. With a fold held out, {cause}")),
        }
    }
    notes.extend(failures.iter().map(|(failure, models)| format!("{}: {failure}.", models.join(", "))));
    if outcomes.is_empty() {
        return Err(Error::Refused(notes.join(" ")));
    }
    Ok(Comparison::new(&sample, outcomes, notes))
}
