//! `thetabox-writing typos evaluate`

use std::path::PathBuf;

use serde_json::{Value, json};
use thetabox_files::text::counted;
use thetabox_terminal::{print_json, say};
use thetabox_writing::jobs::typos_evaluate::{self as job, Examples};
use thetabox_writing::typos::{Evaluation, Tally};

use super::model::ModelArgs;
use crate::common::{SHOWN, or_printed};

/// Measure a model on sentences whose typos are known
///
/// The model checks both the wrong and the corrected sentences. A flag is right if it touches the typo and is at
/// most 6 characters long, once for each typo; every other flag is false. Gives precision, recall, F, and the
/// share of hits whose suggestion is the right fix, for all typos and for each kind.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox-writing typos evaluate ja.typos corrections.csv
  thetabox-writing typos evaluate ja.typos --inject held-out.txt")]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// A table with `wrong,right`, one typo a row, and optionally `start,end,kind`
    #[arg(required_unless_present = "inject", conflicts_with_all = ["inject", "sentences", "seed", "injected"])]
    typos: Option<PathBuf>,
    /// Put typos into sentences of this sound text instead; the model must not have been trained on it
    #[arg(long, value_name = "CORPUS", num_args = 1..)]
    inject: Vec<PathBuf>,
    /// The most sentences to draw from it
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    sentences: u32,
    /// The same seed gives the same typos
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Write those sentences here, as a table that this command reads
    #[arg(long, value_name = "FILE")]
    injected: Option<PathBuf>,
    /// Write the table to this .csv or .xlsx file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let injected =
        Examples::Injected { corpus: args.inject, sentences: args.sentences as usize, seed: args.seed };
    let request = job::Request {
        model: args.model.file(),
        examples: args.typos.map_or(injected, Examples::Table),
        examples_table: args.injected,
        table: or_printed(args.output, !args.json),
    };
    let job::Report { method, evaluation: Evaluation { all, kinds, .. }, .. } = job::run(&request, SHOWN)?;
    if args.json {
        let mut summary = as_json(&all);
        summary["model"] = json!(method);
        summary["kinds"] = kinds.iter().map(|(kind, tally)| (kind, as_json(tally))).collect();
        return print_json(&summary);
    }
    let (errors, false_flags) = (counted(all.errors, "typo"), counted(all.flags - all.hits, "false flag"));
    say!("The {method} model found {} of {errors}, with {false_flags}.", all.hits);
    Ok(())
}

fn as_json(tally: &Tally) -> Value {
    let (counts, shares) = tally.figures();
    let figures = counts.map(Value::from).into_iter().chain(shares.map(Value::from));
    Evaluation::COLUMNS[1..].iter().copied().zip(figures).collect()
}
