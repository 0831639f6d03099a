//! `thetabox-writing essay train`

use std::path::PathBuf;

use thetabox::shared::command::{check_outputs, print_json};
use thetabox::shared::counted;
use thetabox::{Output, Progress};
use thetabox_writing::essay::{Model, Trait};

use super::options::TrainingArgs;
use crate::common::tell;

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
    check_outputs(&[(Some(&args.output), Output::EssayModel)], args.training.inputs())?;
    let (options, essays, tools) =
        (args.training.options()?, args.training.read()?, args.training.tools.open(None)?);
    let (model, notes) = Model::train(&essays, &options, &tools.lend(), Progress::Shown)?;
    model.save(&args.output)?;
    let learnt = model.traits().iter().map(|Trait { name, essays, qwk, .. }| {
        format!("{name}: learnt from {}; QWK about {qwk:.2} on those held out.", counted(*essays, "essay"))
    });
    let wrote = format!("Wrote {}.", args.output.display());
    tell(notes.into_iter().chain(learnt).chain([wrote]).chain(model.warnings()));
    if args.json {
        let traits = model.traits().iter();
        let traits: Vec<_> = traits
            .map(|each| serde_json::json!({ "name": each.name, "essays": each.essays, "qwk": each.qwk }))
            .collect();
        print_json(
            &serde_json::json!({ "model": model.method(), "language": model.language(), "traits": traits }),
        )?;
    }
    Ok(())
}
