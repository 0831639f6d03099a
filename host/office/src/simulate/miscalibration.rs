//! One way in which a bank's scale may be wrong, so that a simulation has the errors that scores allow for.

use thetabox_core::{Bank, ItemId};
use thetabox_numeric::random::{Generator, normal};

/// The u and w of [`CalibrationError`](thetabox_core::format::CalibrationError).
pub(super) struct Miscalibration([f32; 2]);

impl Miscalibration {
    /// A bank that takes its items as known draws nothing, so its seeds give what they always gave.
    pub fn draw(bank: &Bank<'_>, generator: &mut Generator) -> Self {
        let is_known = bank.calibration_error(ItemId(0)).is_none();
        Self([(); 2].map(|()| if is_known { 0.0 } else { normal(generator, 0.0, 1.0) }))
    }

    /// The ability at which the bank's curve for `item` gives the chances of someone whose ability is `theta`.
    pub fn apparent(&self, bank: &Bank<'_>, item: ItemId, theta: f32) -> f32 {
        let Some(error) = bank.calibration_error(item) else { return theta };
        let ([shift, tilt, stretch, _], [u, w], prior) = (error.parts(), self.0, bank.prior());
        theta + shift * u * prior.sd() + (tilt * u + stretch * w) * (theta - prior.mean())
    }
}
