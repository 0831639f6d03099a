//! How far the abilities of one occasion rest on each of its items.

use statrs::statistics::Statistics;
use thetabox_files::Progress;

use crate::model::{Model, ModelItem, ScaleError};
use crate::responses::Responses;
use crate::score::posterior_means;
use crate::{Error, Result};

/// An evenly spaced sample of this many examinees shows where the items inform.
const MOST_EXAMINEES: usize = 20_000;
/// Keeps the correction for unreliable scores finite, in a tiny or uniform class.
const LEAST_RELIABILITY: f64 = 0.4;

/// One giving of an exam.
#[derive(Debug, Clone, Copy)]
pub struct Occasion<'a> {
    /// The model that scores it.
    pub model: &'a Model,
    /// The answers.
    pub responses: &'a Responses,
}

/// One item's part in an occasion.
#[derive(Clone, Copy)]
pub(super) struct Reliance<'m> {
    pub item: &'m ModelItem,
    /// Its share of the occasion's information.
    pub share: f64,
    /// The information in one answer to it.
    pub information: f64,
    /// How much faster the answers rise with ability than its curve does, as a share of its slope.
    pub steepness: f64,
}

impl Reliance<'_> {
    /// One over the number of answers that calibrated it. An imported item has no count, and is taken as exact.
    pub fn per_answer(&self) -> f64 {
        if self.item.answered == 0 { 0.0 } else { 1.0 / self.item.answered as f64 }
    }

    /// The variance of its curve's place among the items that were calibrated with it.
    pub fn own_variance(&self) -> f64 {
        self.per_answer() / self.information
    }
}

/// An occasion's items, and where its examinees stand.
pub(super) struct Reliances<'m> {
    pub items: Vec<Reliance<'m>>,
    /// The mean ability, roughly: posterior means with their shrinkage undone.
    pub mean: f64,
    /// The variance, in ability, of the scale's origin under these items.
    pub origin_variance: f64,
}

impl<'m> Reliances<'m> {
    pub fn of(Occasion { model, responses }: Occasion<'m>) -> Result<Self> {
        let known: Vec<_> = model.positions_of(responses)?.into_iter().map(|at| &model.items[at]).collect();
        let curves: Vec<_> = known.iter().map(|item| item.scoring_curve()).collect();
        let scores = posterior_means(model, responses, Progress::Hidden)?;
        let scored: Vec<_> =
            scores.iter().zip(0..).filter_map(|(score, row)| Some((row, score.estimate?))).collect();
        if scored.is_empty() {
            return Err(Error::NothingScored);
        }
        let (origin, variance) = (f64::from(model.population.mean), f64::from(model.population.sd).powi(2));
        let centre = scored.iter().map(|(_, estimate)| f64::from(estimate.theta)).mean();
        let unexplained = scored.iter().map(|(_, estimate)| f64::from(estimate.se).powi(2)).mean();
        let reliability = (1.0 - unexplained / variance).max(LEAST_RELIABILITY);

        let mut sums = vec![Sums::default(); known.len()];
        for &(row, estimate) in scored.iter().step_by(scored.len().div_ceil(MOST_EXAMINEES)) {
            let (theta, distance) = (estimate.theta, f64::from(estimate.theta) - centre);
            for (item, score) in responses.row(row).iter() {
                let Some(curve) = curves[item] else { continue };
                // Two points of the posterior, since its mean alone would overstate the information.
                let points = [theta - estimate.se, theta + estimate.se];
                let information = f64::from(points.map(|at| curve.information(at)).iter().sum::<f32>()) / 2.0;
                let chance = points.map(|at| curve.probability(at, 1)).iter().sum::<f32>() / 2.0;
                let residual = f64::from(curve.discrimination() * (f32::from(score) - chance));
                sums[item].add(information, residual, distance);
            }
        }
        let total: f64 = sums.iter().map(|sums| sums.information).sum();
        let informative = known.into_iter().zip(sums).filter(|(_, sums)| sums.information > 0.0);
        let items: Vec<_> = informative
            .map(|(item, sums)| Reliance {
                item,
                share: sums.information / total,
                information: sums.information / sums.answers,
                steepness: sums.trend / (sums.spread * reliability).max(f64::MIN_POSITIVE),
            })
            .collect();
        let shift = |it: &Reliance<'_>| it.share * ScaleError::of(it.item.likely_error(model.kind)).shift;
        let origin_variance = variance * items.iter().map(shift).sum::<f64>();
        Ok(Self { items, mean: origin + (centre - origin) / reliability, origin_variance })
    }
}

/// Sums over the answers to one item.
#[derive(Clone, Copy, Default)]
struct Sums {
    answers: f64,
    information: f64,
    trend: f64,
    spread: f64,
}

impl Sums {
    fn add(&mut self, information: f64, residual: f64, distance: f64) {
        self.answers += 1.0;
        self.information += information;
        self.trend += residual * distance;
        self.spread += information * distance * distance;
    }
}
