//! `thetabox pack`: a model, questions and rules become a bank.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use thetabox::model::Model;
use thetabox::pack::{Exam, pack};
use thetabox::tables::{ItemSheet, printable};
use thetabox::{Progress, read_file, write_file};
use thetabox_core::Bank;

use crate::output::protect_inputs;

/// Pack a model, questions and rules into the bank that devices read
///
/// Items that calibration flagged stay out, and rules that the bank cannot meet are refused. With no model
/// the bank is a fixed form, scored by number right, whose answers feed a first `train`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox pack maths.model --items items.csv --exam exam.toml -o maths.bank
  thetabox pack --items items.csv -o first-form.bank")]
pub struct Args {
    /// A model from `train` or `import`
    #[arg(required_unless_present = "items")]
    model: Option<PathBuf>,
    /// The questions: item,question,option_a,option_b,…,key. Without them the bank can only be simulated
    #[arg(long, value_name = "ITEMS")]
    items: Option<PathBuf>,
    /// The rules: length, topics, exposure, scale and grades. Without them, defaults suit the bank
    #[arg(long, value_name = "exam.toml")]
    exam: Option<PathBuf>,
    /// The bank to write
    #[arg(short, long, value_name = "BANK")]
    output: PathBuf,
    /// Replace a different file at BANK. Results from a replaced bank can no longer be scored
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<()> {
    protect_inputs(&args.output, [&args.model, &args.items, &args.exam].into_iter().flatten())?;
    let exam = args.exam.as_deref().map(Exam::read).transpose()?.unwrap_or_default();
    let model = args.model.as_deref().map(Model::load).transpose()?;
    let items = args.items.as_deref().map(ItemSheet::read).transpose()?;
    let packed = pack(model.as_ref(), items.as_ref(), &exam, Progress::Shown)?;
    let name = args.output.display();
    if !args.force && args.output.exists() {
        let existing = read_file(&args.output)?;
        ensure!(
            existing.is_empty() || existing == packed.bytes,
            "{name} already holds something else, and results can be scored only with the bank that was sat; \
             choose another name, or replace it with --force"
        );
    }
    write_file(&args.output, &packed.bytes)?;
    packed.notes.iter().for_each(|note| eprintln!("note: {}", printable(note)));
    let items = Bank::open(&packed.bytes)?.items().len();
    eprintln!("Packed {items} items into {name} ({} bytes).", packed.bytes.len());
    Ok(())
}
