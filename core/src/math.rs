//! The floating-point functions that scores depend on, in one place so that every target uses the same ones.
//!
//! Each comes from whichever of libm and micromath `benches/run device` finds cheaper on a Cortex-M0 at full
//! precision; docs/arithmetic.md has the figures. Call micromath through `F32`: where std is linked, its
//! methods on `f32` silently become the platform's.

/// Beyond this logit a probability is within 1e-26 of certain. Clamping keeps information above zero.
const LOGIT_LIMIT: f32 = 60.0;

// micromath's exp is a fifth dearer, and its sqrt is 6% off.
pub(crate) use libm::{expf as exp, sqrtf as sqrt};

/// A third cheaper than libm's, and as accurate.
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

/// Cheaper than libm's, which keeps a relative precision near zero that a network does not need.
#[inline]
pub(crate) fn tanh(x: f32) -> f32 {
    let (up, down) = logistic_pair(2.0 * x);
    up - down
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
