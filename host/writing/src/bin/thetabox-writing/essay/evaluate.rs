//! `thetabox-writing essay evaluate`

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;

use thetabox::shared::command::{check_outputs, print_json};
use thetabox::{Output, Progress, write_file};
use thetabox_writing::essay::{Evaluation, Plan, evaluate};

use super::options::TrainingArgs;
use crate::common::{OutputArgs, tell};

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
    let training = &args.training;
    let outputs = [
        (args.outputs.table(), Output::Table(&Evaluation::COLUMNS)),
        (args.scores.as_deref(), Output::Table(&Evaluation::SCORE_COLUMNS)),
        (args.outputs.page(), Output::Page),
    ];
    let earlier = check_outputs(&outputs, training.inputs())?;
    let (options, essays, tools) = (training.options()?, training.read()?, training.tools.open(None)?);
    earlier.check_answers(essays.essays.iter().map(|essay| (&*essay.id, &*essay.question)))?;
    let plan = Plan {
        folds: args.folds,
        only_folds: args.only_folds.map(NonZero::get),
        sample: args.sample,
        seed: training.seed,
    };
    let evaluation = evaluate(&essays, &plan, &options, &tools.lend(), Progress::Shown)?;
    tell(&evaluation.notes);
    if let Some(file) = args.outputs.table() {
        evaluation.write_table(Some(file))?;
    }
    if let Some(file) = &args.scores {
        evaluation.write_scores(Some(file))?;
    }
    if let Some(file) = args.outputs.page() {
        write_file(file, evaluation.page()?.as_bytes())?;
    }
    if args.json { print_json(&evaluation) } else { Ok(write!(io::stdout(), "{evaluation}")?) }
}
