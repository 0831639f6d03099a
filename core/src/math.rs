//! The floating-point functions that scores depend on, in one place so that every target uses the same ones.
//!
//! All but `tanh` come from whichever of libm and micromath `benches/run device` finds cheaper on a Cortex-M0 at full
//! precision; docs/measurements/arithmetic.md has the figures. Call micromath through `F32`: where std is linked, its
//! methods on `f32` silently become the platform's.

/// Beyond this logit a probability is within 1e-26 of certain. Clamping keeps information above zero.
const LOGIT_LIMIT: f32 = 60.0;

// micromath's exp takes a fifth more instructions than libm's, and its sqrt is 6% off.
pub(crate) use libm::{expf as exp, sqrtf as sqrt};

/// micromath's takes a third fewer instructions than libm's, and is as accurate.
#[inline]
pub(crate) fn log2(x: f32) -> f32 {
    micromath::F32(x).log2().0
}

/// `(σ(logit), 1 − σ(logit))`, each at full relative precision.
#[inline]
pub(crate) fn logistic_pair(logit: f32) -> (f32, f32) {
    // Positive floats are ordered as their bits are, and `f32::min` is a library call on a Cortex-M.
    let odds = exp(-f32::from_bits(logit.abs().to_bits().min(LOGIT_LIMIT.to_bits())));
    let likelier = 1.0 / (1.0 + odds);
    if logit.is_sign_positive() { (likelier, odds * likelier) } else { (odds * likelier, likelier) }
}

/// Lambert's continued fraction, cut after 11 terms. It is cheaper than a quotient of `exp`, and having no
/// branch or table it runs in vector registers.
#[inline(always)]
pub(crate) fn tanh(x: f32) -> f32 {
    /// The argument at which the truncated fraction reaches 1.
    const LIMIT: f32 = 7.5;
    const FIRST: f32 = 13_749_310_575.0;
    let x = f32::from_bits(x.abs().to_bits().min(LIMIT.to_bits())).copysign(x);
    let s = x * x;
    let odd = ((((s + 2145.0) * s + 675_675.0) * s + 64_324_260.0) * s + 1_964_187_225.0) * s + FIRST;
    let even =
        ((((66.0 * s + 45_045.0) * s + 7_567_560.0) * s + 413_513_100.0) * s + 6_547_290_750.0) * s + FIRST;
    x * odd / even
}

/// `f32::max` without its library call on a Cortex-M. NaN becomes `low`.
#[inline]
pub(crate) fn at_least(x: f32, low: f32) -> f32 {
    if x > low { x } else { low }
}

/// `f32::clamp` without its panic on crossed bounds. NaN becomes `low`.
#[inline]
pub(crate) fn clamp(x: f32, low: f32, high: f32) -> f32 {
    if x > high { high } else { at_least(x, low) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn tanh_matches_libm() {
        for x in (-100_000..100_000).map(|step| step as f32 / 10_000.0).chain([f32::MAX, f32::NEG_INFINITY]) {
            assert!((f64::from(super::tanh(x)) - libm::tanh(x.into())).abs() < 7e-7, "at {x}");
        }
    }
}
