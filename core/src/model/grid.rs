//! The abilities at which priors are tabulated and posteriors are held.

pub(crate) const NODES: usize = 96;
const MIDDLE: f32 = (NODES - 1) as f32 / 2.0;

/// `NODES` equally spaced abilities.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Grid {
    pub centre: f32,
    pub step: f32,
}

impl Grid {
    pub fn theta(&self, position: f32) -> f32 {
        self.centre + (position - MIDDLE) * self.step
    }

    pub fn position(&self, theta: f32) -> f32 {
        (theta - self.centre) / self.step + MIDDLE
    }
}
