//! A simulated examinee.

use thetabox_core::{Bank, ItemId};

/// The deciles' middles under a standard normal distribution.
#[allow(dead_code, reason = "the seeded sittings have abilities of their own")]
pub const ABILITIES: [f32; 10] = [-1.64, -1.04, -0.67, -0.39, -0.13, 0.13, 0.39, 0.67, 1.04, 1.64];

/// A simulated score that depends on the examinee and the item alone.
pub fn score(bank: &Bank<'_>, theta: f32, item: ItemId) -> u8 {
    let mixed = (theta.to_bits() ^ u32::from(item.0)).wrapping_mul(0x9E37_79B1);
    let draw = ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 16) as f32 / 65536.0;
    u8::from(draw < bank.curve(item).unwrap().probability(theta, 1))
}
