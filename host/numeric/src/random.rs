//! Seeded random draws.

use rand::{Rng, RngExt, SeedableRng};
use rand_distr::StandardNormal;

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

/// Which of so many `shares` a row belongs to. The golden ratio's multiples spread evenly, and fall in step with no
/// rotation of forms.
pub fn share_of(row: u32, shares: u64) -> u64 {
    (u64::from(row.wrapping_mul(0x9E37_79B9)) * shares) >> 32
}
