//! lz* against Snijders' formula and its null distribution.

use thetabox::Progress;
use thetabox::diagnose::Concern;
use thetabox::score::score;
use thetabox_core::Method;

use super::data::*;

/// Snijders (2001) as Magis, Raîche and Béland write it for right/wrong items, with Warm's r₀ = J / 2I.
#[test]
fn lz_star_follows_the_published_formula() {
    let mut model = mixed_bank(30, 1);
    model.items.retain(|known| known.item.highest_score() == 1);
    let theta = abilities(50, 1, |_| 0.0);
    let responses = complete(&model, 50, |row, _| theta[row]);
    let scores = score(&model, &responses, Method::Wle, Progress::Hidden).unwrap();
    for (row, examinee) in diagnosis(&model, &responses).examinees.iter().enumerate() {
        let theta = f64::from(scores[row].estimate.unwrap().theta);
        let term = |(item, score): (usize, u8)| {
            let (curve, c) =
                (model.items[item].curve().unwrap(), model.items[item].parameters.as_ref().unwrap().guessing);
            let (a, b, c) = (f64::from(curve.discrimination()), f64::from(curve.difficulty()), f64::from(c));
            let logistic = 1.0 / (1.0 + (-a * (theta - b)).exp());
            let (p, first) = (c + (1.0 - c) * logistic, (1.0 - c) * a * logistic * (1.0 - logistic));
            let second = first * a * (1.0 - 2.0 * logistic);
            [f64::from(score), p, first, second, (p / (1.0 - p)).ln(), first / (p * (1.0 - p))]
        };
        let sum =
            |value: &dyn Fn([f64; 6]) -> f64| responses.row(row).iter().map(term).map(value).sum::<f64>();
        let information = sum(&|[_, _, first, _, _, r]| first * r);
        let r0 = sum(&|[_, _, _, second, _, r]| second * r) / (2.0 * information);
        let c = sum(&|[_, _, first, _, w, _]| first * w) / information;
        let variance = sum(&|[_, p, _, _, w, r]| (w - c * r).powi(2) * p * (1.0 - p));
        let expected = (sum(&|[x, p, _, _, w, _]| (x - p) * w) + c * r0) / variance.sqrt();
        assert_close(examinee.lz_star.unwrap(), expected, 2e-3);
    }
}

#[test]
fn lz_star_is_about_standard_normal_on_fixed_and_adaptive_exams() {
    let (fixed, bank, theta) = (mixed_bank(40, 2), mixed_bank(150, 2), abilities(3000, 2, |_| 0.0));
    for found in [
        diagnosis(&fixed, &complete(&fixed, 3000, |row, _| theta[row])),
        diagnosis(&bank, &adaptive(&bank, 3000, 25, |row, _| theta[row])),
    ] {
        let values: Vec<f64> = found.examinees.iter().filter_map(|examinee| examinee.lz_star).collect();
        let mean =
            |value: &dyn Fn(f64) -> f64| values.iter().map(|&x| value(x)).sum::<f64>() / values.len() as f64;
        // The correction is asymptotic, and leaves the mean a little high on short exams.
        assert_close(mean(&|x| x), 0.0, 0.3);
        assert_close(mean(&|x| x * x), 1.0, 0.15);
        assert_close(mean(&|x| f64::from(x < -1.645)), 0.05, 0.025);
        assert!(mean(&|x| f64::from(x < -3.0)) < 0.01);
    }
}

#[test]
fn examinees_who_had_the_hard_items_in_advance_stand_out() {
    let (model, theta) = (mixed_bank(50, 4), abilities(1000, 4, |row| if row < 60 { -1.2 } else { 0.0 }));
    let is_hard = |item: usize| model.items[item].curve().unwrap().difficulty() > 0.6;
    let responses =
        complete(&model, 1000, |row, item| if row < 60 && is_hard(item) { 6.0 } else { theta[row] });
    let found = diagnosis(&model, &responses);
    assert!(found.examinees[..60].iter().filter(|examinee| examinee.is_unusual()).count() > 40);
    assert!(found.findings.iter().any(|finding| finding.concern == Concern::UnusualAnswers));
}
