//! Standard setting: from a panel's judgements to an ability, and how well an exam decides who reaches it.

mod decisions;
mod locations;

mod retest;
mod spread;

pub use decisions::{Agreement, Decision};
pub use locations::{CharacteristicCurve, bookmark_location};
pub use retest::{Retest, SIMULATED_EXAMINEES};
pub use spread::Spread;
