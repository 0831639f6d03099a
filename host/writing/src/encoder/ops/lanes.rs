//! Sixteen floats at a time, from slices of any length.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16};

pub(crate) const LANES: usize = 16;

/// Where each run of sixteen starts.
#[inline(always)]
pub(crate) fn starts(length: usize) -> impl Iterator<Item = usize> {
    (0..length.div_ceil(LANES)).map(|run| run * LANES)
}

/// The values from `at`, with `padding` past the end.
#[inline(always)]
pub(super) fn load_or<S: Simd>(simd: S, values: &[f32], at: usize, padding: f32) -> f32x16<S> {
    let rest = &values[at..];
    if let Some(whole) = rest.first_chunk() {
        return f32x16::load_array_ref(simd, whole);
    }
    let mut padded = [padding; LANES];
    padded[..rest.len()].copy_from_slice(rest);
    f32x16::load_array(simd, padded)
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> f32x16<S> {
    load_or(simd, values, at, 0.0)
}

/// Writes as many lanes as fit.
#[inline(always)]
pub(crate) fn store<S: Simd>(lanes: f32x16<S>, values: &mut [f32], at: usize) {
    let rest = &mut values[at..];
    match rest.first_chunk_mut() {
        Some(whole) => lanes.store_array(whole),
        None => rest.copy_from_slice(&lanes.to_array()[..rest.len()]),
    }
}

#[inline(always)]
pub(super) fn sum<S: Simd>(simd: S, values: &[f32]) -> f32 {
    let mut total = f32x16::splat(simd, 0.0);
    for at in starts(values.len()) {
        total += load(simd, values, at);
    }
    total.reduce_sum()
}

#[inline(always)]
pub(crate) fn dot<S: Simd>(simd: S, left: &[f32], right: &[f32]) -> f32 {
    let mut total = f32x16::splat(simd, 0.0);
    for at in starts(left.len()) {
        total = load(simd, left, at).mul_add(load(simd, right, at), total);
    }
    total.reduce_sum()
}
