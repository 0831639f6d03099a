//! Adam (Kingma and Ba 2015), for every trainer on the host.
//!
//! A trainer keeps each weight's two moments, the running means of its gradient and of that gradient's square, in
//! whatever layout suits its kernels. Both start at zero.

use std::ops::{Add, Div, Mul};

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16};

/// Added to both moments, so that those of a weight with no gradient never decay into slow subnormal numbers.
const FLOOR: f32 = 1e-30;

/// The settings that stay the same throughout training.
#[derive(Debug, Clone, Copy)]
pub struct Adam {
    /// The decay of the mean gradient, β₁.
    pub mean_decay: f32,
    /// The decay of the mean squared gradient, β₂.
    pub square_decay: f32,
    /// The guard against division by zero, ε.
    pub epsilon: f32,
}

impl Adam {
    /// Kingma and Ba's settings.
    pub const USUAL: Self = Self { mean_decay: 0.9, square_decay: 0.999, epsilon: 1e-8 };

    /// The step of this `number`, counting from 1, at the learning rate `rate`.
    pub fn step(self, number: usize, rate: f32) -> Step {
        let number = i32::try_from(number).unwrap_or(i32::MAX);
        let bias = |decay: f32| (1.0 - f64::from(decay).powi(number)) as f32;
        Step {
            adam: self,
            unbiased_rate: rate / bias(self.mean_decay),
            square_correction: 1.0 / bias(self.square_decay),
        }
    }
}

/// One update, to be applied to each weight.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    adam: Adam,
    unbiased_rate: f32,
    square_correction: f32,
}

impl Step {
    /// Updates a weight, or a vector of them, and its moments.
    #[inline(always)]
    pub fn apply<F: Floats>(&self, weight: &mut F, gradient: F, mean: &mut F, square: &mut F) {
        let Adam { mean_decay, square_decay, epsilon } = self.adam;
        let floor = gradient.filled_with(FLOOR);
        let old_mean = mean.times_plus(floor.filled_with(mean_decay), floor);
        let old_square = square.times_plus(floor.filled_with(square_decay), floor);
        *mean = gradient.times_plus(floor.filled_with(1.0 - mean_decay), old_mean);
        *square = (gradient * (1.0 - square_decay)).times_plus(gradient, old_square);
        let direction = *mean / ((*square * self.square_correction).square_root() + epsilon);
        *weight = direction.times_plus(floor.filled_with(-self.unbiased_rate), *weight);
    }

    /// Updates each of `weights` and its moments. The bits are the same on every processor.
    #[inline]
    pub fn descend(
        self,
        weights: &mut [f32],
        gradient: impl IntoIterator<Item = f32>,
        means: &mut [f32],
        squares: &mut [f32],
    ) {
        for (((weight, slope), mean), square) in weights.iter_mut().zip(gradient).zip(means).zip(squares) {
            self.apply(weight, slope, mean, square);
        }
    }
}

/// One float, or sixteen side by side.
pub trait Floats: Copy + Add<f32, Output = Self> + Mul<f32, Output = Self> + Div<Output = Self> {
    /// `value` in every lane.
    fn filled_with(self, value: f32) -> Self;
    /// `self × factor + term`. Only a vector fuses the two, and only where the processor can.
    fn times_plus(self, factor: Self, term: Self) -> Self;
    /// The square root of each lane.
    fn square_root(self) -> Self;
}

impl Floats for f32 {
    #[inline(always)]
    fn filled_with(self, value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn times_plus(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }

    #[inline(always)]
    fn square_root(self) -> Self {
        self.sqrt()
    }
}

impl<S: Simd> Floats for f32x16<S> {
    #[inline(always)]
    fn filled_with(self, value: f32) -> Self {
        Self::splat(self.token(), value)
    }

    #[inline(always)]
    fn times_plus(self, factor: Self, term: Self) -> Self {
        self.mul_add(factor, term)
    }

    #[inline(always)]
    fn square_root(self) -> Self {
        self.sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_follow_the_published_algorithm() {
        let adam = Adam { mean_decay: 0.8, square_decay: 0.95, epsilon: 0.01 };
        let (mut weights, mut means, mut squares) = ([2.0], [0.0], [0.0]);
        let (mut expected, mut mean, mut square) = (2.0, 0.0, 0.0);
        for number in 1..=40 {
            let gradient = f64::from(number).sin() + 0.3;
            adam.step(number as usize, 0.05).descend(
                &mut weights,
                [gradient as f32],
                &mut means,
                &mut squares,
            );
            mean = 0.8 * mean + 0.2 * gradient;
            square = 0.95 * square + 0.05 * gradient * gradient;
            let unbiased = |moment: f64, decay: f64| moment / (1.0 - decay.powi(number));
            expected -= 0.05 * unbiased(mean, 0.8) / (unbiased(square, 0.95).sqrt() + 0.01);
        }
        assert!((f64::from(weights[0]) - expected).abs() < 1e-5);
    }

    #[test]
    fn idle_moments_stay_normal_numbers() {
        let (mut weight, mut mean, mut square) = (1.0f32, 1.0, 1.0);
        for number in 1..200_000 {
            Adam::USUAL.step(number, 0.001).apply(&mut weight, 0.0, &mut mean, &mut square);
        }
        assert!(mean.is_normal() && square.is_normal());
    }
}
