//! Exponentials and logarithms with no branch or table, so that a loop over them becomes vector code.
//!
//! They use no fused operation, and give the same bits on every processor.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

const MANTISSA_BITS: u32 = 52;
/// Adding 1.5 × 2⁵² rounds to an integer and leaves that integer in the low bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;

/// eˣ to a relative 1e-13, for x within ±700.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    let rounded = x * LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * LN_2;
    // Taylor's series. Even and odd powers are summed apart, so that neither waits for the other.
    let even = polynomial([1.0, 2.0, 24.0, 720.0, 40_320.0, 3_628_800.0].map(f64::recip), rest * rest);
    let odd = polynomial([1.0, 6.0, 120.0, 5040.0, 362_880.0, 39_916_800.0].map(f64::recip), rest * rest);
    f64::from_bits((even + rest * odd).to_bits().wrapping_add(rounded.to_bits() << MANTISSA_BITS))
}

/// log₂ x to within 1e-10, for a positive normal x.
#[inline(always)]
pub fn log2(x: f64) -> f64 {
    // x is a power of two times a mantissa between √½ and √2.
    let (one, least) = (1.0_f64.to_bits(), FRAC_1_SQRT_2.to_bits());
    let shifted = x.to_bits().wrapping_add(one - least);
    let exponent = f64::from_bits(ROUNDER.to_bits() + (shifted >> MANTISSA_BITS)) - (ROUNDER + 1023.0);
    let mantissa = f64::from_bits(least + shifted % (1 << MANTISSA_BITS));
    // The series of 2 artanh.
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let series = polynomial([1.0, 3.0, 5.0, 7.0, 9.0, 11.0].map(f64::recip), ratio * ratio);
    exponent + 2.0 * LOG2_E * ratio * series
}

#[inline(always)]
fn polynomial([a, b, c, d, e, f]: [f64; 6], x: f64) -> f64 {
    a + x * (b + x * (c + x * (d + x * (e + x * f))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_match_the_standard_library() {
        for x in (-9000..=9000).map(|step| f64::from(step) * 0.0777) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-13, "exp at {x}");
            assert!((log2(x.exp()) - x.exp().log2()).abs() < 1e-10, "log2 at exp {x}");
        }
    }
}
