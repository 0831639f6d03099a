//! The error that calibration leaves in an item's curve, and what it adds to a score's.

use serde::{Deserialize, Serialize};

use super::{Estimate, Method};
use crate::Prior;
use crate::encoding::Record;
use crate::math::{at_least, sqrt};

/// Parts are held in fixed point, so that their mean over items does not depend on the items' order.
const UNIT: f32 = 8192.0;

/// How far an item's curve may lie from the true one. The default is an item that is known exactly.
///
/// An error in the scale's origin, unit or links moves all items together, so no number of answers averages it
/// away. At z population SDs from the mean, it moves a curve by `(shift + tilt × z) × u + stretch × z × w`
/// population SDs, where u and w are standard normal. What is left is the item's alone, and adds the share `own`
/// to the error variance of a score.
///
/// ```
/// use thetabox_core::format::CalibrationError;
/// use thetabox_core::{Estimate, Method, Prior};
///
/// let error = CalibrationError::new([0.5, 0.0, 0.0, 0.0]);
/// let widened = error.widen(Estimate { theta: 0.0, se: 0.375 }, &Prior::STANDARD, Method::Wle);
/// assert_eq!(widened.se, 0.625);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(from = "Roots", into = "Roots")]
pub struct CalibrationError([i16; 4]);

/// Files hold each part's signed square root, so that a byte spans samples of ten and of a million.
type Roots = [i8; 4];

impl CalibrationError {
    /// From `[shift, tilt, stretch, own]`, each rounded to what a file can hold, which is within ±2.
    pub fn new(parts: [f32; 4]) -> Self {
        parts.map(|part| libm::roundf(sqrt(part.abs() * UNIT).copysign(part)) as i8).into()
    }

    /// `[shift, tilt, stretch, own]`.
    #[inline]
    pub fn parts(self) -> [f32; 4] {
        self.0.map(|part| f32::from(part) * (1.0 / UNIT))
    }

    /// The share that the item's own error adds to the error variance of a score.
    pub fn own(self) -> f32 {
        let [.., own] = self.parts();
        own
    }

    /// The error of a test made of up to 65,535 `items`.
    #[inline]
    pub fn mean(items: impl IntoIterator<Item = Self>) -> Self {
        let (mut sums, mut count) = ([0_i32; 4], 0_u16);
        for Self(parts) in items {
            sums.iter_mut().zip(parts).for_each(|(sum, part)| *sum = sum.wrapping_add(part.into()));
            count = count.wrapping_add(1);
        }
        Self(sums.map(|sum| (sum / i32::from(count.max(1))) as i16))
    }

    /// `estimate`, which took the items as known, with a standard error that allows for this error in them.
    #[inline]
    pub fn widen(self, estimate: Estimate, prior: &Prior<'_>, method: Method) -> Estimate {
        if self == Self::default() {
            return estimate;
        }
        let (Estimate { theta, se }, [shift, tilt, stretch, own]) = (estimate, self.parts());
        // The share of a score that comes from the items, and not from the prior.
        let reliance = match method {
            Method::Eap | Method::Map => at_least(1.0 - se * se / (prior.sd() * prior.sd()), 0.0),
            Method::Wle | Method::FoldIn => 1.0,
        };
        let distance = theta - prior.mean();
        let (shifted, stretched) = (shift * prior.sd() + tilt * distance, stretch * distance);
        let shared = reliance * reliance * (shifted * shifted + stretched * stretched);
        Estimate { theta, se: sqrt(se * se * (1.0 + reliance * own.abs()) + shared) }
    }
}

impl From<Roots> for CalibrationError {
    #[inline]
    fn from(roots: Roots) -> Self {
        Self(roots.map(|root| i16::from(root) * i16::from(root.unsigned_abs())))
    }
}

impl From<CalibrationError> for Roots {
    fn from(CalibrationError(parts): CalibrationError) -> Self {
        parts.map(|part| (part.unsigned_abs().isqrt() as i16 * part.signum()) as i8)
    }
}

impl Record for CalibrationError {
    const WIDTH: usize = 4;

    #[inline]
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        <[u8; 4]>::take(bytes).map(|roots| roots.map(u8::cast_signed).into())
    }

    fn put(&self, out: &mut impl Extend<u8>) {
        out.extend(Roots::from(*self).map(i8::cast_unsigned));
    }
}
