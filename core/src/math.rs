//! The floating-point functions that scores depend on, in one place so that every target uses the same ones.

/// Beyond this logit a probability is within 1e-26 of certain. Clamping keeps information above zero.
const LOGIT_LIMIT: f32 = 60.0;

pub(crate) use libm::{expf as exp, log2f as log2, sqrtf as sqrt};

/// `(σ(logit), 1 − σ(logit))`, each at full relative precision.
#[inline]
pub(crate) fn logistic_pair(logit: f32) -> (f32, f32) {
    let odds = exp(-logit.abs().min(LOGIT_LIMIT));
    let likelier = 1.0 / (1.0 + odds);
    if logit >= 0.0 { (likelier, odds * likelier) } else { (odds * likelier, likelier) }
}

#[inline]
pub(crate) fn tanh(x: f32) -> f32 {
    let (up, down) = logistic_pair(2.0 * x);
    up - down
}

/// `f32::clamp` without its panic on crossed bounds. NaN becomes `low`.
#[inline]
pub(crate) fn clamp(x: f32, low: f32, high: f32) -> f32 {
    if x > high {
        high
    } else if x > low {
        x
    } else {
        low
    }
}
