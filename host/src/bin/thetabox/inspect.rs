//! `thetabox inspect`: what a thetabox file holds.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use thetabox::inspect::{describe, outline};
use thetabox::read_file;
use thetabox_core::Bank;
use thetabox_core::format::FileKind;

use crate::unlocking::Unlocking;
use thetabox::shared::command::print_json;

/// Show what a model, bank, result, journal, provisioning line or recovery key holds
///
/// A result is a text file with a result code in it. Results and journals are encrypted, and need their bank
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
    let contents = read_file(&args.file)?;
    let stands_alone = matches!(FileKind::of(&contents), Some(FileKind::Model | FileKind::Bank));
    ensure!(args.bank.is_none() || !stands_alone, "--bank goes only with a result or a journal");
    let bytes = args.bank.as_deref().map(read_file).transpose()?;
    let open = |(bytes, path): (_, &PathBuf)| Bank::open(bytes).with_context(|| path.display().to_string());
    let bank = bytes.as_deref().zip(args.bank.as_ref()).map(open).transpose()?;
    let key = bank
        .as_ref()
        .zip(args.bank.as_ref())
        .map(|(bank, path)| args.unlocking.key(bank, path))
        .transpose()?;
    let facts = describe(&contents, bank.as_ref().zip(key.as_ref()))
        .with_context(|| args.file.display().to_string())?;
    if args.json { print_json(&facts) } else { Ok(write!(std::io::stdout(), "{}", outline(&facts))?) }
}
