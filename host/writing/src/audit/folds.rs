//! The paper's cross-validation, which the baseline shares.

use rand::seq::SliceRandom;
use thetabox_numeric::random::generator;

pub(super) const FOLDS: usize = 4;

/// Deals answers to folds at random, with each grade spread evenly.
pub(super) fn assign_folds(grades: &[usize], seed: u64) -> Vec<usize> {
    let mut order: Vec<_> = (0..grades.len()).collect();
    order.shuffle(&mut generator(seed, 0));
    order.sort_by_key(|&answer| grades[answer]);
    let mut folds = vec![0; grades.len()];
    order.into_iter().enumerate().for_each(|(turn, answer)| folds[answer] = turn % FOLDS);
    folds
}
