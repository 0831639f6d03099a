//! Adam with BERT's usual clipping and schedule. candle-nn's keeps its moments private, so it cannot be resumed.

use candle_core::{Result, Tensor};
use rayon::prelude::*;

use crate::encoder::ops::{change_floats, floats};

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-6;
/// A longer gradient is shortened to this.
const LONGEST_GRADIENT: f32 = 1.0;
/// The share of the steps over which the rate rises.
const WARM_UP: f64 = 0.1;
/// A rare word's moments decay for thousands of steps. Under this they are zero, clear of slow subnormal numbers.
const NEGLIGIBLE: f32 = 1e-30;

pub(super) struct Adam {
    /// Steps taken.
    pub steps: usize,
    /// For each weight of each parameter, the running means of its gradient and of the gradient's square.
    pub means: Vec<Vec<f32>>,
    pub squares: Vec<Vec<f32>>,
}

impl Adam {
    pub fn new(parameters: &[Tensor]) -> Self {
        let zeros = || parameters.iter().map(|parameter| vec![0.0; parameter.elem_count()]).collect();
        Self { steps: 0, means: zeros(), squares: zeros() }
    }

    /// The share of the highest rate for the next step: it rises, then falls in a line towards zero.
    pub fn schedule(&self, total_steps: usize) -> f64 {
        let (step, total) = (self.steps as f64, total_steps as f64);
        let rising = (WARM_UP * total).ceil();
        ((step + 1.0) / rising).min((total - step) / (total - rising + 1.0))
    }

    /// Moves the parameters against `gradients`, whose whole length is `length`.
    pub fn step(
        &mut self,
        parameters: &[Tensor],
        gradients: &[Tensor],
        length: f32,
        rate: f32,
    ) -> Result<()> {
        self.steps += 1;
        let clip = (LONGEST_GRADIENT / length).min(1.0);
        let unbias = |decay: f32| (1.0 / (1.0 - f64::from(decay).powf(self.steps as f64))) as f32;
        let (stride, square_scale) = (rate * unbias(MEAN_DECAY), unbias(SQUARE_DECAY));
        let decayed = |old: f32, decay: f32, new: f32| {
            let moment = decay * old + (1.0 - decay) * new;
            if moment.abs() < NEGLIGIBLE { 0.0 } else { moment }
        };
        let each = (parameters, gradients, &mut self.means, &mut self.squares).into_par_iter();
        each.try_for_each(|(parameter, gradient, means, squares)| {
            change_floats(parameter, |weights| {
                let moments = means.iter_mut().zip(squares);
                for ((weight, slope), (mean, square)) in
                    weights.iter_mut().zip(&*floats(gradient)).zip(moments)
                {
                    let slope = slope * clip;
                    *mean = decayed(*mean, MEAN_DECAY, slope);
                    *square = decayed(*square, SQUARE_DECAY, slope * slope);
                    *weight -= stride * *mean / ((*square * square_scale).sqrt() + EPSILON);
                }
            })
        })
    }
}
