//! What an answer's words and length say, by how they are shared between the other right and wrong answers.

use std::array::from_fn;

use crate::audit::features::Features;
use crate::audit::logistic::{ROW_NORM, Regression};

const FOLDS: usize = 8;
const STEPS: usize = 30;
const SLIP: f32 = 0.02;

/// The log of how much commoner a feature is among right answers, where `share` of all answers are right.
fn log_ratio(right: f32, uses: f32, share: f32) -> f32 {
    ((right / share + 0.5) / ((uses - right) / (1.0 - share) + 0.5)).ln()
}

fn share_right(targets: &[f32]) -> f32 {
    (targets.iter().sum::<f32>() + 0.5) / (targets.len() + 1) as f32
}

/// Held-out logits of a regression in which each feature is scaled by its log ratio (Wang and Manning's NBSVM).
pub fn regression(features: &Features, targets: &[f32]) -> Vec<f32> {
    let folds: Vec<_> = (0..targets.len()).map(|answer| answer % FOLDS).collect();
    let mut held_out = vec![[(0.0, 0.0); FOLDS]; features.width()];
    for (answer, &fold) in folds.iter().enumerate() {
        for column in features.row(answer) {
            held_out[column][fold].0 += targets[answer];
            held_out[column][fold].1 += 1.0;
        }
    }
    let (share, mut squares) = (share_right(targets), [0.0; FOLDS]);
    let mut scales = Vec::with_capacity(features.width());
    for ((held_out, right), &uses) in held_out.iter().zip(features.totals(targets)).zip(&features.uses) {
        let trained =
            |fold: usize| log_ratio(right - held_out[fold].0, uses as f32 - held_out[fold].1, share);
        let log_ratios: [f32; FOLDS] = from_fn(|fold| trained(fold).abs());
        squares = from_fn(|fold| squares[fold] + uses as f32 * log_ratios[fold].powi(2));
        scales.push(log_ratios);
    }
    let norms = squares.map(|sum| (sum / targets.len() as f32).sqrt().max(1.0));
    scales.iter_mut().for_each(|scale| *scale = from_fn(|fold| scale[fold] * ROW_NORM / norms[fold]));
    let row_scales = &vec![1.0; targets.len()];
    Regression { features, row_scales, column_scales: &scales, folds: &folds, slip_rate: SLIP, steps: STEPS }
        .held_out_logits(targets)
}

/// The log ratio of the phrase that speaks most against each answer.
pub fn worst_phrases(phrases: &Features, targets: &[f32]) -> Vec<f32> {
    let (right, share) = (phrases.totals(targets), share_right(targets));
    let worst = |(answer, own): (usize, &f32)| {
        let others = |phrase: usize| log_ratio(right[phrase] - own, (phrases.uses[phrase] - 1) as f32, share);
        phrases.row(answer).map(others).fold(0.0, f32::min)
    };
    targets.iter().enumerate().map(worst).collect()
}

/// Zero for an answer whose words other right answers have, and lower for each word that none has.
pub fn familiarity(words: &Features, targets: &[f32]) -> Vec<f32> {
    let right = words.totals(targets);
    let unseen = |answer: usize| words.row(answer).filter(|&word| right[word] <= targets[answer]).count();
    (0..targets.len()).map(|answer| -(unseen(answer) as f32).ln_1p()).collect()
}

/// Negative for an answer that is shorter than the other right answers, in SDs of their log length.
pub fn fullness(terms: &[&[u32]], targets: &[f32]) -> Vec<f32> {
    let moments = |answer: usize| {
        [0, 1, 2].map(|power| f64::from(targets[answer]) * (terms[answer].len() as f64).ln_1p().powi(power))
    };
    let all = (0..targets.len()).map(moments).fold([0.0; 3], |sums, more| from_fn(|at| sums[at] + more[at]));
    let shortfall = |answer: usize| {
        let own = moments(answer);
        let [count, sum, squares] = from_fn(|at| all[at] - own[at]);
        if count < 1.0 {
            return 0.0;
        }
        // A few right answers say little about the spread, so a usual one stands in.
        let sd = ((squares - sum * sum / count + 0.25) / (count + 1.0)).sqrt() + 0.1;
        (((terms[answer].len() as f64).ln_1p() - sum / count) / sd).clamp(-5.0, 0.0) as f32
    };
    (0..targets.len()).map(shortfall).collect()
}
