//! What calibration produces: item curves, the ability distribution and the DRM's network.

mod curve;
mod grid;
mod network;
mod prior;

use core::fmt;

pub use curve::Curve;
pub(crate) use curve::Shape;
pub(crate) use grid::{Grid, NODES};
pub use network::{CostWeights, Network, Optimiser, Surprise};
pub use prior::Prior;
use serde::{Deserialize, Serialize};

/// The model that the items were calibrated under.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ModelKind {
    /// Two-parameter logistic.
    TwoPl,
    /// Kinoshita and Ueno's Deep Response Model.
    Drm,
    /// Rasch: every discrimination is 1, and the ability SD is fitted.
    Rasch,
    /// Three-parameter logistic, with guessing.
    ThreePl,
    /// Generalised partial credit.
    Gpcm,
}

impl ModelKind {
    /// Every kind.
    pub const ALL: [Self; 5] = [Self::TwoPl, Self::Drm, Self::Rasch, Self::ThreePl, Self::Gpcm];

    /// The name on the command line and in tables.
    pub const fn name(self) -> &'static str {
        match self {
            Self::TwoPl => "2pl",
            Self::Drm => "drm",
            Self::Rasch => "rasch",
            Self::ThreePl => "3pl",
            Self::Gpcm => "gpcm",
        }
    }
}

impl fmt::Display for ModelKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
