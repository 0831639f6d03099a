//! `thetabox compare`

use std::path::PathBuf;

use anyhow::ensure;
use clap::value_parser;
use thetabox::compare::{Candidate, Plan, compare};
use thetabox::shared::command::{check_output, print_json};
use thetabox::shared::say;
use thetabox::tables::Responses;
use thetabox::train::Options;
use thetabox::{Output, Progress};
use thetabox_core::ModelKind;

use crate::calibrating::{CalibrationArgs, kinds};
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

pub fn run(args: Args) -> anyhow::Result<()> {
    if let Some(output) = &args.output {
        check_output(
            output,
            Output::Comparison,
            args.responses.iter().chain(&args.calibration.items).chain(&args.reading.map),
        )?;
    }
    let training = Options { drm: args.drm.settings()?, seed: args.seed, ..args.calibration.training() };
    let reading = args.calibration.read_options(&args.reading, args.models.contains(&ModelKind::Gpcm))?;
    let responses = Responses::read(&args.responses, &reading)?;
    say!("{}", responses.summary());

    let plan = Plan { folds: args.folds, halvings: args.halvings, sample: args.sample, seed: args.seed };
    let comparison = compare(&responses, &args.candidates(&responses, &training)?, &plan, Progress::Shown)?;
    if args.output.is_some() || !args.json {
        comparison.write_table(args.output.as_deref())?;
    }
    for line in comparison.notes.iter().chain([&comparison.recommendation]) {
        say!("{line}");
    }
    if args.json { print_json(&comparison) } else { Ok(()) }
}

impl Args {
    fn candidates(&self, responses: &Responses, training: &Options) -> anyhow::Result<Vec<Candidate>> {
        let named = ModelKind::ALL.into_iter().filter(|kind| self.models.contains(kind));
        let mut candidates: Vec<_> = named.map(|kind| Candidate::new(kind, training)).collect();
        if candidates.is_empty() {
            candidates = Candidate::suiting(responses, training);
        }
        match candidates.iter_mut().find(|candidate| candidate.training.kind == ModelKind::Drm) {
            Some(drm) => drm.raw_outputs = self.raw_drm,
            None => ensure!(
                !self.drm.any_set() && !self.raw_drm,
                "the Deep Response Model's options need drm in --models"
            ),
        }
        Ok(candidates)
    }
}
