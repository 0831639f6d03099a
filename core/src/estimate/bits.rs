//! Base-2 logarithms in fixed point, with 16 binary places.
//!
//! Integer sums cannot underflow, do not depend on their order, and cost a chip without an FPU no more than
//! one with it. The tables are computed by the compiler.

use core::f64::consts::LN_2;

/// One bit of log-likelihood.
pub(super) const BIT: u32 = 1 << 16;
/// Sums of costs stop here. A Cortex-M4 saturates a signed sum in one instruction, and two of these fit a `u32`.
pub(super) const MAX_COST: u32 = i32::MAX.unsigned_abs();
/// The peak's weight is just under 2 to this power, so that the weights of 96 nodes fit an `i32`.
const WEIGHT_BITS: u32 = 24;

/// log₂(1 + 2⁻ˣ), in 16 chords a bit. It is zero from 17 bits on.
static SOFTPLUS: Chords<{ 17 * 16 + 1 }, 12> = Chords::through(softplus_heights());
/// 2⁻ˣ for x from 0 to 1, in 32 chords.
static POWERS: Chords<32, 11> = Chords::through(power_heights());

/// A falling function with heights below 2¹⁶, as `N` chords that are each 2^`WIDTH` units wide.
///
/// A word's low half is its chord's slope and the whole word is its intercept, modulo 2³², so an interpolation is
/// one load and one multiplication. The slope doubles as a rounding offset of under one unit.
struct Chords<const N: usize, const WIDTH: u32>([u32; N]);

impl<const N: usize, const WIDTH: u32> Chords<N, WIDTH> {
    /// `heights` has the start of each chord, and the end of the last.
    #[expect(clippy::indexing_slicing, reason = "runs in the compiler")]
    const fn through((heights, last): ([u32; N], u32)) -> Self {
        let (mut words, mut index) = ([0; N], 0);
        while index < N {
            let fall = heights[index] - if index + 1 < N { heights[index + 1] } else { last };
            words[index] = (heights[index] + fall * index as u32) << 16 | fall << (16 - WIDTH);
            index += 1;
        }
        Self(words)
    }

    /// The height at `x` times 2¹⁶, or 0 past the last chord.
    #[inline(always)]
    fn at(&self, x: u32) -> u32 {
        self.0.get((x >> WIDTH) as usize).map_or(0, |word| word.wrapping_sub((word & 0xFFFF).wrapping_mul(x)))
    }
}

/// Rounds a number of bits to fixed point.
#[inline]
pub(super) fn fixed(bits: f32) -> i32 {
    (bits * BIT as f32 + 0.5_f32.copysign(bits)) as i32
}

/// log₂(1 + 2ˣ).
#[inline]
pub(super) fn softplus(x: i32) -> u32 {
    x.max(0).unsigned_abs() + softplus_tail(x.unsigned_abs())
}

/// log₂(1 + 2⁻ˣ).
#[inline(always)]
pub(super) fn softplus_tail(x: u32) -> u32 {
    SOFTPLUS.at(x) >> 16
}

/// In proportion to 2⁻ˣ, for x up to `MAX_COST`.
#[inline(always)]
pub(super) fn weight(x: u32) -> u32 {
    // This clamp is one instruction on a Cortex-M4.
    let x = x.cast_signed().clamp(0, 32 * BIT.cast_signed() - 1).cast_unsigned();
    POWERS.at(x % BIT) >> (x / BIT) >> (32 - WEIGHT_BITS)
}

/// Each height is lowered by its chord's mean distance above the curve, so that errors cancel in a sum.
#[expect(clippy::indexing_slicing, reason = "runs in the compiler")]
const fn softplus_heights<const N: usize>() -> ([u32; N], u32) {
    let (mut heights, mut index) = ([0; N], 0);
    while index < N {
        // ln(1 + p) = 2 atanh(p / (2 + p))
        let power = half_to_the(index as f64 / 16.0);
        let ratio = power / (2.0 + power);
        let (mut sum, mut term, mut order) = (0.0, ratio, 1.0);
        while order < 40.0 {
            sum += term / order;
            term *= ratio * ratio;
            order += 2.0;
        }
        let bend = LN_2 * power / ((1.0 + power) * (1.0 + power)) / (16.0 * 16.0);
        heights[index] = ((2.0 * sum / LN_2 - bend / 12.0) * BIT as f64 + 0.5) as u32;
        index += 1;
    }
    (heights, 0)
}

#[expect(clippy::indexing_slicing, reason = "runs in the compiler")]
const fn power_heights<const N: usize>() -> ([u32; N], u32) {
    // This is even, so that the last chord ends at exactly half the first one's height.
    const ONE: u32 = 0xFFFE;
    let (mut heights, mut index) = ([0; N], 0);
    while index < N {
        heights[index] = (half_to_the(index as f64 / N as f64) * ONE as f64 + 0.5) as u32;
        index += 1;
    }
    (heights, ONE / 2)
}

/// 2⁻ˣ, by the series for exp.
const fn half_to_the(x: f64) -> f64 {
    let exponent = x * LN_2;
    let (mut sum, mut term, mut order) = (0.0, 1.0, 1.0);
    while order < 70.0 {
        sum += term;
        term *= exponent / order;
        order += 1.0;
    }
    1.0 / sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn softplus_matches_libm_and_never_falls() {
        let mut previous = 0;
        for x in -25 * BIT as i32..25 * BIT as i32 {
            let exact = libm::log2(1.0 + libm::exp2(f64::from(x) / f64::from(BIT)));
            let value = softplus(x);
            assert!((f64::from(value) / f64::from(BIT) - exact).abs() < 8e-5, "at {x}");
            assert!(value >= previous, "at {x}");
            previous = value;
        }
    }

    #[test]
    fn weight_matches_libm() {
        for x in (0..40 * BIT).step_by(7).chain([MAX_COST]) {
            let exact = f64::from(weight(0)) * libm::exp2(-f64::from(x) / f64::from(BIT));
            assert!((f64::from(weight(x)) - exact).abs() <= 1.0 + 8e-5 * exact, "at {x}");
        }
    }
}
