//! `thetabox-writing essay features`

use std::path::PathBuf;

use thetabox_writing::jobs::essay_features as job;

use super::options::TableArgs;
use crate::common::SHOWN;

/// Print the 29 features that the linear and svr models use
///
/// Japanese needs the dictionary, which `thetabox-writing setup` installs.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  thetabox-writing essay features essays.csv -o features.xlsx")]
pub struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// Write the table to this .csv or .xlsx file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    job::run(&job::Request { essays: args.table.file(), table: args.output.unwrap_or("-".into()) }, SHOWN)?;
    Ok(())
}
