//! The error in a scale's origin and unit, in the form in which independent errors add.

use std::ops::Add;

use thetabox_core::ModelKind;
use thetabox_core::format::CalibrationError;

use super::ModelItem;

/// The covariance of a shift and a stretch about the population's mean, in population SDs.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ScaleError {
    pub shift: f64,
    pub cross: f64,
    pub stretch: f64,
}

impl ScaleError {
    /// The part of `error` that items share.
    pub fn of(error: CalibrationError) -> Self {
        let [shift, tilt, stretch, _] = error.parts().map(f64::from);
        Self { shift: shift * shift, cross: shift * tilt, stretch: tilt * tilt + stretch * stretch }
    }

    /// What a scale inherits from the `items` that hold it.
    pub fn held_by<'m>(items: impl Iterator<Item = &'m ModelItem>, kind: ModelKind) -> Self {
        Self::of(CalibrationError::mean(items.map(|item| item.likely_error(kind))))
    }

    /// An item's calibration error: this error of the whole scale, and the item's `own`.
    pub fn with_own(self, own: f64) -> CalibrationError {
        let shift = self.shift.max(0.0).sqrt();
        let tilt = if shift > 0.0 { self.cross / shift } else { 0.0 };
        let stretch = (self.stretch - tilt * tilt).max(0.0).sqrt();
        CalibrationError::new([shift, tilt, stretch, own].map(|part| part as f32))
    }
}

impl Add for ScaleError {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            shift: self.shift + other.shift,
            cross: self.cross + other.cross,
            stretch: self.stretch + other.stretch,
        }
    }
}

impl ModelItem {
    /// Its recorded error, or else that of a scale set by the mean and SD of as many examinees as answered it.
    pub(crate) fn likely_error(&self, kind: ModelKind) -> CalibrationError {
        if self.calibration_error != CalibrationError::default() || self.answered == 0 {
            return self.calibration_error;
        }
        let each = 1.0 / self.answered as f64;
        // A Rasch model takes its unit from its slopes, which are not estimated.
        let stretch = if kind == ModelKind::Rasch { 0.0 } else { 0.5 * each };
        let own = if matches!(kind, ModelKind::Rasch | ModelKind::Drm) { each } else { 2.0 * each };
        ScaleError { shift: each, cross: 0.0, stretch }.with_own(own)
    }
}
