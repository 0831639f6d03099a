//! Sets models side by side on responses that they were not trained on, as Kinoshita and Ueno's §5 does.

mod candidate;
mod held_out;
mod outcome;
mod plan;
mod sample;
mod split_half;
#[doc(hidden)]
pub mod statistics;

pub use candidate::Candidate;
use indexmap::IndexMap;
pub use outcome::{Comparison, Measure, Measured, Outcome};
pub use plan::Plan;
use plan::Trial;
use rayon::prelude::*;
use thetabox_files::Progress;

use crate::responses::Responses;
use crate::{Error, Note, Result};

/// Trains each candidate on parts of `responses`, measures it on the rest, and recommends one.
///
/// A candidate that cannot be trained is left out with a note, unless none can.
///
/// ```
/// use thetabox_stats::compare::{Candidate, Plan, compare};
/// use thetabox_stats::train::Options;
/// use thetabox_core::ModelKind;
/// # let (_, responses) = thetabox_stats::synthetic::sample();
///
/// let candidates = [ModelKind::Rasch, ModelKind::TwoPl].map(|kind| Candidate::new(kind, &Options::default()));
/// let plan = Plan { halvings: 0, ..Plan::default() };
/// // These items are equally steep, so a slope for each gains nothing.
/// assert_eq!(compare(&responses, &candidates, &plan, thetabox_stats::Progress::Hidden)?.recommended, "rasch");
/// # Ok::<(), thetabox_stats::Error>(())
/// ```
pub fn compare(
    responses: &Responses,
    candidates: &[Candidate],
    plan: &Plan,
    progress: Progress,
) -> Result<Comparison> {
    if candidates.is_empty() || plan.folds < 2 {
        return Err(Error::EmptyComparison);
    }
    let (sample, all) = (sample::draw(responses, plan), responses.examinees());
    let size = sample.examinees();
    let mut notes = Vec::from_iter((size < all).then(|| progress.word(&Note::Sampled { size, all })));

    let (folds, halvings) = (plan.splits(plan.folds, size), plan.splits(plan.halvings, size));
    if folds.trained < plan.folds {
        notes.push(progress.word(&Note::FewerSplits { folds: folds.trained, halvings: halvings.trained }));
    }

    let task = progress.task("Comparing", Some(u64::from(folds.trained) + u64::from(halvings.trained)));
    let (sample, trainees) = candidate::prepare(sample, candidates, task.within())?;
    let run = |count: u8, trial: &(dyn Fn(u8) -> Vec<Trial> + Sync)| {
        let by_split: Vec<_> =
            (0..count).into_par_iter().map(trial).inspect(|_| _ = task.advance(1)).collect();
        let mut by_split: Vec<_> = by_split.into_iter().map(Vec::into_iter).collect();
        let mut next_candidate = || by_split.iter_mut().filter_map(Iterator::next).collect::<Vec<Trial>>();
        let joined = |trials: Vec<Trial>| Ok(trials.into_iter().collect::<Result<Vec<_>>>()?.concat());
        candidates.iter().map(|_| joined(next_candidate())).collect::<Vec<Trial>>()
    };
    let dealt = held_out::Folds::deal(&sample, plan);
    let fold = |fold| dealt.trial(fold, folds, &trainees, task.within());
    let halving =
        |halving| split_half::trial(&sample, plan.seed, halving, halvings, &trainees, task.within());
    let (held_out, halves) = rayon::join(|| run(folds.trained, &fold), || run(halvings.trained, &halving));
    progress.check()?;

    let mut outcomes = Vec::new();
    let mut failures = IndexMap::<String, Vec<&str>>::new();
    for (candidate, (held_out, halves)) in candidates.iter().zip(held_out.into_iter().zip(halves)) {
        let mut fail = |failure: String| failures.entry(failure).or_default().push(&candidate.name);
        match held_out {
            Ok(held_out) => {
                let halves = halves.map_err(|cause| {
                    fail(format!("no split halves. On half of the items, {}", progress.word(&cause)))
                });
                outcomes.push(Outcome::new(candidate, &held_out, &halves.unwrap_or_default()));
            }
            Err(cause) => fail(format!("left out. With a fold held out, {}", progress.word(&cause))),
        }
    }
    notes.extend(failures.iter().map(|(failure, models)| format!("{}: {failure}.", models.join(", "))));
    if outcomes.is_empty() {
        return Err(Error::NothingCompared { reasons: notes });
    }
    Ok(Comparison::new(&sample, outcomes, notes))
}
