//! The ability distributions of a model, and how its training went.

use serde::{Deserialize, Serialize};
use thetabox_core::Prior;

use super::OwnedTable;
use crate::Result;

/// An ability distribution.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Population {
    /// The mean.
    pub mean: f32,
    /// The standard deviation.
    pub sd: f32,
    /// Empty for a normal distribution; see [`Prior::with_shape`].
    pub log_density: OwnedTable<f32>,
}

impl Population {
    /// A normal distribution.
    pub fn normal(mean: f32, sd: f32) -> Self {
        Self { mean, sd, log_density: OwnedTable::default() }
    }

    /// The distribution as the core takes it.
    pub fn prior(&self) -> Result<Prior<'_>> {
        Ok(Prior::normal(self.mean, self.sd)?.with_shape(self.log_density.view())?)
    }
}

/// A group of examinees with an ability distribution of its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// The value in the group column, or a description of the form.
    pub name: String,
    /// Its size.
    pub examinees: u64,
    /// Its mean ability.
    pub mean: f32,
    /// Its standard deviation of ability.
    pub sd: f32,
}

/// How training went.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    /// The number of examinees.
    pub examinees: u64,
    /// The number of responses.
    pub responses: u64,
    /// The marginal log-likelihood; for a DRM, that of the responses at the trained abilities.
    pub log_likelihood: f64,
    /// EM steps, or epochs.
    pub iterations: u32,
    /// Whether the estimates had stopped moving.
    pub converged: bool,
}
