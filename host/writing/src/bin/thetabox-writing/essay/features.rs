//! `thetabox-writing essay features`

use std::path::PathBuf;

use thetabox::Output;
use thetabox::shared::command::check_outputs;
use thetabox::tables::{Cell, TableWriter};
use thetabox_writing::essay::{Tools, Traits, paper_features};

use super::options::TableArgs;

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
    let essays = args.table.read(&Traits::Named(Vec::new()))?.essays;
    let (mut header, rows) = paper_features(&essays, &Tools::default())?;
    header.insert(0, "id");
    check_outputs(&[(args.output.as_deref(), Output::Table(&header))], [&args.table.essays])?
        .check_examinees(essays.iter().map(|essay| &*essay.id))?;
    let mut table = TableWriter::create(args.output.as_deref(), &header)?;
    for (essay, row) in essays.iter().zip(rows) {
        table.row([Cell::Text(&essay.id)].into_iter().chain(row.into_iter().map(Cell::Exact)))?;
    }
    Ok(table.finish()?)
}
