//! Seeded draws of scores.

use rand::RngExt;
use thetabox_core::Curve;
pub use thetabox_numeric::random::{Generator, generator, normal};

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
