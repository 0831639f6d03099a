//! The cap on exposure that a bank gets if its rules state none.

/// The default cap is this many times the mean exposure, which leaves selection room to adapt.
pub(super) const HEADROOM: f32 = 2.5;
/// A tighter default would cost precision and protect little more.
const TIGHTEST_USUAL_RATE: f32 = 0.2;

/// The default cap for a bank in which the most exposed item or passage must reach `load`. At 1 there is none.
pub(super) fn usual_rate(load: f32) -> f32 {
    ((HEADROOM * load * 20.0 - 1e-3).ceil() / 20.0).clamp(TIGHTEST_USUAL_RATE, 1.0)
}
