//! Dropout whose mask is a function of a seed, so that the backward pass and a resumed run see the same one.

use candle_core::{CpuStorage, CustomOp1, Layout, Result, Shape, Tensor};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x16, u32x16};
use fearless_simd_macros::simd;

use super::argument;
use super::lanes::{load, starts, store};

/// Zeroes a share of the values, and scales the rest to keep the mean.
#[derive(Clone, Copy)]
pub(crate) struct Dropout {
    pub share: f32,
    pub seed: u32,
}

impl Dropout {
    /// Masks values that stand `offset` places into a larger whole.
    pub(super) fn mask(self, values: &mut [f32], offset: usize) {
        dispatch!(Level::new(), simd => mask(simd, self, values, offset));
    }
}

impl CustomOp1 for Dropout {
    fn name(&self) -> &'static str {
        "dropout"
    }

    fn cpu_fwd(&self, inputs: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let mut values = argument(inputs, layout)?.to_vec();
        self.mask(&mut values, 0);
        Ok((CpuStorage::F32(values), layout.shape().clone()))
    }

    fn bwd(&self, _: &Tensor, _: &Tensor, by_outputs: &Tensor) -> Result<Option<Tensor>> {
        by_outputs.apply_op1_no_bwd(self).map(Some)
    }
}

#[simd]
fn mask<S: Simd>(simd: S, dropout: Dropout, values: &mut [f32], offset: usize) {
    let threshold = (f64::from(dropout.share) * f64::from(u32::MAX)) as u32;
    let (scale, zero) = (1.0 / (1.0 - dropout.share), f32x16::splat(simd, 0.0));
    let lane = u32x16::from_fn(simd, |lane| lane as u32);
    for at in starts(values.len()) {
        // MurmurHash3's finaliser, on a counter.
        let mut hash = (lane + (offset + at) as u32) * 0x9E37_79B9 + dropout.seed;
        hash = (hash ^ (hash >> 16)) * 0x85EB_CA6B;
        hash = (hash ^ (hash >> 13)) * 0xC2B2_AE35;
        store(hash.simd_lt(threshold).select(zero, load(simd, values, at) * scale), values, at);
    }
}
