//! `thetabox-writing typos`

mod check;
mod evaluate;
mod model;
mod train;

use anyhow::Result;

/// Find typos in Japanese, and notes on style
///
/// Train a model once on a large amount of sound text, then check any text with it.
#[derive(clap::Args)]
#[command(after_help = "Example:
  thetabox-writing typos train wikipedia.txt.xz -o ja.typos
  thetabox-writing typos check ja.typos essays.csv --html typos.html")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Train(train::Args),
    Check(check::Args),
    Evaluate(evaluate::Args),
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Train(args) => train::run(args),
        Command::Check(args) => check::run(args),
        Command::Evaluate(args) => evaluate::run(args),
    }
}
