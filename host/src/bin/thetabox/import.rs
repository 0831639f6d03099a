//! `thetabox import`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use thetabox::exchange::{Dialect, ImportOptions};
use thetabox::jobs::import as job;
use thetabox_terminal::{choice, print_json, say};

use crate::console::SHOWN;
use crate::items::DIALECTS;

/// Make a model from a table of item parameters
///
/// Reads the table of `thetabox items`, one headed item,discrimination,difficulty,guessing, mirt's
/// coef(fit, simplify = TRUE)$items, or a catR item bank. Items are named in a column `item`, or by R's row names.
/// A row with empty parameters is an item that never counts.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  thetabox import coef.csv --from mirt -o maths.model\n  \
                        thetabox import bank.csv --from catr --scaling 1.7 -o maths.model")]
pub struct Args {
    /// The table of parameters
    table: PathBuf,
    /// Where to write the model
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Whose column layout the table has
    #[arg(long, default_value = "thetabox", value_parser = choice(DIALECTS), value_name = "TOOL")]
    from: Dialect,
    /// The constant in exp(−D·a(θ − b)), if the parameters were made with one: usually 1.7 or 1.702 [default: the
    /// table's scaling, or 1]
    #[arg(long, value_name = "D")]
    scaling: Option<f64>,
    /// The examinees' mean ability [default: the table's ability_mean, or 0]
    #[arg(long, value_name = "MEAN", allow_negative_numbers = true)]
    ability_mean: Option<f32>,
    /// Their standard deviation, which a Rasch model fits [default: the table's ability_sd, or 1]
    #[arg(long, value_name = "SD")]
    ability_sd: Option<f32>,
    /// How far answers on one passage lean on each other, as a variance of θ. The passages are those of --items, or of
    /// a column `passage` [default: the table's testlet_variance, or none]
    #[arg(long, value_name = "VARIANCE")]
    testlet_variance: Option<f32>,
    /// mirt's columns a,b1,b2,… are partial-credit items, not graded ones
    #[arg(long)]
    gpcm: bool,
    /// The lowest value that responses to partial-credit items take: 1 for a scale of 1 to 5
    #[arg(long, value_name = "VALUE", default_value_t = 0, allow_negative_numbers = true)]
    lowest_score: i16,
    /// Keys (a table item,key, GIFT or Aiken), so that the model can score chosen options; and passages
    #[arg(long, value_name = "ITEMS")]
    items: Option<PathBuf>,
    /// Columns that hold no parameter, whatever they look like
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Print a summary as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let Args {
        table,
        output,
        from,
        scaling,
        ability_mean,
        ability_sd,
        testlet_variance,
        gpcm,
        lowest_score,
        items,
        ignore,
        json,
    } = args;
    let options = ImportOptions {
        from,
        scaling,
        ability_mean,
        ability_sd,
        testlet_variance,
        gpcm,
        lowest_score,
        ignore,
        ..ImportOptions::default()
    };
    let model = job::run(&job::Request { table, items, options, output }, SHOWN)?.model;

    let (items, population) = (model.items.len(), &model.population);
    let kept_out = model.items.iter().filter(|item| item.usable_curve().is_none()).count();
    say!(
        "Imported a {} model: {items} items, {kept_out} kept out of exams; ability mean {}, SD {}.",
        model.kind,
        population.mean,
        population.sd
    );
    model.testlets.describe(population.sd).inspect(|line| say!("{line}"));
    model.notes.iter().for_each(|note| say!("note: {note}"));
    if json {
        print_json(&json!({
            "model": model.kind.name(),
            "items": items,
            "kept_out": kept_out,
            "ability_mean": population.mean,
            "ability_sd": population.sd,
        }))?;
    }
    Ok(())
}
