//! The abilities at which every likelihood and density is taken, in SDs from the mean of the model's population.

use thetabox_numeric::simd::{LANES, Lanes};

pub const NODES: usize = 64;
const REACH: f64 = 6.0;
pub const STEP: f64 = 2.0 * REACH / (NODES - 1) as f64;

pub fn ability_at(node: usize) -> f64 {
    node as f64 * STEP - REACH
}

/// A value at each node.
#[derive(Debug, Clone, Copy, Default)]
pub struct Values(pub [Lanes; NODES / LANES]);

impl Values {
    pub fn from_fn(value: impl Fn(usize) -> f64) -> Self {
        use std::array::from_fn;
        Self(from_fn(|part| Lanes(from_fn(|lane| value(part * LANES + lane) as f32))))
    }

    /// The part of each node's cell that lies between two abilities.
    pub fn between(low: f64, high: f64) -> Self {
        let below = |limit: f64, node| ((limit - ability_at(node)) / STEP + 0.5).clamp(0.0, 1.0);
        Self::from_fn(|node| below(high, node) - below(low, node))
    }

    #[inline]
    pub fn at(&self, node: usize) -> f64 {
        self.0[node / LANES].0[node % LANES].into()
    }
}

#[inline]
pub fn sum_over_nodes(term: impl Fn(usize) -> f64) -> f64 {
    (0..NODES).map(term).sum()
}
