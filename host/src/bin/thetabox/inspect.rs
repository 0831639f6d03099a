//! `thetabox inspect`: what a thetabox file holds.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use thetabox::inspect::{Facts, describe_each, outline};
use thetabox::read_file;
use thetabox_core::{Bank, FileKind};

use crate::unlocking::Unlocking;
use thetabox::shared::command::print_json;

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
    let each = describe_each(&contents, bank.as_ref().zip(key.as_ref()))
        .with_context(|| args.file.display().to_string())?;
    let faults = each.iter().filter(|facts| facts.0.contains_key("fault")).count();
    if args.json {
        print_json(&Facts::joined(each))?;
    } else {
        write!(std::io::stdout(), "{}", each.iter().map(outline).collect::<Vec<_>>().join("\n"))?;
    }
    ensure!(faults == 0, "{faults} result(s) could not be opened, as shown above");
    Ok(())
}
