//! Cross-validated logistic regression on sparse features. All folds train at once, one to a vector lane.

use std::array::from_fn;

use thetabox_numeric::adam::Adam;

use super::features::Features;
use crate::math::sigmoid_f32;

/// The step sizes suit rows of about this length.
pub(super) const ROW_NORM: f32 = 3.0;

pub(super) struct Regression<'a, const FOLDS: usize> {
    pub features: &'a Features,
    /// A feature's value in a row is the product of these two. A column's may differ from fold to fold.
    pub row_scales: &'a [f32],
    pub column_scales: &'a [[f32; FOLDS]],
    /// The fold that leaves each row out.
    pub folds: &'a [usize],
    /// The share of targets that are taken to be flipped.
    pub slip_rate: f32,
    pub steps: usize,
}

impl<const FOLDS: usize> Regression<'_, FOLDS> {
    const RIDGE: f32 = 0.5;
    const RATE: f32 = 0.25;
    /// So large an ε keeps the steps of rare features in proportion to their gradients.
    const ADAM: Adam = Adam { mean_decay: 0.8, square_decay: 0.99, epsilon: 0.3 };

    /// Each row's logit by the fold that left it out, after full-batch Adam on `targets` from 0 to 1.
    pub fn held_out_logits(&self, targets: &[f32]) -> Vec<f32> {
        let zeros = || vec![[0.0; FOLDS]; self.features.width()];
        let (mut weights, mut scaled, mut gradients) = (zeros(), zeros(), zeros());
        let (mut means, mut squares, mut intercepts) = (zeros(), zeros(), [0.0; FOLDS]);
        for step in 1..=self.steps {
            let mut total = [0.0; FOLDS];
            for (row, &target) in targets.iter().enumerate() {
                let mut slopes = self.logits(row, &scaled, intercepts).map(|logit| self.slope(logit, target));
                slopes[self.folds[row]] = 0.0;
                total = add(total, slopes);
                let slopes = slopes.map(|slope| slope * self.row_scales[row]);
                self.features.row(row).for_each(|column| gradients[column] = add(gradients[column], slopes));
            }
            intercepts = add(intercepts, total.map(|sum| -4.0 * sum / targets.len() as f32));
            let update = Self::ADAM.step(step, Self::RATE * (1.0 - step as f32 / (self.steps + 1) as f32));
            for (column, scales) in self.column_scales.iter().enumerate() {
                let (sums, weights) =
                    (std::mem::replace(&mut gradients[column], [0.0; FOLDS]), &mut weights[column]);
                let gradient: [_; FOLDS] =
                    from_fn(|fold| sums[fold] * scales[fold] + Self::RIDGE * weights[fold]);
                update.descend(weights, gradient, &mut means[column], &mut squares[column]);
                scaled[column] = from_fn(|fold| weights[fold] * scales[fold]);
            }
        }
        (0..targets.len()).map(|row| self.logits(row, &scaled, intercepts)[self.folds[row]]).collect()
    }

    fn logits(&self, row: usize, weights: &[[f32; FOLDS]], intercepts: [f32; FOLDS]) -> [f32; FOLDS] {
        let sums = self.features.row(row).fold([0.0; FOLDS], |sums, column| add(sums, weights[column]));
        add(sums.map(|sum| sum * self.row_scales[row]), intercepts)
    }

    /// The log loss's derivative by the logit.
    fn slope(&self, logit: f32, target: f32) -> f32 {
        let (true_chance, kept) = (sigmoid_f32(logit.clamp(-14.0, 14.0)), 1.0 - 2.0 * self.slip_rate);
        let chance = self.slip_rate + kept * true_chance;
        (chance - target) * kept * true_chance * (1.0 - true_chance) / (chance * (1.0 - chance))
    }
}

fn add<const FOLDS: usize>(a: [f32; FOLDS], b: [f32; FOLDS]) -> [f32; FOLDS] {
    from_fn(|fold| a[fold] + b[fold])
}
