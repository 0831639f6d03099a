//! `thetabox pack`: a model, questions and rules become a bank.

use std::path::PathBuf;

use anyhow::Result;
use thetabox::jobs::pack as job;
use thetabox_files::text::counted;
use thetabox_terminal::say;

use crate::console::SHOWN;
use crate::unlocking::new_passphrase;

/// Pack a model, questions and rules into the bank that devices read
///
/// Items that calibration flagged stay out, and rules that the bank cannot meet are refused. With no model
/// the bank is a fixed form, scored by its marks, whose answers feed a first `train`.
///
/// Questions and keys are sealed under a passphrase, from THETABOX_PASSPHRASE or a prompt. The office's recovery
/// key opens the bank and its results if that is forgotten.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox pack maths.model --items items.csv --exam exam.toml -o maths.bank
  thetabox pack --items items.csv -o first-form.bank")]
pub struct Args {
    /// A model from `train` or `import`
    #[arg(required_unless_present = "items")]
    model: Option<PathBuf>,
    /// The questions: Moodle XML, QTI, GIFT, Aiken, or a table item,question,option_a,option_b,…,key. Without them the bank can only be simulated
    #[arg(long, value_name = "ITEMS")]
    items: Option<PathBuf>,
    /// Leave out the questions that cannot be asked, and name them
    #[arg(long, requires = "items")]
    skip_unsupported: bool,
    /// The rules: length, topics, exposure, scale and grades. Without them, defaults suit the bank
    #[arg(long, value_name = "exam.toml")]
    exam: Option<PathBuf>,
    /// The bank to write
    #[arg(short, long, value_name = "BANK")]
    output: PathBuf,
    /// Replace a different bank at BANK. Results from a replaced bank can no longer be scored
    #[arg(long)]
    force: bool,
    /// Leave questions, keys and results readable by anyone who has the bank, as for practice
    #[arg(long)]
    unsealed: bool,
    /// The office's recovery key, made if it is not there [default: thetabox/recovery.key in your configuration folder]
    #[arg(long, value_name = "FILE", conflicts_with = "unsealed")]
    recovery_key: Option<PathBuf>,
}

pub fn run(
    Args { model, items, skip_unsupported, exam, output, force, unsealed, recovery_key }: Args,
) -> Result<()> {
    let request =
        job::Request { model, items, skip_unsupported, exam, output, force, unsealed, recovery_key };
    let job::Report { items, written_questions, bytes, is_sealed, .. } =
        job::run(&request, new_passphrase, SHOWN)?;
    let state = if is_sealed { "sealed" } else { "not sealed" };
    let written = match written_questions {
        0 => String::new(),
        count => format!(" and {}", counted(count, "written question")),
    };
    say!("Packed {items} items{written} into {} ({bytes} bytes, {state}).", request.output.display());
    Ok(())
}
