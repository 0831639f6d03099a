//! `thetabox inspect`: what a thetabox file holds.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use thetabox::inspect::{Facts, outline};
use thetabox::jobs::inspect as job;
use thetabox_terminal::print_json;

use crate::console::SHOWN;
use crate::unlocking::Unlocking;

/// Show what a model, bank, result, journal, provisioning line or recovery key holds
///
/// Each result code in a text file is shown. Results and journals are encrypted, and need their bank
/// and its passphrase. A result is then scored again, and shows every answer. No question is ever printed.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox inspect maths.bank
  thetabox inspect result.txt --bank maths.bank --json")]
pub struct Args {
    /// Any file that thetabox wrote
    file: PathBuf,
    /// The bank that a result or journal belongs to
    #[arg(long, value_name = "BANK")]
    bank: Option<PathBuf>,
    #[command(flatten)]
    unlocking: Unlocking,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(mut args: Args) -> Result<()> {
    let each = job::run(&job::Request { file: args.file, bank: args.bank }, &mut args.unlocking, SHOWN)?.each;
    let faults = each.iter().filter(|facts| facts.0.contains_key("fault")).count();
    if args.json {
        print_json(&Facts::joined(each))?;
    } else {
        write!(std::io::stdout(), "{}", each.iter().map(outline).collect::<Vec<_>>().join("\n"))?;
    }
    ensure!(faults == 0, "{faults} result(s) could not be opened, as shown above");
    Ok(())
}
