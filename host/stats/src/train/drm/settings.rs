//! The paper's Table 1.

use thetabox_core::format::{CostWeights, Optimiser};

use crate::model::Drm;
use crate::{Error, Result};

/// How a Deep Response Model is trained. The default is the paper's Table 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Settings {
    /// The units in the examinee network's two hidden layers.
    pub examinee_widths: [usize; 2],
    /// The units in the item network's two hidden layers.
    pub item_widths: [usize; 2],
    /// The epochs, μ, ε, α₁ and α₂.
    pub optimiser: Optimiser,
    /// γ₁, γ₂ and the examinees' two thresholds.
    pub examinee_costs: CostWeights,
    /// γ₃, γ₄ and the items' two thresholds.
    pub item_costs: CostWeights,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            examinee_widths: [50; 2],
            item_widths: [50; 2],
            optimiser: Optimiser::default(),
            examinee_costs: CostWeights::default(),
            item_costs: CostWeights::default(),
        }
    }
}

impl Settings {
    /// The same settings with plain cross-entropy: the paper's "DRM w/o cost".
    #[doc(hidden)]
    pub fn without_costs(self) -> Self {
        let free = |costs| CostWeights { right_weight: 0.0, wrong_weight: 0.0, ..costs };
        Self { examinee_costs: free(self.examinee_costs), item_costs: free(self.item_costs), ..self }
    }

    /// Checks that every setting is in its range.
    pub fn check(&self) -> Result<()> {
        let mut widths = self.examinee_widths.into_iter().chain(self.item_widths);
        if let Some(width) = widths.find(|width| !(1..=Drm::MAX_WIDTH).contains(width)) {
            return Err(Error::DrmWidth { units: width, most: Drm::MAX_WIDTH });
        }
        self.optimiser.check()?;
        self.examinee_costs.check()?;
        Ok(self.item_costs.check()?)
    }
}
