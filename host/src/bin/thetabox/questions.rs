//! `thetabox questions`: a question file as thetabox reads it.

use std::path::PathBuf;

use thetabox::Output;
use thetabox::tables::ItemSheet;

use thetabox::shared::command::check_output;

/// Show a question file as thetabox reads it, with each item's name
///
/// The file is a table, or Moodle's GIFT or Aiken. The output is an items table, so this also converts: edit it
/// to rename items, or to add topics and enemies.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox questions moodle-export.txt
  thetabox questions quiz.gift -o quiz.xlsx")]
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
    output.map(|output| check_output(output, Output::Questions, [&args.items])).transpose()?;
    Ok(ItemSheet::read(&args.items)?.write(output)?)
}
