//! `thetabox-writing essay train`

use std::path::PathBuf;

use serde_json::json;
use thetabox_files::text::counted;
use thetabox_terminal::{print_json, say};
use thetabox_writing::essay::Trait;
use thetabox_writing::jobs::essay_train as job;

use super::options::TrainingArgs;
use crate::common::SHOWN;

/// Learn to score essays from ones that markers have scored
///
/// The table has a column for each trait, on any scale. Leave a cell empty where a trait was not scored. Each trait
/// needs 20 scored essays, and does far better with a few hundred.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox-writing essay train scored.csv -o essays.model
  thetabox-writing essay train scored.xlsx --traits content,language -o essays.model")]
pub struct Args {
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Print a summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: TrainingArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let request = job::Request { training: args.training.training()?, output: args.output };
    let model = job::run(&request, SHOWN)?.model;
    for Trait { name, essays, qwk, .. } in model.traits() {
        say!("{name}: learnt from {}; QWK about {qwk:.2} on those held out.", counted(*essays, "essay"));
    }
    say!("Wrote {}.", request.output.display());
    model.warnings().for_each(|warning| say!("{warning}"));
    if args.json {
        let as_json = |each: &Trait| json!({ "name": each.name, "essays": each.essays, "qwk": each.qwk });
        let traits: Vec<_> = model.traits().iter().map(as_json).collect();
        print_json(&json!({ "model": model.method(), "language": model.language(), "traits": traits }))?;
    }
    Ok(())
}
