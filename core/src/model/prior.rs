//! The distribution of ability before any answer.

use core::f32::consts::LOG2_E;

use serde::{Deserialize, Serialize};

use super::{Grid, NODES};
use crate::Error;
use crate::encoding::Table;
use crate::math::clamp;

/// The ability distribution that every examinee is scored against: normal, or any shape given as a table.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Prior<'a> {
    mean: f32,
    sd: f32,
    #[serde(borrow)]
    log_density: Table<'a, f32>,
}

impl<'a> Prior<'a> {
    /// The standard normal distribution.
    pub const STANDARD: Self = Self { mean: 0.0, sd: 1.0, log_density: Table::new(&[]) };

    /// A normal distribution.
    pub fn normal(mean: f32, sd: f32) -> Result<Self, Error> {
        Self { mean, sd, ..Self::STANDARD }.checked()
    }

    /// The same mean and SD with another shape: the log density at each of [`nodes`](Self::nodes), shifted so
    /// that none is above 0. The distribution ends at the first and last node.
    pub fn with_shape(self, log_density: Table<'a, f32>) -> Result<Self, Error> {
        Self { log_density, ..self }.checked()
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        if !(self.mean.abs() <= 100.0 && (0.05..=4.0).contains(&self.sd)) {
            return Err(Error::Parameter("ability must have a mean within ±100 and an SD from 0.05 to 4"));
        }
        let sound = |value: f32| (-1000.0..=0.0).contains(&value);
        if self.is_normal() || (self.log_density.len() == NODES && self.log_density.iter().all(sound)) {
            Ok(self)
        } else {
            Err(Error::Parameter("a tabulated prior needs a log density from −1000 to 0 at each node"))
        }
    }

    /// The mean ability.
    pub fn mean(&self) -> f32 {
        self.mean
    }

    /// The standard deviation of ability.
    pub fn sd(&self) -> f32 {
        self.sd
    }

    /// Whether the distribution is normal, as opposed to tabulated.
    pub fn is_normal(&self) -> bool {
        self.log_density.is_empty()
    }

    /// The 96 abilities at which posteriors are held: an eighth of an SD apart, centred on the mean.
    pub fn nodes(&self) -> impl Iterator<Item = f32> + use<> {
        let grid = self.grid();
        (0..NODES).map(move |node| grid.theta(node as f32))
    }

    /// The log density at `theta`, up to a constant.
    pub fn log_density(&self, theta: f32) -> f32 {
        if self.is_normal() {
            let z = (theta - self.mean) / self.sd;
            return -0.5 * z * z;
        }
        let position = clamp(self.grid().position(theta), 0.0, (NODES - 1) as f32);
        let node = (position as usize).min(NODES - 2);
        let at = |node| self.log_density.get(node).unwrap_or(0.0);
        at(node) + (position - node as f32) * (at(node + 1) - at(node))
    }

    /// The slope of [`log_density`](Self::log_density). For a table it is a central difference, which is continuous.
    pub(crate) fn gradient(&self, theta: f32) -> f32 {
        if self.is_normal() {
            return (self.mean - theta) / (self.sd * self.sd);
        }
        let (grid, step) = (self.grid(), self.grid().step);
        let theta = clamp(theta, grid.theta(0.5), grid.theta(NODES as f32 - 1.5));
        (self.log_density(theta + 0.5 * step) - self.log_density(theta - 0.5 * step)) / step
    }

    /// The lowest and highest possible ability.
    pub(crate) fn support(&self) -> (f32, f32) {
        let grid = self.grid();
        if self.is_normal() {
            (f32::MIN, f32::MAX)
        } else {
            (grid.theta(0.0), grid.theta((NODES - 1) as f32))
        }
    }

    /// Minus the log density, in bits.
    pub(crate) fn surprisal(&self, theta: f32) -> f32 {
        -LOG2_E * self.log_density(theta)
    }

    pub(crate) fn grid(&self) -> Grid {
        Grid { centre: self.mean, step: self.sd / 8.0 }
    }
}
