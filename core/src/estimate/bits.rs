//! Base-2 logarithms in fixed point, with 16 binary places.
//!
//! Integer sums cannot underflow, do not depend on their order, and cost a chip without an FPU no more than
//! one with it. The two tables are computed by the compiler.

use core::f64::consts::LN_2;

/// One bit of log-likelihood.
pub(super) const BIT: u32 = 1 << 16;
/// Weights this many bits under the largest round to zero.
pub(super) const WEIGHT_BITS: u32 = 24;

/// Both tables have 2^`PLACES` entries a bit, which keeps interpolation within 2e-5 bits.
const PLACES: u32 = 5;
const BETWEEN: u32 = 16 - PLACES;

/// log₂(1 + 2⁻ˣ), which rounds to zero from 18 bits on.
static SOFTPLUS: [u16; (18 << PLACES) + 1] = softplus_table();
/// 2⁻ˣ for x from 0 to 1, scaled by 2^`WEIGHT_BITS`.
static POWERS: [u32; (1 << PLACES) + 1] = powers_table();

/// Rounds a number of bits to fixed point.
#[inline]
pub(super) fn fixed(bits: f32) -> i32 {
    (bits * BIT as f32 + 0.5_f32.copysign(bits)) as i32
}

/// log₂(1 + 2ˣ).
#[inline(always)]
pub(super) fn softplus(x: i32) -> u32 {
    let distance = x.unsigned_abs();
    let index = (distance >> BETWEEN) as usize;
    let curve = match SOFTPLUS.get(index..index + 2) {
        Some(&[high, low]) => interpolate(high.into(), low.into(), distance),
        _ => 0,
    };
    x.max(0).unsigned_abs() + curve
}

/// 2^(`WEIGHT_BITS` − x), for x below `WEIGHT_BITS`.
#[inline(always)]
pub(super) fn weight(x: u32) -> u32 {
    let index = ((x % BIT) >> BETWEEN) as usize;
    match POWERS.get(index..index + 2) {
        Some(&[high, low]) => interpolate(high, low, x).wrapping_shr(x / BIT),
        _ => 0,
    }
}

#[inline(always)]
fn interpolate(high: u32, low: u32, x: u32) -> u32 {
    high - (((high - low) * (x % (1 << BETWEEN)) + (1 << (BETWEEN - 1))) >> BETWEEN)
}

#[expect(clippy::indexing_slicing, reason = "runs in the compiler")]
const fn softplus_table<const N: usize>() -> [u16; N] {
    let (mut table, mut index) = ([0; N], 0);
    while index < N {
        // ln(1 + p) = 2 atanh(p / (2 + p))
        let power = half_to_the(index);
        let ratio = power / (2.0 + power);
        let (mut sum, mut term, mut order) = (0.0, ratio, 1.0);
        while order < 40.0 {
            sum += term / order;
            term *= ratio * ratio;
            order += 2.0;
        }
        table[index] = (2.0 * sum / LN_2 * BIT as f64 + 0.5) as u16;
        index += 1;
    }
    table
}

#[expect(clippy::indexing_slicing, reason = "runs in the compiler")]
const fn powers_table<const N: usize>() -> [u32; N] {
    let (mut table, mut index) = ([0; N], 0);
    while index < N {
        table[index] = (half_to_the(index) * (1 << WEIGHT_BITS) as f64 + 0.5) as u32;
        index += 1;
    }
    table
}

/// 2⁻ˣ at a table's `index`, by the series for exp.
const fn half_to_the(index: usize) -> f64 {
    let exponent = index as f64 / (1 << PLACES) as f64 * LN_2;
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
            assert!((f64::from(value) / f64::from(BIT) - exact).abs() < 4e-5, "at {x}");
            assert!(value >= previous, "at {x}");
            previous = value;
        }
    }

    #[test]
    fn weight_matches_libm() {
        for x in (0..WEIGHT_BITS * BIT).step_by(7) {
            let exact = libm::exp2(f64::from(WEIGHT_BITS) - f64::from(x) / f64::from(BIT));
            assert!((f64::from(weight(x)) - exact).abs() <= 1.0 + 6e-5 * exact, "at {x}");
        }
    }
}
