//! The paper's two models on its 29 features: linear regression and linear support vector regression.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Method;
use super::features::{Standardiser, paper};
use super::feedback::{Correlations, Influence};
use super::fit::{least_squares, support_vectors};
use super::reading::Reading;
use super::targets::{Column, scored};
use super::text::Language;
use crate::math::dot;

/// Folds within the training essays, which choose the SVR's cost and tune the cut points.
const INNER_FOLDS: usize = 5;
const COSTS: [f32; 3] = [0.003, 0.03, 0.3];
/// A ridge penalty just large enough to give collinear features a solution.
const VANISHING_PENALTY: f64 = 1e-7;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Linear {
    features: Standardiser,
    /// For each trait, the intercept and then each feature's weight.
    weights: Vec<Vec<f32>>,
    correlations: Correlations,
}

impl Linear {
    /// Also gives each scored essay's outputs from the inner folds that held it out.
    pub fn train(readings: &[&Reading<'_>], targets: &[&Column], method: Method) -> (Self, Vec<Vec<f32>>) {
        let values: Vec<_> = readings.iter().map(|reading| &reading.vector).collect();
        let (features, correlations) = (Standardiser::fit(&values), Correlations::fit(&values, targets));
        let model = Self { features, weights: Vec::new(), correlations };
        let rows: Vec<_> = readings.iter().map(|reading| model.row(reading)).collect();
        let fits: Vec<_> = targets.par_iter().map(|target| fit(&rows, target, method)).collect();
        let held_out = (0..rows.len()).map(|at| fits.iter().map(|fit| fit.1[at]).collect()).collect();
        (Self { weights: fits.into_iter().map(|fit| fit.0).collect(), ..model }, held_out)
    }

    pub fn is_consistent(&self, traits: usize) -> bool {
        self.features.width() == paper::WIDTH
            && self.weights.len() == traits
            && self.weights.iter().all(|weights| weights.len() == 1 + paper::WIDTH)
            && self.correlations.is_consistent(paper::WIDTH, traits)
    }

    fn row(&self, reading: &Reading<'_>) -> Vec<f32> {
        [1.0].into_iter().chain(self.features.apply(&reading.vector)).collect()
    }

    pub fn predict(&self, reading: &Reading<'_>) -> Vec<f32> {
        let row = self.row(reading);
        self.weights.iter().map(|weights| dot(weights, &row)).collect()
    }

    pub fn explain(&self, reading: &Reading<'_>, language: Language) -> Vec<Vec<Influence>> {
        let row = self.row(reading);
        let of_trait = |(position, weights): (usize, &Vec<f32>)| {
            let features = paper::names(language).enumerate().zip(row.iter().zip(weights).skip(1));
            let influences = features.map(|((at, named), (&value, weight))| {
                self.correlations.influence(named.1, (at, position), value, value * weight)
            });
            influences.collect()
        };
        self.weights.iter().enumerate().map(of_trait).collect()
    }
}

/// One trait's weights, and its held-out outputs.
fn fit(rows: &[Vec<f32>], target: &Column, method: Method) -> (Vec<f32>, Vec<f32>) {
    let solve = |cost: f32, without_fold: usize| {
        let kept = scored(target).enumerate().filter(|(rank, _)| rank % INNER_FOLDS != without_fold);
        let (inputs, scores): (Vec<&[f32]>, Vec<f32>) =
            kept.map(|(_, (at, score))| (&rows[at][..], score)).unzip();
        match method {
            Method::Svr => support_vectors::solve(&inputs, &scores, cost),
            _ => least_squares::solve(&inputs, &scores, VANISHING_PENALTY),
        }
    };
    let trial = |&cost: &f32| {
        let folds: Vec<_> = (0..INNER_FOLDS).into_par_iter().map(|fold| solve(cost, fold)).collect();
        let (mut outputs, mut error) = (vec![0.0; rows.len()], 0.0);
        for (rank, (at, score)) in scored(target).enumerate() {
            // One wild output would otherwise set the spread that the cut points are tuned to.
            outputs[at] = dot(&folds[rank % INNER_FOLDS], &rows[at]).clamp(-4.0, 4.0);
            error += (outputs[at] - score).powi(2);
        }
        (error, cost, outputs)
    };
    let trials = COSTS[..if method == Method::Svr { COSTS.len() } else { 1 }].iter().map(trial);
    let (_, cost, outputs) =
        trials.min_by(|left, right| left.0.total_cmp(&right.0)).expect("there is a cost to try");
    (solve(cost, INNER_FOLDS), outputs)
}
