//! What stops the firmware.

use thetabox_core::Error;

/// Why the kiosk cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// The core has refused the bank, or the journal has failed.
    #[error(transparent)]
    Core(#[from] Error),
    /// Nothing was written to the `EXAM` partition.
    #[error("there is no bank in flash")]
    NoBank,
    /// The journal is too small for even one sitting.
    #[error("the bank leaves no room for a sitting in flash; pack fewer or shorter questions")]
    NoRoom,
    /// [`Board::random`](crate::board::Board::random) gave nothing.
    #[error("the random source has failed")]
    NoRandomness,
}
