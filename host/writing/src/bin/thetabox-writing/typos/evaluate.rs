//! `thetabox-writing typos evaluate`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use thetabox::shared::command::{check_outputs, print_json};
use thetabox::shared::counted;
use thetabox::shared::say;
use thetabox::tables::{Cell, TableWriter};
use thetabox::{Output, Progress};
use thetabox_writing::typos::{Corpus, Example, Tally, evaluate, inject};

use super::ModelArgs;

const COLUMNS: [&str; 8] = ["kind", "errors", "flags", "hits", "precision", "recall", "f", "right_fix"];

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

pub fn run(args: Args) -> Result<()> {
    let outputs = [
        (args.output.as_deref(), Output::Table(&COLUMNS)),
        (args.injected.as_deref(), Output::Table(&Example::COLUMNS)),
    ];
    check_outputs(&outputs, args.typos.iter().chain(&args.inject).chain([&args.model.model]))?;
    let (model, dictionary) = args.model.load()?;
    let examples = match &args.typos {
        Some(table) => Example::read(table)?,
        None => inject(
            &Corpus::open(&args.inject)?,
            &dictionary,
            args.sentences as usize,
            args.seed,
            Progress::Shown,
        )?,
    };
    ensure!(!examples.is_empty(), "no sentence there has room for a typo; give --inject more text");
    if let Some(file) = &args.injected {
        Example::write(&examples, file)?;
    }
    let evaluation = evaluate(&model, &dictionary, &examples);
    let (all, kinds) = (&evaluation.all, evaluation.kinds.iter().map(|(kind, tally)| (kind.as_str(), tally)));

    if args.output.is_some() || !args.json {
        let mut table = TableWriter::create(args.output.as_deref(), &COLUMNS)?;
        for (kind, tally) in [("all", all)].into_iter().chain(kinds.clone()) {
            let (counts, shares) = figures(tally);
            table
                .row([kind.into()].into_iter().chain(counts.map(Cell::from)).chain(shares.map(Cell::from)))?;
        }
        table.finish()?;
    }
    if args.json {
        let mut summary = as_json(all);
        summary["model"] = json!(model.method());
        summary["kinds"] = kinds.map(|(kind, tally)| (kind, as_json(tally))).collect();
        return print_json(&summary);
    }
    let (errors, false_flags) = (counted(all.errors, "typo"), counted(all.flags - all.hits, "false flag"));
    say!("The {} model found {} of {errors}, with {false_flags}.", model.method(), all.hits);
    Ok(())
}

/// In the order of [`COLUMNS`].
fn figures(tally: &Tally) -> ([usize; 3], [f64; 4]) {
    (
        [tally.errors, tally.flags, tally.hits],
        [tally.precision(), tally.recall(), tally.f(), tally.right_fix()],
    )
}

fn as_json(tally: &Tally) -> Value {
    let (counts, shares) = figures(tally);
    COLUMNS[1..]
        .iter()
        .copied()
        .zip(counts.map(Value::from).into_iter().chain(shares.map(Value::from)))
        .collect()
}
