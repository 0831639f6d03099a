//! The plain baseline: logistic regression on character and word n-grams, ranked by |mark − p|.

use super::features::Features;
use super::folds::{FOLDS, assign_folds};
use super::graded::{Graded, Verdict};
use super::logistic::{ROW_NORM, Regression};
use super::words::{plain, terms};
use crate::math::sigmoid;

const STEPS: usize = 100;

pub(super) fn verdicts(graded: &Graded<'_>, seed: u64) -> Vec<Verdict> {
    let texts: Vec<_> = graded.texts.iter().map(|text| plain(text)).collect();
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    let terms = terms(&texts);
    let terms: Vec<_> = terms.iter().map(Vec::as_slice).collect();
    let features =
        Features::shared(&[&Features::letters(&texts), &Features::words(&terms), &Features::phrases(&terms)]);
    let weights: Vec<_> = features.rarities().iter().map(|rarity| 1.0 + rarity).collect();
    let norm = |row| features.row(row).map(|column| weights[column].powi(2)).sum::<f32>().sqrt().max(1.0);
    let top = graded.top() as f32;
    let targets: Vec<_> = graded.grades.iter().map(|&grade| grade as f32 / top).collect();
    let regression = Regression {
        features: &features,
        row_scales: &(0..texts.len()).map(|row| ROW_NORM / norm(row)).collect::<Vec<_>>(),
        column_scales: &weights.iter().map(|&weight| [weight; FOLDS]).collect::<Vec<_>>(),
        folds: &assign_folds(&graded.grades, seed),
        slip_rate: 0.0,
        steps: STEPS,
    };
    let verdict = |(logit, target): (f32, f32)| {
        let expected = sigmoid(logit.into());
        let suspicion = (f64::from(target) - expected).abs();
        Verdict { suspicion, rival: (expected * f64::from(top)).round() as usize, flagged: suspicion > 0.5 }
    };
    regression.held_out_logits(&targets).into_iter().zip(targets).map(verdict).collect()
}
