//! Adam, as in the paper's equations 17 to 19.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x16};
use thetabox_core::Optimiser;

use super::strip::{STRIP, Strip, VECTORS};

/// Added to both running means, so that a saturated unit's never decay into slow subnormal numbers.
const FLOOR: f32 = 1e-30;

/// Weights, with the running means of their gradients and squared gradients.
#[derive(Debug, Clone)]
pub(super) struct Learned {
    pub value: Strip,
    pub mean: Strip,
    square: Strip,
}

impl Learned {
    pub fn new(value: Strip) -> Self {
        Self { value, mean: Strip::ZERO, square: Strip::ZERO }
    }
}

/// One epoch's update.
#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    optimiser: Optimiser,
    unbiased_rate: f32,
    square_correction: f32,
}

impl Step {
    /// Epochs count from 1.
    pub fn new(optimiser: Optimiser, epoch: u16) -> Self {
        let gathered = |decay: f32| (1.0 - f64::from(decay).powi(epoch.into())) as f32;
        Self {
            optimiser,
            unbiased_rate: optimiser.rate / gathered(optimiser.mean_decay),
            square_correction: 1.0 / gathered(optimiser.square_decay),
        }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, weights: &mut Learned, vector: usize, gradient: f32x16<S>) {
        let Optimiser { mean_decay, square_decay, epsilon, .. } = self.optimiser;
        let mean =
            gradient.mul_add(1.0 - mean_decay, weights.mean.load(simd, vector).mul_add(mean_decay, FLOOR));
        let square = (gradient * (1.0 - square_decay))
            .mul_add(gradient, weights.square.load(simd, vector).mul_add(square_decay, FLOOR));
        let direction = mean / ((square * self.square_correction).sqrt() + epsilon);
        weights.value.store(vector, direction.mul_add(-self.unbiased_rate, weights.value.load(simd, vector)));
        weights.mean.store(vector, mean);
        weights.square.store(vector, square);
    }
}

/// A plain list of weights that Adam updates.
#[derive(Debug, Clone)]
pub(super) struct Weights {
    pub learned: Vec<Learned>,
    values: Vec<f32>,
}

impl Weights {
    pub fn new(values: Vec<f32>) -> Self {
        Self { learned: values.chunks(STRIP).map(|values| Learned::new(padded(values))).collect(), values }
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn descend(&mut self, level: Level, step: &Step, gradient: &[f32]) {
        let parts = self.values.chunks_mut(STRIP).zip(gradient.chunks(STRIP));
        for (learned, (values, gradient)) in self.learned.iter_mut().zip(parts) {
            let gradient = padded(gradient);
            dispatch!(level, simd => for vector in 0..VECTORS {
                step.apply(simd, learned, vector, gradient.load(simd, vector));
            });
            values.copy_from_slice(&learned.value.0[..values.len()]);
        }
    }
}

fn padded(values: &[f32]) -> Strip {
    let mut strip = Strip::ZERO;
    strip.0[..values.len()].copy_from_slice(values);
    strip
}
