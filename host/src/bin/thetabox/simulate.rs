//! `thetabox simulate`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use thetabox::pack::read_responses;
use thetabox::seal::unseal;
use thetabox::shared::command::{check_output, print_json};
use thetabox::simulate::{Examinees, simulate};
use thetabox::{Output, Progress, read_file, write_file};
use thetabox_core::Bank;

use crate::reading::ReadArgs;
use crate::unlocking::Unlocking;

/// Try an exam on simulated or real examinees, with the code that devices run
///
/// Reports error and length by ability, interval coverage, grade accuracy, item exposure, the blueprint as
/// achieved, and where the bank needs more questions.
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
    if let Some(output) = &args.output {
        check_output(
            output,
            Output::Page,
            args.responses.iter().chain([&args.bank]).chain(&args.reading.map),
        )?;
    }
    let bytes = read_file(&args.bank)?;
    let bank = Bank::open(&bytes).with_context(|| args.bank.display().to_string())?;
    // Real answers are scored with the keys, which a sealed bank hides.
    let read = || {
        let plain = unseal(&bank, &args.unlocking.key(&bank, &args.bank)?)?;
        anyhow::Ok(read_responses(&Bank::open(&plain)?, &args.responses, &args.reading.options())?)
    };
    let responses = (!args.responses.is_empty()).then(read).transpose()?;
    let examinees = responses.as_ref().map_or(Examinees::Simulated(args.examinees), Examinees::Real);
    let summary = simulate(&bank, examinees, args.seed, Progress::Shown)?;
    if let Some(output) = &args.output {
        write_file(output, summary.page(&bank)?.as_bytes())?;
    }
    if args.json { print_json(&summary) } else { Ok(write!(std::io::stdout(), "{summary}")?) }
}
