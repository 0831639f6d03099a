//! The core's fold-in against the paper's §3.1, written out plainly in f64.

use thetabox::model::{Model, OwnedTable};
use thetabox::tables::Row;
use thetabox::train::drm::Settings;
use thetabox_core::Method;
use thetabox_core::format::{CostWeights, Optimiser};

use super::{complete, thetas, trained};

/// Equations 6 to 8, for the examinee whose first-layer weights are `own`.
fn ability(model: &Model, own: &[f64]) -> f64 {
    let drm = model.drm.as_ref().unwrap();
    let at = |table: &OwnedTable<f32>, index: usize| f64::from(table.view().get(index).unwrap());
    let second = drm.output.view().len();
    let first: Vec<f64> = (0..own.len()).map(|unit| (own[unit] + at(&drm.first_bias, unit)).tanh()).collect();
    let input =
        |unit| (0..own.len()).map(|from| at(&drm.hidden, from * second + unit) * first[from]).sum::<f64>();
    let terms =
        (0..second).map(|unit| at(&drm.output, unit) * (input(unit) + at(&drm.hidden_bias, unit)).tanh());
    terms.sum::<f64>() + f64::from(drm.output_bias)
}

/// Equation 16 for one examinee, with every extra weight at 0.5.
fn loss(model: &Model, item_rates: &[f64], row: Row<'_>, theta: f64) -> f64 {
    let own_rate = f64::from(row.scores.iter().sum::<u8>()) / row.scores.len() as f64;
    let term = |(item, score): (usize, u8)| {
        let surprising = |&rate: &f64| if score == 1 { rate <= 0.2 } else { rate >= 0.8 };
        let weight = 1.0 + 0.5 * [own_rate, item_rates[item]].into_iter().filter(surprising).count() as f64;
        let curve = model.items[item].curve().unwrap();
        let logit = f64::from(curve.discrimination()) * (theta - f64::from(curve.difficulty()));
        weight * (if score == 1 { -logit } else { logit }).exp().ln_1p()
    };
    row.iter().map(term).sum()
}

#[test]
fn fold_in_matches_adam_on_numerical_gradients() {
    check_against_adam(120, 0.01, 1e-3);
    check_against_adam(2, 0.3, 1e-3);
}

#[test]
fn with_the_papers_optimiser_its_short_cuts_stay_close_to_adam() {
    check_against_adam(300, 0.01, 5e-3);
}

fn check_against_adam(epochs: u16, rate: f32, tolerance: f64) {
    let costs = CostWeights { right_weight: 0.5, wrong_weight: 0.5, ..CostWeights::default() };
    let optimiser = Optimiser { epochs: 120, ..Optimiser::default() };
    let settings = Settings {
        examinee_widths: [11, 9],
        optimiser,
        examinee_costs: costs,
        item_costs: costs,
        ..Settings::default()
    };
    let (_, past) = complete(200, 14, 5);
    let mut model = trained(&past, settings, 5);
    model.drm.as_mut().unwrap().optimiser = Optimiser { epochs, rate, ..optimiser };
    let rate_of = |item: usize| past.rows().map(|row| f64::from(row.scores[item])).sum::<f64>() / 200.0;
    let item_rates: Vec<f64> = (0..14).map(rate_of).collect();
    assert!(item_rates.iter().any(|&rate| !(0.2..0.8).contains(&rate)));

    let (_, newcomers) = complete(25, 14, 6);
    for (row, found) in newcomers.rows().zip(thetas(&model, &newcomers, Method::FoldIn)) {
        let [mut own, mut mean, mut square] = [[0.0; 11]; 3];
        for epoch in 1..=i32::from(epochs) {
            let before = own;
            for unit in 0..11 {
                let nudged = |change: f64| {
                    let mut own = before;
                    own[unit] += change;
                    loss(&model, &item_rates, row, ability(&model, &own))
                };
                let gradient = (nudged(1e-6) - nudged(-1e-6)) / 2e-6;
                mean[unit] = 0.9 * mean[unit] + 0.1 * gradient;
                square[unit] = 0.999 * square[unit] + 0.001 * gradient * gradient;
                let spread = (square[unit] / (1.0 - 0.999_f64.powi(epoch))).sqrt();
                own[unit] -= f64::from(rate) / (spread + 1e-8) * mean[unit] / (1.0 - 0.9_f64.powi(epoch));
            }
        }
        let expected = ability(&model, &own);
        assert!((found - expected).abs() < tolerance, "{found}, not {expected}");
    }
}
