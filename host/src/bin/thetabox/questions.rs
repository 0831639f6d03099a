//! `thetabox questions`: a question file as thetabox reads it.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use thetabox::jobs::questions as job;
use thetabox_terminal::print_json;

use crate::console::{SHOWN, or_printed};

/// Check a question file, and convert it or print it with its keys
///
/// The file is a table, Moodle XML, GIFT, Aiken, or QTI as a file, a folder or a zip. The usual output is an items
/// table with each item's name: edit it to rename items, or to add topics and enemies.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox questions moodle-export.xml -o proof.html
  thetabox questions canvas.zip --skip-unsupported -o quiz.xlsx
  thetabox questions quiz.xlsx -o for-moodle.xml")]
pub struct Args {
    /// The questions
    #[arg(value_name = "ITEMS")]
    items: PathBuf,
    /// Write a table (.csv, .xlsx), Moodle XML (.xml), QTI 2.1 (.zip) or a proof sheet with the keys (.html)
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Leave out the questions that cannot be asked, and name them
    #[arg(long)]
    skip_unsupported: bool,
    /// Print the number of questions, and those left out, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { items, output, skip_unsupported, json }: Args) -> Result<()> {
    let report =
        job::run(&job::Request { items, skip_unsupported, output: or_printed(output, json) }, SHOWN)?;
    if json {
        print_json(
            &json!({ "questions": report.sheet.items.len(), "left_out": report.left_out, "notes": report.notes }),
        )?;
    }
    Ok(())
}
