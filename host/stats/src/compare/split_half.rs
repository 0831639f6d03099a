//! Reliability (the paper's §5.2): do two halves of the items, trained apart, agree on the abilities?

use rand::seq::SliceRandom;
use thetabox_files::Progress;
use thetabox_numeric::random::generator;

use super::Candidate;
use super::candidate::{Fitted, fit_each};
use super::plan::{FIRST_HALVING_STREAM, Splits, Trial};
use super::statistics::{kendall, pearson, rmse, standardised};
use crate::responses::Responses;

/// Each candidate's RMSE, Pearson and Kendall between the halves of one random split.
pub(super) fn trial(
    responses: &Responses,
    seed: u64,
    halving: u8,
    splits: Splits,
    candidates: &[Candidate],
    progress: Progress,
) -> Vec<Trial> {
    let mut sides: Vec<usize> = (0..responses.items().len()).map(|item| item % 2).collect();
    sides.shuffle(&mut generator(seed, FIRST_HALVING_STREAM + u64::from(halving)));
    let fit = |side| fit_each(candidates, &responses.filtered(|_, item| sides[item] == side), progress);
    let (first, second) = rayon::join(|| fit(0), || fit(1));
    let by_batch = |first: Fitted, second: Fitted| {
        splits.rows(responses.examinees()).map(|rows| agreement(&first, &second, &rows)).collect()
    };
    first.into_iter().zip(second).map(|(first, second)| Ok(by_batch(first?, second?))).collect()
}

/// How well the halves' standardised abilities agree, over those of `rows` who have one in both.
fn agreement(first: &Fitted, second: &Fitted, rows: &[usize]) -> [f64; 3] {
    let pairs = rows.iter().filter_map(|&row| first.abilities[row].zip(second.abilities[row]));
    let (first, second): (Vec<f64>, Vec<f64>) =
        pairs.map(|(first, second)| (f64::from(first), f64::from(second))).unzip();
    [rmse(&standardised(&first), &standardised(&second)), pearson(&first, &second), kendall(&first, &second)]
}
