//! Scores a table of responses with the core's estimators, many examinees at a time.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use foldhash::HashMap;
use rayon::prelude::*;
use thetabox_core::format::{CalibrationError, Dependence, Likelihood, Surprise};
use thetabox_core::{Curve, Estimate, Method, Network, Posterior, Prior, Response};
use thetabox_files::Progress;

use crate::model::{Drm, Model};
use crate::responses::Responses;
use crate::{Error, Result};

const ROWS_PER_TASK: usize = 256;
/// The score patterns of one [`Block`]. More would save additions, but no longer stay in the cache.
const PATTERNS_PER_BLOCK: usize = 64;
/// An item set with fewer examinees gets no blocks, which would cost more to build than they save.
const ROWS_PER_COMMON_SET: usize = 1000;
/// Keeps the blocks of all item sets to about 16 MB.
const ITEMS_IN_BLOCKS: usize = 4000;

/// One examinee's score.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Score {
    /// The ability, unless nothing was answered.
    pub estimate: Option<Estimate>,
    /// The number of responses that counted. Those to items that a flag excludes do not, and a
    /// [forfeited](Responses::forfeited) question is no response.
    pub answered: usize,
}

/// Scores each row of `responses`, in order. Items are matched to the model's by name.
///
/// ```
/// use thetabox_stats::score::score;
/// use thetabox_stats::responses::{Item, ResponsesBuilder};
/// use thetabox_core::Method;
/// # let (model, _) = thetabox_stats::synthetic::sample();
///
/// let mut responses = ResponsesBuilder::new(vec![Item::right_wrong("q5"), Item::right_wrong("q6")]);
/// responses.push("both right", [(0, 1), (1, 1)]);
/// responses.push("absent", []);
/// let scores = score(&model, &responses.finish(), Method::Eap, thetabox_stats::Progress::Hidden)?;
/// assert!(scores[0].estimate.unwrap().theta > 0.0);
/// assert_eq!(scores[1].estimate, None);
/// # Ok::<(), thetabox_stats::Error>(())
/// ```
pub fn score(model: &Model, responses: &Responses, method: Method, progress: Progress) -> Result<Vec<Score>> {
    score_all(&Scorer::new(model, responses, method, true)?, responses, progress)
}

/// Each row's posterior mean and SD. Checks of the items need these, which take the items as known.
pub(crate) fn posterior_means(
    model: &Model,
    responses: &Responses,
    progress: Progress,
) -> Result<Vec<Score>> {
    score_all(&Scorer::new(model, responses, Method::Eap, false)?, responses, progress)
}

fn score_all(scorer: &Scorer<'_>, responses: &Responses, progress: Progress) -> Result<Vec<Score>> {
    let task = progress.task("Scoring", Some(responses.examinees() as u64));
    let level = Level::new();
    let mut scores = vec![Score::default(); responses.examinees()];
    scores.par_chunks_mut(ROWS_PER_TASK).enumerate().try_for_each(|(chunk, scores)| {
        task.advance(scores.len() as u64)?;
        dispatch!(level, simd => score_rows(simd, scorer, responses, chunk * ROWS_PER_TASK, scores))
    })?;
    Ok(scores)
}

struct Scorer<'m> {
    method: Method,
    network: Option<Network<'m>>,
    prior: Prior<'m>,
    start: Posterior<'m>,
    testlet_variance: Option<f32>,
    /// The items, by position in the responses. One that does not count is `None`.
    items: Vec<Option<ScoredItem<'m>>>,
    /// For each item set that many examinees were given, its blocks and its items' mean error.
    blocks: HashMap<usize, (Vec<Block>, CalibrationError)>,
}

/// A few neighbouring items of a set, with the evidence of every pattern of scores on them. Combining evidence is
/// exact, so one addition for the block gives the same bits as one for each item.
struct Block {
    /// What each item's score counts for in a pattern's position.
    weights: Vec<u8>,
    by_pattern: Vec<Likelihood>,
    /// How many of the items count.
    counted: usize,
}

struct ScoredItem<'m> {
    position_in_model: usize,
    curve: Curve<'m>,
    surprise: Surprise,
    error: CalibrationError,
    passage: Option<usize>,
    by_score: Vec<Likelihood>,
}

