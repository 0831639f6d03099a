//! A group's distribution of ability on the grid: a mean, a spread and a shape.

use std::array::from_fn;

use super::grid::{NODES, Values, ability_at};
use super::shape::{Point, SHAPES, Shape};

pub const PARAMETERS: usize = FIRST_SHAPE + SHAPES;
pub const LOCATION: usize = 0;
/// The parameter that is the logarithm of the spread.
pub const SPREAD: usize = 1;
pub const FIRST_SHAPE: usize = 2;
/// The grid cannot hold a narrower distribution.
const LEAST_SD: f64 = 0.12;
const LEAST_MASS: f64 = 1e-17;

/// The location, the spread and each term of shape. All zero is about the standard normal.
pub type Parameters = [f64; PARAMETERS];

pub struct Density {
    pub mass: Values,
    /// The derivative of the log mass by each parameter.
    pub derivatives: [Values; PARAMETERS],
}

pub fn variance_of(parameters: &Parameters) -> f64 {
    LEAST_SD * LEAST_SD + (2.0 * parameters[SPREAD]).exp()
}

impl Density {
    pub fn new(parameters: &Parameters) -> Self {
        let (shape, variance) =
            (Shape::new(from_fn(|term| parameters[FIRST_SHAPE + term])), variance_of(parameters));
        let (sd, stretch) = (variance.sqrt(), 1.0 - LEAST_SD * LEAST_SD / variance);
        let nodes: [(f64, Parameters); NODES] = from_fn(|node| {
            let z = (ability_at(node) - parameters[LOCATION]) / sd;
            let Point { density, slope, derivatives: [skew, lightness, hump, lean] } = shape.at(z);
            (density, [-slope / sd, -slope * z * stretch, skew, lightness, hump, lean])
        });
        let total: f64 = nodes.iter().map(|(density, _)| density).sum();
        let mass = nodes.map(|(density, _)| density / total);
        let centred = |parameter: usize| {
            let mean: f64 = nodes.iter().zip(mass).map(|((_, by), mass)| mass * by[parameter]).sum();
            Values::from_fn(
                |node| if mass[node] > LEAST_MASS { nodes[node].1[parameter] - mean } else { 0.0 },
            )
        };
        Self { mass: Values::from_fn(|node| mass[node].max(LEAST_MASS)), derivatives: from_fn(centred) }
    }
}

#[cfg(test)]
mod tests {
    use super::super::grid::sum_over_nodes;
    use super::*;

    #[test]
    fn with_no_shape_it_is_normal() {
        let Density { mass, .. } = Density::new(&[0.5, -0.4, 0.0, 0.0, 0.0, 0.0]);
        let moment = |power| sum_over_nodes(|node| mass.at(node) * (ability_at(node) - 0.5).powi(power));
        let variance = (-0.8_f64).exp() + 0.0144;
        for (power, expected) in [(0, 1.0), (1, 0.0), (2, variance), (3, 0.0), (4, 3.0 * variance * variance)]
        {
            assert!((moment(power) - expected).abs() < 1e-5, "moment {power}");
        }
    }

    #[test]
    fn derivatives_match_finite_differences() {
        let parameters = [0.31, -0.1, 0.4, -0.1, -0.8, 0.3];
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
