//! `thetabox provision`: what each board needs to open a bank.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use thetabox::jobs::provision as job;
use thetabox_terminal::print_json;

use crate::unlocking::Unlocking;

/// Make the provisioning line and the unlock code for each board
///
/// A microcontroller cannot stretch a passphrase, so it holds the bank's key under a long random code. Paste the
/// line into the board's serial port once. Give the code to the proctor, and keep it apart from the board.
///
/// Every run makes new lines and codes. A board whose code is lost takes a new line, and keeps its results.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox provision maths.bank
  thetabox provision maths.bank --boards 30 > boards.txt")]
pub struct Args {
    /// A bank from `pack`
    bank: PathBuf,
    /// The number of boards
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    boards: u16,
    #[command(flatten)]
    unlocking: Unlocking,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(mut args: Args) -> Result<()> {
    let boards =
        job::run(&job::Request { bank: args.bank, boards: args.boards }, &mut args.unlocking)?.boards;
    if args.json {
        return print_json(&json!({ "boards": boards }));
    }
    for (job::Board { unlock_code, line }, number) in boards.iter().zip(1..) {
        let gap = if number > 1 { "\n" } else { "" };
        writeln!(
            std::io::stdout(),
            "{gap}Board {number}\nUnlock code: {unlock_code}\nProvisioning line:\n{line}"
        )?;
    }
    Ok(())
}
