//! `thetabox-writing essay`

mod evaluate;
mod features;
mod options;
mod score;
mod train;

/// Score essays on several traits, as your own markers did
///
/// Train on essays that markers have scored, check the agreement with `evaluate`, and then score new ones. The default
/// model needs no download, in Japanese or English.
#[derive(clap::Args)]
#[command(after_help = "Example:
  thetabox-writing essay evaluate scored.csv
  thetabox-writing essay train scored.csv -o essays.model
  thetabox-writing essay score essays.model new.csv -o scores.xlsx --html feedback.html")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Train(train::Args),
    Score(score::Args),
    Evaluate(evaluate::Args),
    Features(features::Args),
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.command {
        Command::Train(args) => train::run(args),
        Command::Score(args) => score::run(args),
        Command::Evaluate(args) => evaluate::run(args),
        Command::Features(args) => features::run(args),
    }
}
