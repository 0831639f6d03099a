//! `thetabox questions`: a question file as thetabox reads it.

use std::path::PathBuf;

use anyhow::Result;
use thetabox::jobs::questions as job;

use crate::console::{SHOWN, or_printed};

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

pub fn run(Args { items, output }: Args) -> Result<()> {
    job::run(&job::Request { items, output: or_printed(output, false) }, SHOWN)?;
    Ok(())
}
