//! `thetabox simulate`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use thetabox::jobs::simulate as job;
use thetabox_terminal::print_json;

use crate::console::SHOWN;
use crate::reading::ReadArgs;
use crate::unlocking::Unlocking;

/// Try an exam on simulated or real examinees, with the code that devices run
///
/// Reports error and length by ability, interval coverage, grade accuracy, item exposure, the passages and
/// words read, the blueprint as achieved, and where the bank needs more questions.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox simulate maths.bank -o simulation.html
  thetabox simulate maths.bank --responses last-year.csv --json")]
pub struct Args {
    /// A bank from `pack`
    bank: PathBuf,
    /// The number of examinees to draw from the model's population
    #[arg(long, value_name = "N", default_value_t = 10_000, conflicts_with = "responses")]
    examinees: usize,
    /// Replay these real answers instead, and compare with each examinee's score on all of them
    #[arg(long, value_name = "FILE", num_args = 1..)]
    responses: Vec<PathBuf>,
    /// The same seed gives the same result
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Also write a report with plots
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten)]
    unlocking: Unlocking,
}

pub fn run(mut args: Args) -> Result<()> {
    let Args { bank, examinees, seed, output: page, .. } = args;
    let request =
        job::Request { bank, examinees, responses: args.reading.of(args.responses, None), seed, page };
    let summary = job::run(&request, &mut args.unlocking, SHOWN)?.summary;
    if args.json { print_json(&summary) } else { Ok(write!(std::io::stdout(), "{summary}")?) }
}
