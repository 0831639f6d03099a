//! The DRM paper's way to score a new examinee (§3.1): freeze the model and learn their first-layer weights.

use super::modal::Totals;
use super::{Estimate, Response};
use crate::math::{sqrt, tanh};
use crate::model::Surprise;
use crate::{Error, Network};

/// Dot products keep this many partial sums, in a fixed order: vector units and small chips get the same bits.
const LANES: usize = 8;

impl Network<'_> {
    /// Scores a new examinee by fold-in, with the loss and optimiser that trained the network.
    ///
    /// Each response comes with its item's extra loss. The weights start at zero, the mean of the paper's random
    /// start, so that equal answers get equal scores. The paper has no standard error; this is `1/√information`.
    /// It needs `20 × WIDTH` bytes of stack, and refuses a network with more than `WIDTH` units a layer.
    // Inlining lets the host's loop over examinees compile this for its widest SIMD instructions.
    #[inline(always)]
    pub fn fold_in<'r, const WIDTH: usize>(
        &self,
        responses: impl IntoIterator<Item = (Response<'r>, Surprise)> + Clone,
    ) -> Result<Estimate, Error> {
        self.check()?;
        let too_wide = Error::NetworkTooWide { needed: self.width(), capacity: WIDTH };
        let (mut units, mut first, mut second) = ([Unit::default(); WIDTH], [0.0; WIDTH], [0.0; WIDTH]);
        let units = units.get_mut(..self.first_bias.len()).ok_or(too_wide)?;
        let first = first.get_mut(..self.first_bias.len()).ok_or(too_wide)?;
        let second = second.get_mut(..self.hidden_bias.len()).ok_or(too_wide)?;

        let each = || responses.clone().into_iter();
        let right = each().filter(|(response, _)| response.score > 0).count();
        let own = self.examinee_costs.surprise(right as u32, each().count() as u32);
        let adam = self.optimiser;
        let (mut mean_left, mut square_left) = (1.0, 1.0);
        let mut epochs = 0..adam.epochs;
        let theta = loop {
            let theta = self.forward(units, first, second);
            if epochs.next().is_none() {
                break theta;
            }
            let loss_slope: f32 = each()
                .map(|(Response { curve, score }, item)| {
                    -(1.0 + own.of(score) + item.of(score)) * curve.derivatives(theta, score).gradient
                })
                .sum();
            for (activation, weight) in second.iter_mut().zip(self.output.iter()) {
                *activation = loss_slope * weight * (1.0 - *activation * *activation);
            }
            mean_left *= adam.mean_decay;
            square_left *= adam.square_decay;
            let (rate, unbias) = (adam.rate / (1.0 - mean_left), 1.0 / (1.0 - square_left));
            for ((unit, activation), row) in units.iter_mut().zip(&*first).zip(self.rows()) {
                let gradient = dot(row, second) * (1.0 - activation * activation);
                unit.mean += (1.0 - adam.mean_decay) * (gradient - unit.mean);
                unit.square += (1.0 - adam.square_decay) * (gradient * gradient - unit.square);
                unit.weight -= rate * unit.mean / (sqrt(unit.square * unbias) + adam.epsilon);
            }
        };
        Ok(Estimate {
            theta,
            se: 1.0 / sqrt(Totals::at(theta, each().map(|(response, _)| response)).information),
        })
    }

    /// Returns θ, and leaves each layer's activations in `first` and `second`.
    #[inline(always)]
    fn forward(&self, units: &[Unit], first: &mut [f32], second: &mut [f32]) -> f32 {
        let weight = |bytes: &[u8; 4]| f32::from_le_bytes(*bytes);
        for ((activation, unit), bias) in first.iter_mut().zip(units).zip(self.first_bias.rows()) {
            *activation = tanh(unit.weight + weight(bias));
        }
        for (sum, bias) in second.iter_mut().zip(self.hidden_bias.rows()) {
            *sum = weight(bias);
        }
        // Four rows a pass add up in the same order as one, with a quarter of the loads and stores.
        let (mut rows, (fours, rest)) = (self.rows(), first.as_chunks());
        let mut row = || rows.next().unwrap_or_default();
        for [a, b, c, d] in fours {
            let columns = row().iter().zip(row()).zip(row()).zip(row());
            for (sum, (((w, x), y), z)) in second.iter_mut().zip(columns) {
                *sum = *sum + a * weight(w) + b * weight(x) + c * weight(y) + d * weight(z);
            }
        }
        for a in rest {
            for (sum, w) in second.iter_mut().zip(row()) {
                *sum += a * weight(w);
            }
        }
        for sum in &mut *second {
            *sum = tanh(*sum);
        }
        dot(self.output.rows(), second) + self.output_bias
    }

    #[inline(always)]
    fn rows(&self) -> impl Iterator<Item = &[[u8; 4]]> {
        // `chunks` divides when it is zipped, which leaves a path to a panic.
        let (mut rest, width) = (self.hidden.rows(), self.hidden_bias.len());
        core::iter::from_fn(move || rest.split_off(..width))
    }
}

/// One of the examinee's weights, with Adam's running means of its gradient and squared gradient.
#[derive(Clone, Copy, Default)]
struct Unit {
    weight: f32,
    mean: f32,
    square: f32,
}

#[inline(always)]
fn dot(weights: &[[u8; 4]], values: &[f32]) -> f32 {
    let ((weights, last_weights), (values, last_values)) =
        (weights.as_chunks::<LANES>(), values.as_chunks::<LANES>());
    let product = |(weight, value): (&[u8; 4], &f32)| f32::from_le_bytes(*weight) * value;
    let mut sums = [0.0; LANES];
    for (weights, values) in weights.iter().zip(values) {
        for (sum, pair) in sums.iter_mut().zip(weights.iter().zip(values)) {
            *sum += product(pair);
        }
    }
    last_weights.iter().zip(last_values).fold(sums.iter().sum(), |sum, pair| sum + product(pair))
}