impl<'m> Scorer<'m> {
    fn new(model: &'m Model, responses: &Responses, method: Method, widens: bool) -> Result<Self> {
        let network = model.drm.as_ref().map(Drm::network);
        if method == Method::FoldIn && network.is_none() {
            return Err(Error::FoldInWithoutDrm(model.kind));
        }
        let prior = model.population.prior()?;
        let passages = model.testlets.by_item();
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
                error: if widens {
                    model.items[position_in_model].calibration_error
                } else {
                    Default::default()
                },
                passage: passages.get(&*model.items[position_in_model].item.name).copied(),
                by_score: by_score.collect(),
            })
        };
        let items = model.positions_of(responses)?.into_par_iter().with_min_len(32).map(item).collect();
        let testlet_variance = model.testlets.variance.filter(|&variance| widens && variance > 0.0);
        let mut scorer = Self {
            method,
            network,
            prior,
            start: Posterior::new(prior),
            testlet_variance,
            items,
            blocks: HashMap::default(),
        };
        let examinees = responses.examinees_by_item_set();
        let mut room = ITEMS_IN_BLOCKS;
        for set in (0..responses.item_sets()).filter(|&set| examinees[set] >= ROWS_PER_COMMON_SET) {
            let Some(left) = room.checked_sub(responses.item_set(set).len()) else { continue };
            let items = responses.item_set(set);
            let counted = scorer.counted(items.iter().map(|&item| (item.into(), 0)));
            let error = CalibrationError::mean(counted.map(|(item, _)| item.error));
            scorer.blocks.insert(set, (scorer.blocks_of(items), error));
            room = left;
        }
        Ok(scorer)
    }

    fn blocks_of(&self, set: &[u16]) -> Vec<Block> {
        let empty = || Block { weights: Vec::new(), by_pattern: vec![Likelihood::default()], counted: 0 };
        let (mut blocks, mut block) = (Vec::new(), empty());
        for &item in set {
            let Some(ScoredItem { by_score, .. }) = &self.items[usize::from(item)] else {
                block.weights.push(0);
                continue;
            };
            if block.by_pattern.len() * by_score.len() > PATTERNS_PER_BLOCK {
                blocks.push(std::mem::replace(&mut block, empty()));
            }
            block.weights.push(block.by_pattern.len() as u8);
            block.counted += 1;
            let earlier = std::mem::take(&mut block.by_pattern);
            for evidence in by_score {
                for mut pattern in earlier.iter().cloned() {
                    pattern.combine(evidence);
                    block.by_pattern.push(pattern);
                }
            }
        }
        blocks.push(block);
        blocks
    }

    fn counted(
        &self,
        scores: impl Iterator<Item = (usize, u8)> + Clone,
    ) -> impl Iterator<Item = (&ScoredItem<'m>, u8)> + Clone {
        scores.filter_map(|(item, score)| Some((self.items[item].as_ref()?, score)))
    }

    fn with_dependence<'s>(
        &'s self,
        estimate: Estimate,
        items: impl Iterator<Item = &'s ScoredItem<'m>>,
    ) -> Estimate {
        let Some(variance) = self.testlet_variance else { return estimate };
        let (mut dependence, mut items) = (Dependence::of(estimate), Vec::from_iter(items));
        items.sort_unstable_by_key(|item| item.passage);
        for passage in items.chunk_by(|one, other| one.passage.is_some() && one.passage == other.passage) {
            dependence.add_passage(passage.iter().map(|item| item.curve));
        }
        dependence.widened(variance)
    }

    /// These methods sum floats, so the model's order of items keeps the file's from reaching the last digit.
    #[inline(always)]
    fn solve(&self, posterior: &Posterior<'_>, mut counted: Vec<(&ScoredItem<'_>, u8)>) -> Result<Estimate> {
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
    for (result, number) in scores.iter_mut().zip(first..) {
        let row = responses.row(number);
        let mut posterior = scorer.start.clone();
        let common_set = scorer.blocks.get(&responses.item_set_of(number));
        if let Some((blocks, _)) = common_set {
            let mut scores = row.scores.iter();
            for block in blocks {
                let pattern: u8 =
                    block.weights.iter().zip(&mut scores).map(|(weight, score)| weight * score).sum();
                posterior.include(&block.by_pattern[usize::from(pattern)]);
                result.answered += block.counted;
            }
        } else {
            for (item, score) in scorer.counted(row.iter()) {
                posterior.include(&item.by_score[usize::from(score)]);
                result.answered += 1;
            }
        }
        let forfeits = scorer.counted(responses.forfeited(number).map(|item| (item, 0)));
        forfeits.clone().for_each(|(item, _)| posterior.include(&item.by_score[0]));
        let counted = scorer.counted(row.iter()).chain(forfeits.clone());
        let error = match common_set {
            Some(&(_, error)) if forfeits.count() == 0 => error,
            _ => CalibrationError::mean(counted.clone().map(|(item, _)| item.error)),
        };
        let items = counted.clone().map(|(item, _)| item);
        let given_items = match scorer.method {
            _ if result.answered == 0 => continue,
            Method::Eap => posterior.eap(counted.map(|(item, score)| Response { curve: item.curve, score })),
            _ => scorer.solve(&posterior, counted.collect())?,
        };
        result.estimate =
            Some(error.widen(scorer.with_dependence(given_items, items), &scorer.prior, scorer.method));
    }
    Ok(())
}
