//! The shapes that a group's distribution may take: the sinh-arcsinh family of Jones and Pewsey (2009), times a hump.

use std::array::from_fn;

/// The skew, the lightness of the tails, a hump or dip in the middle, and its lean. All zero is the normal shape.
pub const SHAPES: usize = 4;
const MOMENT_NODES: usize = 32;
/// In the arcsinh of the variable.
const MOMENT_REACH: f64 = 3.0;
/// Here the density is e⁻¹³⁷, and farther out it would underflow.
const FARTHEST: f64 = 3.5;

/// A shape, moved and stretched to mean 0 and SD 1. Otherwise it would trade off against a group's mean and SD.
pub struct Shape {
    unscaled: Unscaled,
    mean: f64,
    sd: f64,
    mean_derivatives: [f64; SHAPES],
    sd_derivatives: [f64; SHAPES],
}

/// The density at one point, up to a factor, and the derivatives of its logarithm.
pub struct Point {
    pub density: f64,
    pub slope: f64,
    pub derivatives: [f64; SHAPES],
}

struct Unscaled {
    skew: f64,
    power: f64,
    hump: f64,
    lean: f64,
}

impl Shape {
    pub fn new([skew, lightness, hump, lean]: [f64; SHAPES]) -> Self {
        let unscaled = Unscaled { skew, power: lightness.exp(), hump, lean };
        let nodes: [_; MOMENT_NODES] = from_fn(|node| {
            let x = (MOMENT_REACH * (2.0 * node as f64 / (MOMENT_NODES - 1) as f64 - 1.0)).sinh();
            let point = unscaled.at(x);
            (x, point.density * (1.0 + x * x).sqrt(), point.derivatives)
        });
        let total: f64 = nodes.iter().map(|(_, mass, _)| mass).sum();
        let expected = |of: &dyn Fn(f64, &[f64; SHAPES]) -> f64| {
            nodes.iter().map(|(x, mass, derivatives)| mass * of(*x, derivatives)).sum::<f64>() / total
        };
        let mean = expected(&|x, _| x);
        let variance = expected(&|x, _| (x - mean).powi(2));
        let sd = variance.sqrt();
        let of_sd = |term| expected(&|x, by| ((x - mean).powi(2) - variance) * by[term]) / (2.0 * sd);
        let mean_derivatives = from_fn(|term| expected(&|x, by| (x - mean) * by[term]));
        Self { unscaled, mean, sd, mean_derivatives, sd_derivatives: from_fn(of_sd) }
    }

    /// At `z` SDs from the mean.
    pub fn at(&self, z: f64) -> Point {
        let Point { density, slope, derivatives } = self.unscaled.at(self.mean + self.sd * z);
        let moved = |term: usize| self.mean_derivatives[term] + self.sd_derivatives[term] * z;
        Point {
            density,
            slope: slope * self.sd,
            derivatives: from_fn(|term| derivatives[term] + slope * moved(term)),
        }
    }
}

impl Unscaled {
    fn at(&self, x: f64) -> Point {
        let root = (1.0 + x * x).sqrt();
        let stretched = self.power * (x.abs() + root).ln().copysign(x);
        let growth = (stretched - self.skew).clamp(-FARTHEST, FARTHEST).exp();
        let (sinh, cosh) = ((growth - growth.recip()) / 2.0, (growth + growth.recip()) / 2.0);
        let (bell, height, fall) = ((-x * x).exp(), self.hump + self.lean * x, sinh * cosh - sinh / cosh);
        Point {
            density: (bell * height - sinh * sinh / 2.0).exp() * cosh / root,
            slope: bell * (self.lean - 2.0 * x * height) - (fall * self.power + x / root) / root,
            derivatives: [fall, -fall * stretched, bell, x * bell],
        }
    }
}
