//! The adaptive engine on a 500-item 2PL bank: agreement with a peer, the price of its rules, and speed.

mod against_peers;
mod pool;
mod real_rows;
mod rules;

use anyhow::Result;
use pool::Pool;

#[derive(clap::Args)]
pub struct Args {
    /// The parts to run; all of them by default
    parts: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Agreement,
    Constraints,
    Criteria,
    Ecpe,
    Peer,
    Speed,
}

pub fn run(args: Args) -> Result<()> {
    let pool = Pool::new();
    let every = <Part as clap::ValueEnum>::value_variants();
    for part in every.iter().filter(|part| args.parts.is_empty() || args.parts.contains(part)) {
        match part {
            Part::Agreement => against_peers::agreement(&pool)?,
            Part::Constraints => rules::constraints(&pool)?,
            Part::Criteria => rules::criteria(&pool)?,
            Part::Ecpe => real_rows::ecpe()?,
            Part::Peer => against_peers::exposure(&pool)?,
            Part::Speed => against_peers::speed(&pool)?,
        }
    }
    Ok(())
}

/// The simulation's speed beside PyPI mirt's.
pub fn speed() -> Result<()> {
    against_peers::speed(&Pool::new())
}

pub fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}
