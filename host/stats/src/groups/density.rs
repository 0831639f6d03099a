//! A group's distribution of ability: a normal one, which may be skewed, have other tails, or have two humps.

use std::array::from_fn;

use super::grid::{NODES, STEP, Values, ability_at, node_nearest};

pub const PARAMETERS: usize = 2 + SHAPES;
pub const LOCATION: usize = 0;
/// The parameter that is the logarithm of the spread.
pub const SPREAD: usize = 1;
const SHAPES: usize = 6;
/// The grid cannot hold a narrower distribution.
const LEAST_SD: f64 = 0.12;
const LEAST_MASS: f64 = 1e-17;

/// The location, the spread and the weight of each term of shape. All zero is about the standard normal.
pub type Parameters = [f64; PARAMETERS];

pub struct Density {
    pub mass: Values,
    /// The derivative of the log mass by each parameter.
    pub derivatives: [Values; PARAMETERS],
}

/// The log density at one node, up to a constant.
#[derive(Clone, Copy, Default)]
struct Height {
    value: f64,
    derivatives: Parameters,
}

pub fn variance_of(parameters: &Parameters) -> f64 {
    LEAST_SD * LEAST_SD + (2.0 * parameters[SPREAD]).exp()
}

impl Density {
    pub fn new(parameters: &Parameters) -> Self {
        let heights = heights(parameters);
        let peak = heights.iter().map(|height| height.value).fold(f64::NEG_INFINITY, f64::max);
        let mut mass = heights.map(|height| (height.value - peak).exp());
        let total: f64 = mass.iter().sum();
        mass.iter_mut().for_each(|mass| *mass = (*mass / total).max(LEAST_MASS));
        let centred = |parameter: usize| {
            let mean: f64 =
                heights.iter().zip(mass).map(|(height, mass)| mass * height.derivatives[parameter]).sum();
            Values::from_fn(|node| heights[node].derivatives[parameter] - mean)
        };
        Self { mass: Values::from_fn(|node| mass[node]), derivatives: from_fn(centred) }
    }
}

/// Walks out from the centre, and makes the tails fall. No answer tells an ability of 4 from one of 6, so a tail that
/// was free to rise would carry the mean away.
fn heights(parameters: &Parameters) -> [Height; NODES] {
    let variance = variance_of(parameters);
    let (sd, stretch) = (variance.sqrt(), 1.0 - LEAST_SD * LEAST_SD / variance);
    let distance = |node| (ability_at(node) - parameters[LOCATION]) / sd;
    let free: [Height; NODES] = from_fn(|node| {
        let z = distance(node);
        let mut height = Height { value: -z * z / 2.0, derivatives: Parameters::default() };
        let mut slope = -z;
        for (parameter, (term, term_slope)) in (SPREAD + 1..).zip(shape_terms(z)) {
            height.value += parameters[parameter] * term;
            height.derivatives[parameter] = term;
            slope += parameters[parameter] * term_slope;
        }
        height.derivatives[LOCATION] = -slope / sd;
        height.derivatives[SPREAD] = -slope * z * stretch;
        height
    });
    let (mut heights, centre, run) = (free, node_nearest(parameters[LOCATION]), STEP / sd);
    let rightwards = (centre + 1..NODES).map(|node| (node - 1, node));
    for (inner, outer) in rightwards.chain((0..centre).rev().map(|node| (node + 1, node))) {
        let least_slope = (4.0 * (distance(outer).abs() - run / 2.0 - 2.0)).min(0.5);
        let free_fall = free[inner].value - free[outer].value;
        let fall = free_fall.clamp(least_slope * run, 10.0 * run);
        let mut height = Height { value: heights[inner].value - fall, ..heights[inner] };
        if fall == free_fall {
            let change =
                |parameter: usize| free[outer].derivatives[parameter] - free[inner].derivatives[parameter];
            height.derivatives = from_fn(|parameter| height.derivatives[parameter] + change(parameter));
        } else {
            height.derivatives[SPREAD] += fall * stretch;
        }
        heights[outer] = height;
    }
    heights
}

/// Each term and its slope: a skew, two bends in either tail, and a hump in the middle.
fn shape_terms(z: f64) -> [(f64, f64); SHAPES] {
    let cube = |z: f64| (z * z * z / 6.0, z * z / 2.0);
    let (right, left) = (|knot: f64| cube((z - knot).max(0.0)), |knot: f64| cube((z + knot).min(0.0)));
    let hump = (-z * z).exp();
    [cube(z), right(0.7), left(0.7), right(1.4), left(1.4), (hump, -2.0 * z * hump)]
}

#[cfg(test)]
mod tests {
    use super::super::grid::sum_over_nodes;
    use super::*;

    #[test]
    fn with_no_shape_it_is_normal() {
        let Density { mass, .. } = Density::new(&[0.5, -0.4, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
        let moment = |power| sum_over_nodes(|node| mass.at(node) * (ability_at(node) - 0.5).powi(power));
        let variance = (-0.8_f64).exp() + 0.0144;
        for (power, expected) in [(0, 1.0), (1, 0.0), (2, variance), (3, 0.0), (4, 3.0 * variance * variance)]
        {
            assert!((moment(power) - expected).abs() < 1e-6, "moment {power}");
        }
    }

    #[test]
    fn derivatives_match_finite_differences_where_a_tail_is_held_down() {
        let parameters = [0.31, -0.1, 0.4, 0.3, -0.2, 0.1, 0.2, -0.5];
        let density = Density::new(&parameters);
        for parameter in 0..PARAMETERS {
            let moved = |by: f64| {
                Density::new(&from_fn(|it| parameters[it] + if it == parameter { by } else { 0.0 }))
            };
            let (up, down) = (moved(1e-3), moved(-1e-3));
            let error = sum_over_nodes(|node| {
                let numeric = (up.mass.at(node) - down.mass.at(node)) / 2e-3;
                (numeric - density.mass.at(node) * density.derivatives[parameter].at(node)).abs()
            });
            assert!(error < 5e-3, "parameter {parameter}: {error}");
        }
    }
}
