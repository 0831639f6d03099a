//! What the trainers' vector kernels share.
//!
//! Kernels work on 16 lanes at every SIMD level, so their sums have the same order on every processor.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16, u32x16};

/// The floats in a vector.
pub const LANES: usize = 16;

/// Sixteen floats on their own cache line.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    /// The floats as a vector.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    /// Overwrites the floats with `value`.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x16<S>) {
        value.store_array(&mut self.0);
    }
}

/// 2ˣ to a relative 3e-7, for x up to 126. It bottoms out at 2⁻¹⁰⁰, clear of slow subnormal numbers.
#[inline(always)]
pub fn exp2<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // Adding 1.5 × 2²³ rounds to an integer and leaves that integer in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = x.max(-100.0);
    let rounded = x + ROUNDER;
    let fraction = x - (rounded - ROUNDER);
    let mut power = f32x16::splat(x.token(), 0.0013300264);
    for coefficient in [0.009669709, 0.0555056, 0.24022281, std::f32::consts::LN_2, 1.0] {
        power = power.mul_add(fraction, coefficient);
    }
    (power.bitcast::<u32x16<S>>() + (rounded.bitcast::<u32x16<S>>() << 23)).bitcast()
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn exp2_matches_the_standard_library() {
        for step in -9000..9000 {
            let x = step as f32 * 0.0111;
            let power = dispatch!(Level::new(), simd => exp2(f32x16::splat(simd, x)).to_array()[0]);
            assert!((f64::from(power) / f64::from(x).exp2() - 1.0).abs() < 3e-7, "at {x}");
        }
    }
}
