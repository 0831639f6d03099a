//! `thetabox-writing essay evaluate`

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;

use thetabox_terminal::print_json;
use thetabox_writing::essay::Plan;
use thetabox_writing::jobs::essay_evaluate as job;

use super::options::TrainingArgs;
use crate::common::{OutputArgs, SHOWN};

/// Find out how well a model would agree with your markers
///
/// Each essay is scored by a model that was trained without it. For each trait this prints the quadratic weighted kappa
/// (QWK: 1 is perfect, 0 is chance), the shares of equal and adjacent scores, and a confusion matrix.
///
/// The table has each trait's figures, and the page has the matrices too.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox-writing essay evaluate scored.csv --html agreement.html
  thetabox-writing essay evaluate scored.csv --model svr")]
pub struct Args {
    #[command(flatten)]
    outputs: OutputArgs,
    /// Write each essay's scores from the marker and the model to this .csv or .xlsx file
    #[arg(long, value_name = "FILE")]
    scores: Option<PathBuf>,
    /// Parts that the essays are split into; each is held out in turn
    #[arg(long, value_name = "N", default_value_t = Plan::default().folds)]
    folds: usize,
    /// Hold out only the first N parts, to save time
    #[arg(long, value_name = "N")]
    only_folds: Option<NonZero<usize>>,
    /// Use only N essays, drawn at random
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Print every figure as JSON in place of the text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: TrainingArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Args { folds, sample, scores, training, .. } = args;
    let plan = Plan { folds, only_folds: args.only_folds.map(NonZero::get), sample, seed: training.seed };
    let (table, page) = args.outputs.split();
    let request = job::Request { training: training.training()?, plan, table, scores, page };
    let evaluation = job::run(&request, SHOWN)?.evaluation;
    if args.json { print_json(&evaluation) } else { Ok(write!(io::stdout(), "{evaluation}")?) }
}
