//! Scores a table of responses with the core's estimators, many examinees at a time.

use std::path::Path;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use foldhash::HashMap;
use rayon::prelude::*;
use thetabox_core::{Curve, Estimate, Likelihood, Method, Network, Posterior, Response, Surprise};

use crate::model::{Drm, Model};
use crate::tables::{Cell, Ids, Responses, Row, TableWriter};
use crate::{Error, Progress, Result};

const ROWS_PER_TASK: usize = 256;

/// One examinee's score.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Score {
    /// The ability, unless nothing was answered.
    pub estimate: Option<Estimate>,
    /// The number of responses that counted. Those to items that a flag excludes do not.
    pub answered: usize,
}

/// Scores each row of `responses`, in order. Items are matched to the model's by name.
pub fn score(model: &Model, responses: &Responses, method: Method, progress: Progress) -> Result<Vec<Score>> {
    let scorer = Scorer::new(model, responses, method)?;
    let task = progress.task("Scoring", Some(responses.examinees() as u64));
    let level = Level::new();
    let mut scores = vec![Score::default(); responses.examinees()];
    scores.par_chunks_mut(ROWS_PER_TASK).enumerate().try_for_each(|(chunk, scores)| {
        task.advance(scores.len() as u64);
        dispatch!(level, simd => score_rows(simd, &scorer, responses, chunk * ROWS_PER_TASK, scores))
    })?;
    Ok(scores)
}

/// Writes the table `id,theta,se,answered` to a file, or to standard output.
pub fn write_scores(file: Option<&Path>, ids: &Ids, scores: &[Score]) -> Result<()> {
    let mut table = TableWriter::create(file, &["id", "theta", "se", "answered"])?;
    for (id, Score { estimate, answered }) in ids.iter().zip(scores) {
        let (theta, se) = estimate.map(|estimate| (estimate.theta, estimate.se)).unzip();
        table.row([Cell::Text(id), theta.into(), se.into(), (*answered).into()])?;
    }
    table.finish()
}

/// For each item of `responses`, its position in the model.
pub(crate) fn match_items(model: &Model, responses: &Responses) -> Result<Vec<usize>> {
    let by_name: HashMap<&str, usize> =
        model.items.iter().map(|known| known.item.name.as_str()).zip(0..).collect();
    let position = |item: &crate::tables::Item| match by_name.get(item.name.as_str()) {
        None => Err(Error::Refused(format!("the model has no item named {}", item.name))),
        Some(&known) if model.items[known].item.highest_score() < item.highest_score() => {
            Err(Error::Refused(format!("item {} has more scores than the model knows", item.name)))
        }
        Some(&known) => Ok(known),
    };
    responses.items().iter().map(position).collect()
}

struct Scorer<'m> {
    method: Method,
    network: Option<Network<'m>>,
    start: Posterior<'m>,
    /// By position in the responses; `None` for an item that does not count.
    items: Vec<Option<ScoredItem<'m>>>,
}

struct ScoredItem<'m> {
    position_in_model: usize,
    curve: Curve<'m>,
    surprise: Surprise,
    by_score: Vec<Likelihood>,
}

impl<'m> Scorer<'m> {
    fn new(model: &'m Model, responses: &Responses, method: Method) -> Result<Self> {
        let network = model.drm.as_ref().map(Drm::network);
        if method == Method::FoldIn && network.is_none() {
            return Err(Error::Refused(format!(
                "fold-in needs a DRM, and this model is {}; use eap, map or wle",
                model.kind
            )));
        }
        let prior = model.population.prior()?;
        let item = |position_in_model: usize| {
            let curve = model.items[position_in_model].scoring_curve()?;
            let surprise =
                model.drm.as_ref().and_then(|drm| drm.item_surprises.view().get(position_in_model));
            let by_score =
                (0..=curve.highest_score()).map(|score| Likelihood::of(Response { curve, score }, &prior));
            Some(ScoredItem {
                position_in_model,
                curve,
                surprise: surprise.unwrap_or_default(),
                by_score: by_score.collect(),
            })
        };
        let items = match_items(model, responses)?.into_iter().map(item).collect();
        Ok(Self { method, network, start: Posterior::new(prior), items })
    }

    fn counted<'s>(&'s self, row: Row<'s>) -> impl Iterator<Item = (&'s ScoredItem<'m>, u8)> + Clone {
        row.iter().filter_map(|(item, score)| Some((self.items[item].as_ref()?, score)))
    }

    /// These methods sum floats, so the model's order of items keeps the file's from reaching the last digit.
    fn solve(&self, posterior: &Posterior<'_>, row: Row<'_>) -> Result<Estimate> {
        let mut counted: Vec<_> = self.counted(row).collect();
        counted.sort_unstable_by_key(|(item, _)| item.position_in_model);
        let responses = counted.iter().map(|&(item, score)| Response { curve: item.curve, score });
        Ok(match (self.method, &self.network) {
            (Method::FoldIn, Some(network)) => network.fold_in::<{ Drm::MAX_WIDTH }>(
                responses.zip(counted.iter().map(|(item, _)| item.surprise)),
            )?,
            (Method::Wle, _) => posterior.wle(responses),
            _ => posterior.map(responses),
        })
    }
}

#[simd]
fn score_rows<S: Simd>(
    _: S,
    scorer: &Scorer<'_>,
    responses: &Responses,
    first: usize,
    scores: &mut [Score],
) -> Result<()> {
    for (result, row) in scores.iter_mut().zip((first..).map(|row| responses.row(row))) {
        let mut posterior = scorer.start.clone();
        for (item, score) in scorer.counted(row) {
            posterior.include(&item.by_score[usize::from(score)]);
            result.answered += 1;
        }
        result.estimate = match scorer.method {
            _ if result.answered == 0 => None,
            Method::Eap => Some(
                posterior.eap(scorer.counted(row).map(|(item, score)| Response { curve: item.curve, score })),
            ),
            _ => Some(scorer.solve(&posterior, row)?),
        };
    }
    Ok(())
}
