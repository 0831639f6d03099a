//! `thetabox inspect`: what a thetabox file holds.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use thetabox::inspect::{describe, outline};
use thetabox::read_file;
use thetabox_core::Bank;
use thetabox_core::format::FileKind;

use crate::output::print_json;

/// Show what a model, a bank or a result holds
///
/// A result is a text file whose last line is a result code. With its bank it is scored again, and shows its
/// items' names, its scale score and its grade. No question or key is ever printed.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox inspect maths.bank
  thetabox inspect result.txt --bank maths.bank --json")]
pub struct Args {
    /// A model, a bank, or a file that ends with a result code
    file: PathBuf,
    /// The bank that a result was sat on
    #[arg(long, value_name = "BANK")]
    bank: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let contents = read_file(&args.file)?;
    ensure!(args.bank.is_none() || FileKind::of(&contents).is_none(), "--bank goes only with a result");
    let bytes = args.bank.as_deref().map(read_file).transpose()?;
    let open = |(bytes, path): (_, &PathBuf)| Bank::open(bytes).with_context(|| path.display().to_string());
    let bank = bytes.as_deref().zip(args.bank.as_ref()).map(open).transpose()?;
    let facts = describe(&contents, bank.as_ref()).with_context(|| args.file.display().to_string())?;
    if args.json { print_json(&facts) } else { Ok(write!(std::io::stdout(), "{}", outline(&facts))?) }
}
