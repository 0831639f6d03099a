//! The abilities at which evidence on topics is held, in population SDs from the population's mean.

use std::array::from_fn;

pub(super) const NODES: usize = 49;
const STEP: f64 = 0.25;
/// A normal distribution that is narrower than this falls between the nodes.
pub(super) const LEAST_SD: f64 = 0.15;
/// The logarithm of a ratio that is as good as zero, and still safe to divide by.
const NEGLIGIBLE: f64 = -100.0;

/// A value at each node.
pub(super) type Values = [f64; NODES];

pub(super) const ZEROS: Values = [0.0; NODES];

pub(super) fn at_nodes(of_ability: impl Fn(f64) -> f64) -> Values {
    from_fn(|node| of_ability(STEP * (node as f64 - (NODES / 2) as f64)))
}

pub(super) fn zip(one: &Values, other: &Values, join: impl Fn(f64, f64) -> f64) -> Values {
    from_fn(|node| join(one[node], other[node]))
}

pub(super) fn add(one: Values, other: &Values) -> Values {
    zip(&one, other, |one, other| one + other)
}

pub(super) fn dot(one: &Values, other: &Values) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

pub(super) fn log_normal(mean: f64, sd: f64) -> Values {
    at_nodes(|ability| -0.5 * ((ability - mean) / sd).powi(2))
}

/// The weights that have these logarithms, scaled to add up to 1. None is zero.
pub(super) fn weights(logs: &Values) -> Values {
    let largest = logs.iter().copied().fold(f64::MIN, f64::max);
    let weights = logs.map(|log| (log - largest).max(NEGLIGIBLE).exp());
    let total: f64 = weights.iter().sum();
    weights.map(|weight| weight / total)
}

/// A normal amount that is added to ability.
pub(super) struct Shift(Box<[Values; NODES]>);

impl Shift {
    pub fn new(mean: f64, sd: f64) -> Self {
        Self::weighted(mean, sd, |_| 1.0)
    }

    /// The same, with each amount's chance multiplied by a function of its standard score.
    pub fn weighted(mean: f64, sd: f64, factor: impl Fn(f64) -> f64) -> Self {
        let from = |start: f64| {
            let factors = at_nodes(|ability| factor((ability - start - mean) / sd));
            zip(&weights(&log_normal(start + mean, sd)), &factors, |chance, factor| chance * factor)
        };
        Self(Box::new(at_nodes(|ability| ability).map(from)))
    }

    /// For each ability, the mean of `values` after the shift.
    pub fn average(&self, values: &Values) -> Values {
        from_fn(|node| dot(&self.0[node], values))
    }
}
