//! The activation x Φ(x), where Φ is the normal distribution function.

use std::f32::consts::LOG2_E;

use candle_core::{CpuStorage, CustomOp1, Layout, Result, Shape, Tensor};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x16};
use fearless_simd_macros::simd;
use thetabox_numeric::simd::exp2;

use super::lanes::{load, starts, store};
use super::{argument, floats, gradient_of};

pub(crate) struct Gelu;

impl CustomOp1 for Gelu {
    fn name(&self) -> &'static str {
        "gelu"
    }

    fn cpu_fwd(&self, inputs: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let inputs = argument(inputs, layout)?;
        Ok((CpuStorage::F32(dispatch!(Level::new(), simd => forward(simd, inputs))), layout.shape().clone()))
    }

    fn bwd(&self, inputs: &Tensor, _: &Tensor, by_outputs: &Tensor) -> Result<Option<Tensor>> {
        let (values, by_outputs) = (&*floats(inputs), &*floats(by_outputs));
        gradient_of(inputs, dispatch!(Level::new(), simd => backward(simd, values, by_outputs)))
    }
}

/// The normal density, and Φ to 1e-7 by Abramowitz and Stegun's formula 26.2.17.
#[inline(always)]
fn normal<S: Simd>(simd: S, x: f32x16<S>) -> (f32x16<S>, f32x16<S>) {
    let one = f32x16::splat(simd, 1.0);
    let density = exp2(x * x * (-0.5 * LOG2_E)) * 0.398_942_3;
    let t = one / x.abs().mul_add(0.231_641_9, one);
    let mut series = f32x16::splat(simd, 1.330_274_5);
    for coefficient in [-1.821_255_9, 1.781_477_9, -0.356_563_78, 0.319_381_53] {
        series = series.mul_add(t, coefficient);
    }
    let tail = density * series * t;
    (density, x.simd_lt(0.0).select(tail, one - tail))
}

#[simd]
fn forward<S: Simd>(simd: S, inputs: &[f32]) -> Vec<f32> {
    let mut outputs = vec![0.0; inputs.len()];
    for at in starts(inputs.len()) {
        let x = load(simd, inputs, at);
        store(x * normal(simd, x).1, &mut outputs, at);
    }
    outputs
}

#[simd]
fn backward<S: Simd>(simd: S, inputs: &[f32], by_outputs: &[f32]) -> Vec<f32> {
    let mut by_inputs = vec![0.0; inputs.len()];
    for at in starts(inputs.len()) {
        let x = load(simd, inputs, at);
        let (density, below) = normal(simd, x);
        store(x.mul_add(density, below) * load(simd, by_outputs, at), &mut by_inputs, at);
    }
    by_inputs
}
