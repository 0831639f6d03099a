//! `thetabox compare`

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use thetabox::compare::Plan;
use thetabox::jobs::compare as job;
use thetabox::train::Options;
use thetabox_core::ModelKind;
use thetabox_terminal::{print_json, say};

use crate::calibrating::{CalibrationArgs, kinds};
use crate::console::{SHOWN, or_printed};
use crate::drm_options::DrmArgs;
use crate::reading::ReadArgs;

/// Find out which model suits your responses.
///
/// Each model predicts answers that it was not trained on (f and auc: higher is better; log_loss: lower), and
/// scores everyone on two random halves of the items (rmse: lower is better; pearson and kendall: higher). The p_
/// columns are Wilcoxon tests against the recommended model, which is the simplest that predicts about as well
/// as the best.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  thetabox compare responses.csv --models 2pl,drm")]
pub struct Args {
    /// Tables of responses, wide or long; - is standard input
    #[arg(required = true)]
    responses: Vec<PathBuf>,
    /// Write the table to this .csv or .xlsx file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The models; partial credit needs gpcm [default: rasch,2pl,3pl,drm]
    #[arg(long, alias = "model", value_delimiter = ',', value_parser = kinds())]
    models: Vec<ModelKind>,
    /// Take the DRM's abilities straight from its network, as its paper does, and not as posterior means
    #[arg(long)]
    raw_drm: bool,
    /// Parts that the responses are split into; each is held out in turn
    #[arg(long, value_name = "N", default_value_t = Plan::default().folds, value_parser = value_parser!(u8).range(2..))]
    folds: u8,
    /// How many times the items are halved; 0 skips that
    #[arg(long, value_name = "N", default_value_t = Plan::default().halvings)]
    halvings: u8,
    /// Use at most this many examinees [default: 5000, or enough for 1000 answers an item]
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    #[command(flatten)]
    calibration: CalibrationArgs,
    /// The seed of the sample, the splits and the DRM's starting weights
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print every figure as JSON in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten)]
    drm: DrmArgs,
}

pub fn run(args: Args) -> Result<()> {
    let request = job::Request {
        drm: args.drm.settings(),
        training: Options { seed: args.seed, ..args.calibration.training() },
        responses: args.reading.of(args.responses, args.calibration.items),
        models: args.models,
        raw_drm: args.raw_drm,
        plan: Plan { folds: args.folds, halvings: args.halvings, sample: args.sample, seed: args.seed },
        output: or_printed(args.output, args.json),
    };
    let comparison = job::run(&request, SHOWN)?.comparison;
    comparison.notes.iter().chain([&comparison.recommendation]).for_each(|line| say!("{line}"));
    if args.json { print_json(&comparison) } else { Ok(()) }
}
