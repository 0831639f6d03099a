//! Estimates the testlet variance by marginal maximum likelihood, which holds for adaptive exams too.
//!
//! The model's curves were fitted as if answers were independent, so they have absorbed some of the dependence. Each
//! is therefore refitted here, in slope and position. Only the variance is kept.

mod expectation;
mod item;

use expectation::{Examinee, Expectation};
use item::TestletItem;
use thetabox_files::Progress;

use crate::Result;
use crate::model::{Model, Testlets};
use crate::responses::Responses;

/// With fewer examinees who show the dependence, an estimate is mostly noise.
const LEAST_EXAMINEES: usize = 30;
/// Beyond this many, an evenly spaced sample is used. Its standard error is about 0.015.
const MOST_EXAMINEES: usize = 10_000;
const MAX_STEPS: usize = 60;
/// These four are shares of the variance of ability. An estimate that ends under the first is reported as 0.
const NEGLIGIBLE: f64 = 0.02;
const START: f64 = 0.3;
const LARGEST: f64 = 4.0;
const TOLERANCE: f64 = 0.001;

/// Gives `model` its `passages` and their variance, together with what the `old` model of its anchors knew.
pub(super) fn add_to(
    model: &mut Model,
    passages: &[Vec<String>],
    old: Option<&Model>,
    responses: &Responses,
    progress: Progress,
) -> Result<()> {
    model.testlets = Testlets { passages: passages.to_vec(), ..Testlets::default() };
    old.inspect(|old| model.testlets.keep_passages(&old.testlets));
    model.drop_absent_passage_items();
    if model.testlets.has_pairs()
        && let Some((variance, examinees)) = estimate(model, responses, progress)?
    {
        (model.testlets.variance, model.testlets.examinees) = (Some(variance), examinees as u64);
    }
    old.inspect(|old| model.testlets.pool_variance(&old.testlets));
    if model.testlets.has_pairs() && model.testlets.variance.is_none() {
        model.notes.push(format!(
            "No testlet variance was estimated, so standard errors take the answers on a passage as independent. It \
             needs {LEAST_EXAMINEES} examinees who each answered two questions on one passage, and one off it."
        ));
    }
    Ok(())
}

/// The variance on the model's scale, and the number of examinees who show it.
fn estimate(model: &Model, responses: &Responses, progress: Progress) -> Result<Option<(f32, usize)>> {
    let (by_item, moments) = (model.testlets.by_item(), ability_moments(model));
    let item = |position: usize| {
        let known = &model.items[position];
        Some(TestletItem::new(known.usable_curve()?, by_item.get(&*known.item.name).copied(), moments))
    };
    let mut items: Vec<_> = model.positions_of(responses)?.into_iter().map(item).collect();
    let showing = responses.rows().filter_map(|row| Examinee::of(row, &items));
    let count = showing.clone().count();
    if count < LEAST_EXAMINEES {
        return Ok(None);
    }
    let sample: Vec<_> = showing.step_by(count.div_ceil(MOST_EXAMINEES)).collect();

    let task = progress.task("Estimating the testlet variance", None);
    let (mut variance, mut settled_steps) = (START, 0);
    for _ in 0..MAX_STEPS {
        task.advance(1)?;
        let expectation = Expectation::of(&sample, &items, variance);
        let (mean, sd) = expectation.ability();
        item::refit(&mut items, &expectation.counts, variance, (mean, sd));
        // The variance takes a Newton step, since EM's own steps towards 0 grow ever shorter.
        let stepped = (variance + expectation.variance_step()).clamp(variance / 3.0, 2.0 * variance);
        let next = (stepped / (sd * sd)).clamp(NEGLIGIBLE / 2.0, LARGEST);
        settled_steps = if (next - variance).abs() < TOLERANCE { settled_steps + 1 } else { 0 };
        variance = next;
        if settled_steps == 2 {
            break;
        }
    }
    let variance = if variance >= NEGLIGIBLE { variance * moments.1 * moments.1 } else { 0.0 };
    Ok(Some(((variance as f32).min(Testlets::MAX_VARIANCE), count)))
}

/// The mean and SD of these examinees' ability, which with anchors are not the population's.
fn ability_moments(model: &Model) -> (f64, f64) {
    let total: f64 = model.groups.iter().map(|group| group.examinees as f64).sum();
    if total == 0.0 {
        return (model.population.mean.into(), model.population.sd.into());
    }
    let groups =
        || model.groups.iter().map(|it| (it.examinees as f64 / total, f64::from(it.mean), f64::from(it.sd)));
    let mean: f64 = groups().map(|(share, mean, _)| share * mean).sum();
    (mean, groups().map(|(share, own, sd)| share * (sd * sd + (own - mean).powi(2))).sum::<f64>().sqrt())
}
