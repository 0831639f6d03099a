//! `thetabox-writing essay score`

use std::path::PathBuf;

use serde_json::json;
use thetabox_terminal::print_json;
use thetabox_writing::jobs::essay_score as job;

use super::options::{TableArgs, ToolArgs};
use crate::common::{OutputArgs, SHOWN, or_printed};

/// Score essays, and say what raised or lowered each score
///
/// Prints id and a column for each trait, a row for each essay in the order of the input. An empty, off-topic,
/// wrong-language or padded essay gets no scores, and the column `referred` says why a person must score it.
///
/// The page shows each essay with its scores and its feedback.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  thetabox-writing essay score essays.model new.csv -o scores.xlsx --html feedback.html"
)]
pub struct Args {
    /// A model from `essay train`
    model: PathBuf,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    outputs: OutputArgs,
    /// Write what raised or lowered each score to this .csv or .xlsx file
    #[arg(long, value_name = "FILE")]
    feedback: Option<PathBuf>,
    /// Also score the essays that are referred to a person
    #[arg(long)]
    score_referred: bool,
    /// Print a summary as JSON in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    tools: ToolArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Args { model, feedback, score_referred, .. } = args;
    let (essays, tools, (table, page)) = (args.table.file(), args.tools.files(), args.outputs.split());
    let table = or_printed(table, !args.json);
    let request = job::Request { model, essays, tools, score_referred, table, feedback, page };
    let job::Report { rows, referrals, .. } = job::run(&request, SHOWN)?;
    if args.json {
        let referred: usize = referrals.iter().map(|pair| pair.1).sum();
        print_json(&json!({ "essays": rows.len(), "referred": referred, "referrals": referrals }))?;
    }
    Ok(())
}
