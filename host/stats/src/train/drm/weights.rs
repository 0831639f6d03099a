//! Weights in strips, with the moments that Adam keeps for them.

use fearless_simd::{Level, Simd, dispatch, f32x16};
use thetabox_core::format::Optimiser;
use thetabox_numeric::adam::{Adam, Step};

use super::strip::{STRIP, Strip, VECTORS};

/// The update of the paper's equations 17 to 19. Epochs count from 1.
pub(super) fn step(optimiser: Optimiser, epoch: u16) -> Step {
    let Optimiser { rate, mean_decay, square_decay, epsilon, .. } = optimiser;
    Adam { mean_decay, square_decay, epsilon }.step(epoch.into(), rate)
}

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

    /// Updates one vector of the strip.
    #[inline(always)]
    pub fn descend<S: Simd>(&mut self, simd: S, step: &Step, vector: usize, gradient: f32x16<S>) {
        let mut value = self.value.load(simd, vector);
        let (mut mean, mut square) = (self.mean.load(simd, vector), self.square.load(simd, vector));
        step.apply(&mut value, gradient, &mut mean, &mut square);
        self.value.store(vector, value);
        self.mean.store(vector, mean);
        self.square.store(vector, square);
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
                learned.descend(simd, step, vector, gradient.load(simd, vector));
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
