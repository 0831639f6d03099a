//! Layer normalisation.

use candle_core::{CpuStorage, CustomOp3, Layout, Result, Shape, Tensor};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x16};
use fearless_simd_macros::simd;

use super::lanes::{dot, load, load_or, starts, store, sum};
use super::{argument, column_sums, floats, gradient_of};

/// Takes inputs `[rows, width]`, gains `[width]` and biases `[width]`.
pub(crate) struct LayerNorm {
    /// Added to the variance.
    pub epsilon: f32,
}

impl CustomOp3 for LayerNorm {
    fn name(&self) -> &'static str {
        "layer norm"
    }

    fn cpu_fwd(
        &self,
        inputs: &CpuStorage,
        layout: &Layout,
        gains: &CpuStorage,
        gains_layout: &Layout,
        biases: &CpuStorage,
        biases_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (gains, biases) = (argument(gains, gains_layout)?, argument(biases, biases_layout)?);
        let mut values = argument(inputs, layout)?.to_vec();
        dispatch!(Level::new(), simd => forward(simd, &mut values, gains, biases, self.epsilon));
        Ok((CpuStorage::F32(values), layout.shape().clone()))
    }

    fn bwd(
        &self,
        inputs: &Tensor,
        gains: &Tensor,
        biases: &Tensor,
        _: &Tensor,
        by_outputs: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        let (mut values, by_outputs, factors) =
            (floats(inputs).to_vec(), &*floats(by_outputs), &*floats(gains));
        let by_gains =
            dispatch!(Level::new(), simd => backward(simd, &mut values, factors, by_outputs, self.epsilon));
        let by_biases = column_sums(by_outputs, factors.len());
        Ok((gradient_of(inputs, values)?, gradient_of(gains, by_gains)?, gradient_of(biases, by_biases)?))
    }
}

/// Gives the row a mean of 0 and an SD of 1. Returns what it multiplied by.
#[inline(always)]
fn standardise<S: Simd>(simd: S, row: &mut [f32], epsilon: f32) -> f32 {
    let mean = sum(simd, row) / row.len() as f32;
    let mut squares = f32x16::splat(simd, 0.0);
    for at in starts(row.len()) {
        let deviation = load_or(simd, row, at, mean) - mean;
        squares = deviation.mul_add(deviation, squares);
    }
    let scale = 1.0 / (squares.reduce_sum() / row.len() as f32 + epsilon).sqrt();
    for at in starts(row.len()) {
        store((load(simd, row, at) - mean) * scale, row, at);
    }
    scale
}

#[simd]
fn forward<S: Simd>(simd: S, values: &mut [f32], gains: &[f32], biases: &[f32], epsilon: f32) {
    for row in values.chunks_exact_mut(gains.len()) {
        standardise(simd, row, epsilon);
        for at in starts(row.len()) {
            store(load(simd, row, at).mul_add(load(simd, gains, at), load(simd, biases, at)), row, at);
        }
    }
}

/// Replaces the inputs with their gradient, and returns that of the gains.
#[simd]
fn backward<S: Simd>(
    simd: S,
    values: &mut [f32],
    gains: &[f32],
    by_outputs: &[f32],
    epsilon: f32,
) -> Vec<f32> {
    let width = gains.len();
    let (mut by_gains, mut by_standard) = (vec![0.0; width], vec![0.0; width]);
    for (row, by_row) in values.chunks_exact_mut(width).zip(by_outputs.chunks_exact(width)) {
        let scale = standardise(simd, row, epsilon);
        for at in starts(width) {
            let slope = load(simd, by_row, at);
            store(slope.mul_add(load(simd, row, at), load(simd, &by_gains, at)), &mut by_gains, at);
            store(slope * load(simd, gains, at), &mut by_standard, at);
        }
        // Neither a shift nor a stretch of the row changes the output, so the gradient has no part along them.
        let shift = sum(simd, &by_standard) / width as f32;
        let stretch = dot(simd, &by_standard, row) / width as f32;
        for at in starts(width) {
            store((load(simd, &by_standard, at) - shift - load(simd, row, at) * stretch) * scale, row, at);
        }
    }
    by_gains
}
