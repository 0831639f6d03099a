//! Multi-head self-attention over sequences that are packed end to end, with no padding.

use std::f32::consts::LOG2_E;

use candle_core::{CpuStorage, CustomOp1, Layout, Result, Shape, Tensor};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x16};
use fearless_simd_macros::simd;
use thetabox_numeric::simd::exp2;

use super::lanes::{dot, load, load_or, starts, store};
use super::product::{Matrix, add_product};
use super::{Dropout, argument, floats, gradient_of};

/// Takes `[tokens, 3 × width]`: each token's query, key and value. Gives `[tokens, width]`.
pub(crate) struct Attention {
    pub heads: usize,
    /// The tokens in each sequence.
    pub lengths: Vec<usize>,
    pub dropout: Option<Dropout>,
}

/// One head's part of one sequence.
struct Head<'a> {
    first_row: usize,
    first_column: usize,
    length: usize,
    size: usize,
    queries: Matrix<'a>,
    keys: Matrix<'a>,
    values: Matrix<'a>,
}

impl Head<'_> {
    fn scale(&self) -> f32 {
        1.0 / (self.size as f32).sqrt()
    }

    /// Fills `weights` with the share of its attention that each token gives to each other token.
    fn weigh(&self, weights: &mut Vec<f32>) {
        self.square(self.queries, self.keys, weights);
        dispatch!(Level::new(), simd => softmax(simd, weights, self.length, self.scale()));
    }

    /// Fills `products` with the dot product of each row of `left` with each row of `right`.
    fn square(&self, left: Matrix<'_>, right: Matrix<'_>, products: &mut Vec<f32>) {
        products.clear();
        products.resize(self.length * self.length, 0.0);
        add_product(left, right.transposed(), products, self.length);
    }
}

impl Attention {
    fn each_head<'a>(&self, inputs: &'a [f32], width: usize) -> Vec<Head<'a>> {
        let (inputs, size) = (Matrix::new(inputs, 3 * width), width / self.heads);
        let (mut heads, mut first_row) = (Vec::new(), 0);
        for &length in &self.lengths {
            for first_column in (0..width).step_by(size) {
                let [queries, keys, values] = [0, 1, 2]
                    .map(|part| inputs.block((first_row, part * width + first_column), length, size));
                heads.push(Head { first_row, first_column, length, size, queries, keys, values });
            }
            first_row += length;
        }
        heads
    }

    fn drop_out(&self, head: usize, weights: &mut [f32]) {
        if let Some(dropout) = self.dropout {
            dropout.mask(weights, head * weights.len());
        }
    }
}

impl CustomOp1 for Attention {
    fn name(&self) -> &'static str {
        "attention"
    }

    fn cpu_fwd(&self, inputs: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let (tokens, width) = layout.shape().dims2().map(|(tokens, columns)| (tokens, columns / 3))?;
        let (mut outputs, mut weights) = (vec![0.0; tokens * width], Vec::new());
        for (index, head) in self.each_head(argument(inputs, layout)?, width).iter().enumerate() {
            head.weigh(&mut weights);
            self.drop_out(index, &mut weights);
            let outputs = &mut outputs[head.first_row * width + head.first_column..];
            add_product(Matrix::new(&weights, head.length), head.values, outputs, width);
        }
        Ok((CpuStorage::F32(outputs), (tokens, width).into()))
    }

    /// Works the weights out again, which saves keeping a square of them for every head of every layer.
    fn bwd(&self, inputs: &Tensor, _: &Tensor, by_outputs: &Tensor) -> Result<Option<Tensor>> {
        let width = by_outputs.dim(1)?;
        let (by_outputs, stride) = (floats(by_outputs), 3 * width);
        let (mut by_inputs, mut weights, mut slopes) =
            (vec![0.0; inputs.elem_count()], Vec::new(), Vec::new());
        for (index, head) in self.each_head(&floats(inputs), width).iter().enumerate() {
            let corner = (head.first_row, head.first_column);
            let by_outputs = Matrix::new(&by_outputs, width).block(corner, head.length, head.size);
            head.weigh(&mut weights);
            head.square(by_outputs, head.values, &mut slopes);
            self.drop_out(index, &mut slopes);
            dispatch!(Level::new(), simd => through_softmax(simd, &mut slopes, &weights, head.length, head.scale()));
            self.drop_out(index, &mut weights);

            let (by_scores, weights) =
                (Matrix::new(&slopes, head.length), Matrix::new(&weights, head.length));
            let by_inputs = &mut by_inputs[corner.0 * stride + corner.1..];
            add_product(by_scores, head.keys, by_inputs, stride);
            add_product(by_scores.transposed(), head.queries, &mut by_inputs[width..], stride);
            add_product(weights.transposed(), by_outputs, &mut by_inputs[2 * width..], stride);
        }
        gradient_of(inputs, by_inputs)
    }
}

#[simd]
fn softmax<S: Simd>(simd: S, scores: &mut [f32], length: usize, scale: f32) {
    for row in scores.chunks_exact_mut(length) {
        let mut peak = f32x16::splat(simd, f32::MIN);
        for at in starts(length) {
            peak = peak.max(load_or(simd, row, at, f32::MIN));
        }
        let (peak, mut total) = (peak.reduce_max(), f32x16::splat(simd, 0.0));
        for at in starts(length) {
            let weight = exp2((load_or(simd, row, at, f32::MIN) - peak) * (scale * LOG2_E));
            total += weight;
            store(weight, row, at);
        }
        let share = 1.0 / total.reduce_sum();
        for at in starts(length) {
            store(load(simd, row, at) * share, row, at);
        }
    }
}

/// Turns the gradient of the weights into that of the scores.
#[simd]
fn through_softmax<S: Simd>(simd: S, slopes: &mut [f32], weights: &[f32], length: usize, scale: f32) {
    for (slopes, weights) in slopes.chunks_exact_mut(length).zip(weights.chunks_exact(length)) {
        let mean = dot(simd, slopes, weights);
        for at in starts(length) {
            store((load(simd, slopes, at) - mean) * load(simd, weights, at) * scale, slopes, at);
        }
    }
}
