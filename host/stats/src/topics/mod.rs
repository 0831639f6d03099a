//! Scores on topics, which borrow from each other, and the strengths and weaknesses that the evidence bears out.

mod evidence;
mod grid;
mod prior;
mod remark;

use evidence::{Evidence, Items};
use prior::{Contrast, TopicPrior};
use rayon::prelude::*;
pub use remark::Remark;
use thetabox_core::Estimate;
use thetabox_files::Progress;

use crate::Result;
use crate::model::Model;
use crate::responses::Responses;

/// The prior is fitted to at most this many examinees. More would hardly move a score.
const SAMPLE: usize = 2000;

/// One examinee's result on one topic.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TopicScore {
    /// The topic's number.
    pub topic: usize,
    /// The answers on it that counted.
    pub answered: usize,
    /// The ability on it.
    pub estimate: Estimate,
    /// Of examinees whose abilities are even, at most 5% get one on any topic.
    pub remark: Option<Remark>,
}

/// For each row of `responses`, a score on each topic that it answered. `topics` numbers the topic of each of the
/// model's items. A row's scores lie about its `overall` estimate; with none, or with only one topic, it gets none.
///
/// ```
/// use thetabox_stats::{Progress, score::score, topics::score_topics};
/// # let (model, responses) = thetabox_stats::synthetic::sample();
///
/// let scores = score(&model, &responses, thetabox_core::Method::Eap, Progress::Hidden)?;
/// let overall: Vec<_> = scores.iter().map(|score| score.estimate).collect();
/// let topics: Vec<_> = (0..10).map(|item| Some(item % 2)).collect();
/// let first = &score_topics(&model, &responses, &topics, &overall, Progress::Hidden)?[0];
/// assert_eq!((first.len(), first[1].answered), (2, 5));
/// # Ok::<(), thetabox_stats::Error>(())
/// ```
pub fn score_topics(
    model: &Model,
    responses: &Responses,
    topics: &[Option<usize>],
    overall: &[Option<Estimate>],
    progress: Progress<'_>,
) -> Result<Vec<Vec<TopicScore>>> {
    let Some(last) = topics.iter().flatten().max() else { return Ok(vec![Vec::new(); overall.len()]) };
    let task = progress.task("Scoring topics", Some(overall.len() as u64));
    let items = Items::new(model, responses, topics)?;
    let scored: Vec<usize> = (0..overall.len()).filter(|&row| overall[row].is_some()).collect();
    let sample = scored.par_iter().step_by(scored.len().div_ceil(SAMPLE).max(1));
    let cohort: Vec<_> = sample.map(|&row| items.evidence(responses.row(row))).collect();
    let prior = TopicPrior::fit(&cohort, last + 1, task.within())?;
    let of_row = |(row, overall): (usize, &Option<Estimate>)| {
        task.advance(1)?;
        let evidence = items.evidence(responses.row(row));
        let overall = overall.filter(|_| evidence.len() > 1);
        Ok(overall.map_or_else(Vec::new, |it| profile(&evidence, &prior, it, model.population.sd)))
    };
    overall.par_iter().enumerate().map(of_row).collect()
}

/// Only the differences between topics come from the prior. Their level is the overall score, so a cohort cannot move
/// all of an examinee's topics, and the overall error brings in that of the calibration.
fn profile(all: &[Evidence<'_>], prior: &TopicPrior, overall: Estimate, sd: f32) -> Vec<TopicScore> {
    let information = |evidence: &Evidence<'_>| -> f64 {
        let of_items = evidence.answers.iter().map(|(item, _)| item.curve.information(overall.theta));
        of_items.sum::<f32>().max(f32::MIN_POSITIVE).into()
    };
    let total: f64 = all.iter().map(information).sum();
    let shares: Vec<f64> = all.iter().map(|evidence| information(evidence) / total).collect();
    let score = |(own, Contrast { mean, variance }): (&Evidence<'_>, Contrast)| {
        let topic = own.topic?;
        let (theta, se) = (overall.theta + sd * mean as f32, overall.se.hypot(sd * variance.sqrt() as f32));
        Some(TopicScore {
            topic,
            answered: own.answers.len(),
            estimate: Estimate { theta, se },
            // A remark that the score beside it contradicts would help nobody.
            remark: Remark::on(own, all).filter(|&remark| (remark == Remark::Strength) == (mean > 0.0)),
        })
    };
    all.iter().zip(prior.contrasts(all, &shares)).filter_map(score).collect()
}
