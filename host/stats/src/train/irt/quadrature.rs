//! The nodes that ability is integrated over, in each group's own standard units.

use thetabox_numeric::simd::{LANES, Lanes};

use super::problem::Problem;

const HALF_RANGE: f64 = 6.0;
/// 512 nodes resolve a posterior SD of 0.02, which takes some 10,000 answers from one examinee.
const MAX_WIDTH: usize = 32;

pub(super) struct Quadrature {
    pub nodes: Vec<f64>,
    /// The base-2 logarithm of each node's share of the standard normal.
    pub log_weights: Vec<Lanes>,
}

impl Quadrature {
    /// Enough nodes for tests of about this length, if their items are ordinary.
    pub fn for_length(answers: usize) -> Self {
        let posterior_sd = 1.0 / (1.0 + 0.3 * answers as f64).sqrt();
        Self::new((2.0 * HALF_RANGE / (1.15 * posterior_sd) / LANES as f64).ceil() as usize)
    }

    /// The same range with about half as many nodes again, unless this is the finest.
    pub fn finer(&self) -> Option<Self> {
        (self.width() < MAX_WIDTH).then(|| Self::new(self.width() * 3 / 2))
    }

    fn new(width: usize) -> Self {
        let count = width.clamp(2, MAX_WIDTH) * LANES;
        let nodes: Vec<f64> =
            (0..count).map(|node| HALF_RANGE * (2.0 * node as f64 / (count - 1) as f64 - 1.0)).collect();
        let density = |z: f64| (-0.5 * z * z).exp();
        let total: f64 = nodes.iter().copied().map(density).sum();
        let log_weights = lanes(&nodes, |z| (density(z) / total).log2());
        Self { nodes, log_weights }
    }

    /// The number of vectors that a row of values, one a node, takes.
    pub fn width(&self) -> usize {
        self.nodes.len() / LANES
    }

    pub fn spacing(&self) -> f64 {
        self.nodes[1] - self.nodes[0]
    }
}

/// A group's abilities at the nodes: `mean + sd × z`.
pub(super) struct Nodes<'q> {
    pub quadrature: &'q Quadrature,
    pub mean: f64,
    pub sd: f64,
    pub abilities: Vec<f64>,
}

impl<'q> Nodes<'q> {
    pub fn of(problem: &Problem<'_>, x: &[f64], group: usize, quadrature: &'q Quadrature) -> Self {
        let (mean, sd) = (x[problem.mean(group)], x[problem.log_sd(group)].exp());
        Self { quadrature, mean, sd, abilities: quadrature.nodes.iter().map(|z| mean + sd * z).collect() }
    }
}

/// A function of the nodes as a row of vectors.
pub(super) fn lanes(nodes: &[f64], function: impl Fn(f64) -> f64) -> Vec<Lanes> {
    nodes.as_chunks::<LANES>().0.iter().map(|nodes| Lanes(nodes.map(|z| function(z) as f32))).collect()
}
