//! Snijders' lz*: how unlikely an examinee's pattern of answers is at their own ability.

use rayon::prelude::*;
use thetabox_core::Method;
use thetabox_files::Progress;

use super::ExamineeStatistics;
use super::sample::Sample;
use crate::Result;
use crate::responses::Row;
use crate::score::{Score, score};

const FEWEST_ANSWERS: usize = 5;
/// Below this, all patterns with the same ability are about equally likely, and there is nothing to test.
const LEAST_VARIANCE: f64 = 1e-3;

pub(super) fn examinees(sample: &Sample<'_>, scores: &[Score]) -> Result<Vec<ExamineeStatistics>> {
    // The correction needs an ability that solves an estimating equation, which EAP does not.
    let weighted = score(sample.model, sample.responses, Method::Wle, Progress::Hidden)?;
    let examinee = |(row, (&score, weighted)): (usize, (&Score, &Score))| {
        let estimate = weighted.estimate.filter(|_| score.answered >= FEWEST_ANSWERS);
        let lz_star =
            estimate.and_then(|estimate| lz_star(sample, sample.responses.row(row), estimate.theta));
        ExamineeStatistics { score, lz_star }
    };
    Ok(scores.par_iter().zip(&weighted).enumerate().map(examinee).collect())
}

/// The log-likelihood less its mean, with the part that estimating θ absorbs regressed out, over its SD.
fn lz_star(sample: &Sample<'_>, row: Row<'_>, theta: f32) -> Option<f64> {
    let (mut deviation, mut variance, mut covariance, mut gradient, mut information) =
        (0.0, 0.0, 0.0, 0.0, 0.0);
    for (item, given) in row.iter() {
        let item = &sample.items[item];
        let Some(curve) = &item.usable else { continue };
        let (mut own, mut mean, mut square, mut with_score) = (0.0, 0.0, 0.0, 0.0);
        let expected = item.expect_with(curve, theta, |score, probability| {
            let log = probability.ln();
            own = if score == given { log } else { own };
            mean += probability * log;
            square += probability * log * log;
            with_score += probability * log * f32::from(score);
        });
        deviation += f64::from(own - mean);
        variance += f64::from(square - mean * mean);
        covariance += f64::from(expected.slope * (with_score - mean * expected.mean));
        gradient += f64::from(expected.slope * (f32::from(given) - expected.mean));
        information += f64::from(expected.slope * expected.slope * expected.variance);
    }
    let regression = covariance / information;
    let variance = variance - regression * covariance;
    (variance > LEAST_VARIANCE).then(|| (deviation - regression * gradient) / variance.sqrt())
}
