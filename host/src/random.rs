//! Seeded random draws.

use rand::{Rng, RngExt, SeedableRng};
use rand_distr::StandardNormal;
use thetabox_core::Curve;

/// The generator behind every seeded result. Its output is the same on every platform.
pub type Generator = rand_xoshiro::Xoshiro256PlusPlus;

/// One of a seed's independent streams. Giving each examinee their own keeps threads out of the result.
pub fn generator(seed: u64, stream: u64) -> Generator {
    Generator::seed_from_u64(Generator::seed_from_u64(seed).next_u64() ^ stream)
}

/// A draw from a normal distribution.
pub fn normal(generator: &mut Generator, mean: f32, sd: f32) -> f32 {
    mean + sd * generator.sample::<f32, _>(StandardNormal)
}

/// The score of an examinee of ability `theta` on an item.
#[inline]
pub fn draw_score(generator: &mut Generator, curve: &Curve<'_>, theta: f32) -> u8 {
    let mut chance: f32 = generator.random();
    let drawn = (0..curve.highest_score()).find(|&score| {
        chance -= curve.probability(theta, score);
        chance < 0.0
    });
    drawn.unwrap_or(curve.highest_score())
}
