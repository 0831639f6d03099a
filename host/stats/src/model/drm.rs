//! The parts of a model that only a Deep Response Model has.

use serde::{Deserialize, Serialize};
use thetabox_core::Network;
use thetabox_core::format::{CostWeights, Optimiser, Surprise};

use super::OwnedTable;
use crate::{Error, Result};

/// The examinee network, laid out as in [`Network`], and what it learned about the training examinees.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Drm {
    /// See [`Network::first_bias`].
    pub first_bias: OwnedTable<f32>,
    /// See [`Network::hidden`].
    pub hidden: OwnedTable<f32>,
    /// See [`Network::hidden_bias`].
    pub hidden_bias: OwnedTable<f32>,
    /// See [`Network::output`].
    pub output: OwnedTable<f32>,
    /// See [`Network::output_bias`].
    pub output_bias: f32,
    /// The optimiser that trained it.
    pub optimiser: Optimiser,
    /// The examinees' side of the loss that trained it.
    pub examinee_costs: CostWeights,
    /// Each item's extra loss.
    pub item_surprises: OwnedTable<Surprise>,
    /// The network's own output for each training examinee, in order, standardised to mean 0 and SD 1 as in the
    /// paper. With anchors they are weighted likelihood estimates, on the scale of the items.
    pub abilities: Vec<TrainedAbility>,
}

/// A training examinee's ability, as the network gives it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TrainedAbility {
    /// The examinee.
    pub id: String,
    /// The ability; an examinee with no answers has none.
    pub theta: Option<f32>,
}

impl Drm {
    /// The most units that a layer can have.
    pub const MAX_WIDTH: usize = 1024;

    /// The network as the core takes it.
    pub fn network(&self) -> Network<'_> {
        Network {
            first_bias: self.first_bias.view(),
            hidden: self.hidden.view(),
            hidden_bias: self.hidden_bias.view(),
            output: self.output.view(),
            output_bias: self.output_bias,
            optimiser: self.optimiser,
            examinee_costs: self.examinee_costs,
        }
    }

    pub(super) fn check(&self, items: usize) -> Result<()> {
        if self.item_surprises.view().len() != items || self.network().width() > Self::MAX_WIDTH {
            return Err(Error::BadNetwork);
        }
        Ok(self.network().check()?)
    }
}
