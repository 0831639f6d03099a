//! `thetabox-writing typos`

mod check;
mod evaluate;
mod train;

use std::path::PathBuf;

use anyhow::Result;
use thetabox_writing::jobs::TypoModelFile;

use crate::common::probability;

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

/// The model that a command uses.
#[derive(clap::Args)]
struct ModelArgs {
    /// A model from `typos train`
    model: PathBuf,
    /// In place of the model's own. The default model flags what scores at least this; the trigram and the LSTM
    /// flag a morpheme whose probability is at or under it
    #[arg(long, value_name = "P", value_parser = probability::<f32>)]
    threshold: Option<f32>,
}

impl ModelArgs {
    fn file(self) -> TypoModelFile {
        TypoModelFile { path: self.model, threshold: self.threshold }
    }
}
