//! `thetabox questions`: a question file as thetabox reads it.

use std::path::PathBuf;

use thetabox::tables::ItemSheet;

use crate::output::protect_inputs;

/// Show a question file as thetabox reads it, with each item's name
///
/// The file is a table, or Moodle's GIFT or Aiken. The output is an items table, so this also converts: edit it
/// to rename items, or to add topics and enemies.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox questions moodle-export.txt
  thetabox questions quiz.gift -o items.xlsx")]
pub struct Args {
    /// The questions
    #[arg(value_name = "ITEMS")]
    items: PathBuf,
    /// Write the table to this .csv or .xlsx file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let output = args.output.as_deref();
    output.map(|output| protect_inputs(output, [&args.items])).transpose()?;
    Ok(ItemSheet::read(&args.items)?.write(output)?)
}
