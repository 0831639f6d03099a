//! The DRM paper's way to score a new examinee (§3.1): freeze the model and learn their first-layer weights.

use super::modal::Totals;
use super::{Estimate, Response};
use crate::math::{clamp, sqrt, tanh};
use crate::model::{Optimiser, Surprise};
use crate::{Error, Network};

/// Dot products keep this many partial sums, in a fixed order: vector units and small chips get the same bits.
const LANES: usize = 8;
/// The network counts as linear until a weight is a reach from where it last ran.
const LEAST_REACH: f32 = 0.005;
const MOST_REACH: f32 = 0.04;
/// In a steep network the reach is shorter still, so that it moves θ by no more than this.
const MOST_RISE: f32 = 0.5;
/// The reach is set so that the network's slope changes by this share from one run to the next.
const BEND: f32 = 0.1;
/// The share of a reach by which the network runs ahead of the weights.
const LEAD: f32 = 0.9;
/// The loss counts as a parabola until θ is this far from where it was last summed.
const LOSS_REACH: f32 = 0.05;

impl Network<'_> {
    /// Scores a new examinee by fold-in, with the loss and optimiser that trained the network.
    ///
    /// Each response comes with its item's extra loss. The weights start at zero, the mean of the paper's random
    /// start, so that equal answers get equal scores. The paper has no standard error; this is `1/√information`.
    /// With the paper's optimiser, the network runs only every few epochs and counts as linear in between. That moves
    /// the score by under 0.01.
    /// It needs `24 × WIDTH` bytes of stack, and refuses a network with more than `WIDTH` units a layer.
    // Inlining lets the host's loop over examinees compile this for its widest SIMD instructions.
    #[inline(always)]
    pub fn fold_in<'r, const WIDTH: usize>(
        &self,
        responses: impl IntoIterator<Item = (Response<'r>, Surprise)> + Clone,
    ) -> Result<Estimate, Error> {
        self.check()?;
        let too_wide = Error::NetworkTooWide { needed: self.width(), capacity: WIDTH };
        // As one tuple, these would be on a board's stack twice.
        let mut units = [Unit::default(); WIDTH];
        let mut first = [0.0; WIDTH];
        let mut second = [0.0; WIDTH];
        let units = units.get_mut(..self.first_bias.len()).ok_or(too_wide)?;
        let first = first.get_mut(..self.first_bias.len()).ok_or(too_wide)?;
        let second = second.get_mut(..self.hidden_bias.len()).ok_or(too_wide)?;

        let each = || responses.clone().into_iter();
        let right = each().filter(|(response, _)| response.score > 0).count();
        let own = self.examinee_costs.surprise(right as u32, each().count() as u32);
        let adam = self.optimiser;
        let (mut mean_left, mut square_left) = (1.0, 1.0);
        // Other settings can end far from rest, or amplify the least difference, so they take no short cut.
        let [least_reach, most_reach, loss_reach] =
            if adam == Optimiser::default() { [LEAST_REACH, MOST_REACH, LOSS_REACH] } else { [0.0; 3] };
        let (mut theta, mut steepness, mut reach, mut strayed) = (0.0, 0.0, least_reach, f32::MAX);
        let mut loss = Parabola { at: f32::MAX, ..Parabola::default() };
        for epochs_left in (0..=adam.epochs).rev() {
            if strayed.to_bits() > reach.to_bits() {
                // The next stretch lies ahead, so its middle is where the errors at both ends cancel.
                let behind = if epochs_left > 0 { -LEAD * reach / strayed } else { 0.0 };
                for unit in &mut *units {
                    unit.anchor += unit.offset;
                    unit.offset *= behind;
                    unit.anchor -= unit.offset;
                }
                theta = self.forward(units, first, second);
                if epochs_left == 0 {
                    break;
                }
                self.backward(first, second);
                let before = core::mem::take(&mut steepness);
                for (unit, slope) in units.iter().zip(&*first) {
                    theta += unit.offset * slope;
                    steepness += slope.abs();
                }
                let growth = clamp(BEND * steepness / (steepness - before).abs(), LEAD, 1.5);
                reach = clamp(clamp(growth * reach, least_reach, most_reach), 0.0, MOST_RISE / steepness);
            } else if epochs_left == 0 {
                break;
            }
            if (theta - loss.at).abs() > loss_reach {
                loss = Parabola { at: theta, ..Parabola::default() };
                for (Response { curve, score }, item) in each() {
                    let weight = 1.0 + own.of(score) + item.of(score);
                    let terms = curve.derivatives(theta, score);
                    loss.slope -= weight * terms.gradient;
                    loss.curvature += weight * terms.information;
                }
            }
            let loss_slope = loss.slope + loss.curvature * (theta - loss.at);
            mean_left *= adam.mean_decay;
            square_left *= adam.square_decay;
            let bias = sqrt(1.0 - square_left);
            let (rate, epsilon) = (adam.rate * bias / (1.0 - mean_left), adam.epsilon * bias);
            // Positive floats are ordered as their bits are, which need no floating-point unit to compare.
            let mut farthest = 0;
            for (unit, slope) in units.iter_mut().zip(&*first) {
                let gradient = loss_slope * slope;
                unit.mean += (1.0 - adam.mean_decay) * (gradient - unit.mean);
                unit.square += (1.0 - adam.square_decay) * (gradient * gradient - unit.square);
                let step = rate * unit.mean / (sqrt(unit.square) + epsilon);
                unit.offset -= step;
                theta -= step * slope;
                farthest = unit.offset.abs().to_bits().max(farthest);
            }
            strayed = f32::from_bits(farthest);
        }
        Ok(Estimate {
            theta,
            se: 1.0 / sqrt(Totals::at(theta, each().map(|(response, _)| response)).information),
        })
    }

    /// Turns the activations that `forward` left in `first` into the slope of θ along each of the examinee's weights.
    #[inline(always)]
    fn backward(&self, first: &mut [f32], second: &mut [f32]) {
        for (activation, weight) in second.iter_mut().zip(self.output.iter()) {
            *activation = weight * (1.0 - *activation * *activation);
        }
        for (activation, row) in first.iter_mut().zip(self.rows()) {
            *activation = dot(row, second) * (1.0 - *activation * *activation);
        }
    }

    /// Returns θ, and leaves each layer's activations in `first` and `second`.
    #[inline(always)]
    fn forward(&self, units: &[Unit], first: &mut [f32], second: &mut [f32]) -> f32 {
        let weight = |bytes: &[u8; 4]| f32::from_le_bytes(*bytes);
        for ((activation, unit), bias) in first.iter_mut().zip(units).zip(self.first_bias.rows()) {
            *activation = tanh(unit.anchor + weight(bias));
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
    /// The weight at which the network last ran.
    anchor: f32,
    /// The weight now, less that.
    offset: f32,
    mean: f32,
    square: f32,
}

/// The loss near one ability.
#[derive(Default)]
struct Parabola {
    at: f32,
    slope: f32,
    curvature: f32,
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
