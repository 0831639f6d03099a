//! What estimation takes and gives.

use serde::{Deserialize, Serialize};

use crate::Curve;

/// An ability and its standard error.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The ability; higher is abler.
    pub theta: f32,
    /// The standard error.
    pub se: f32,
}

/// A score on an item. A score above the item's highest counts as the highest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Response<'a> {
    /// The item.
    pub curve: Curve<'a>,
    /// 0 for wrong, 1 for right, or the points earned.
    pub score: u8,
}

/// The ways to estimate an ability.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// The posterior mean: [`Posterior::eap`](crate::Posterior::eap).
    #[default]
    Eap,
    /// The posterior mode: [`Posterior::map`](crate::Posterior::map).
    Map,
    /// Warm's weighted likelihood: [`Posterior::wle`](crate::Posterior::wle).
    Wle,
    /// The DRM paper's method: [`Network::fold_in`](crate::Network::fold_in).
    FoldIn,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 4] = [Self::Eap, Self::Map, Self::Wle, Self::FoldIn];

    /// The name on the command line and in files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Eap => "eap",
            Self::Map => "map",
            Self::Wle => "wle",
            Self::FoldIn => "fold-in",
        }
    }
}
