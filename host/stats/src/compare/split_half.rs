//! Reliability (the paper's §5.2): do two halves of the items, trained apart, agree on the abilities?

use rand::seq::SliceRandom;
use thetabox_files::Progress;
use thetabox_numeric::random::generator;

use super::Candidate;
use super::candidate::{Fitted, fit_each};
use super::plan::{FIRST_HALVING_STREAM, Trial};
use super::statistics::{kendall, pearson, rmse, standardised};
use crate::responses::Responses;

/// Each candidate's RMSE, Pearson and Kendall between the halves of one random split.
pub(super) fn trial(
    responses: &Responses,
    seed: u64,
    halving: u8,
    candidates: &[Candidate],
    progress: Progress,
) -> Vec<Trial> {
    let mut sides: Vec<usize> = (0..responses.items().len()).map(|item| item % 2).collect();
    sides.shuffle(&mut generator(seed, FIRST_HALVING_STREAM + u64::from(halving)));
    let [first, second] =
        [0, 1].map(|side| fit_each(candidates, &responses.filtered(|_, item| sides[item] == side), progress));
    first.into_iter().zip(second).map(|(first, second)| Ok(agreement(&first?, &second?))).collect()
}

/// How well the halves' standardised abilities agree, over the examinees who have one in both.
fn agreement(first: &Fitted, second: &Fitted) -> [f64; 3] {
    let pairs =
        first.abilities.iter().zip(&second.abilities).filter_map(|(&first, &second)| first.zip(second));
    let (first, second): (Vec<f64>, Vec<f64>) =
        pairs.map(|(first, second)| (f64::from(first), f64::from(second))).unzip();
    [rmse(&standardised(&first), &standardised(&second)), pearson(&first, &second), kendall(&first, &second)]
}
