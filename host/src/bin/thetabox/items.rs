//! `thetabox items`

use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::json;
use thetabox::Output;
use thetabox::exchange::{Dialect, ParameterTable};
use thetabox::model::Model;
use thetabox::shared::command::{check_outputs, print_json};
use thetabox::shared::say;
use thetabox::tables::{Cell, TableWriter};

/// List a model's items: parameters, standard errors and flags
///
/// a is the slope, b the difficulty and c the chance of a right guess, in
/// P = c + (1 − c) / (1 + exp(−a(θ − b))), with no factor of 1.7. Partial-credit items have a difficulty for each
/// step: b1, b2, …. n counts the answers behind the estimates. `thetabox import` reads the table back.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  thetabox items maths.model -o parameters.xlsx\n  \
                        thetabox items maths.model --to catr -o bank.csv")]
pub struct Args {
    /// A model from `train`, `import` or `link`
    model: PathBuf,
    /// Whose column layout to write
    #[arg(long, value_enum, default_value_t, value_name = "TOOL")]
    to: Dialect,
    /// List the abilities that a DRM learned for its training examinees instead, as id,theta
    #[arg(long, conflicts_with = "to")]
    abilities: bool,
    /// Write the table to this .csv or .xlsx file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object instead of the table
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let output = args.output.as_deref();
    let kind = if args.abilities { Output::Abilities } else { Output::Parameters };
    let earlier = check_outputs(&[(output, kind)], [&args.model])?;
    let model = Model::load(&args.model)?;
    if args.abilities {
        earlier.check_examinees(model.drm.iter().flat_map(|drm| &drm.abilities).map(|it| &*it.id))?;
        return abilities(&model, output, args.json);
    }
    let table = ParameterTable::new(&model, args.to)?;
    table.notes().iter().for_each(|note| say!("note: {note}"));
    if output.is_some() || !args.json {
        table.write(output)?;
    }
    if args.json {
        print_json(&json!({
            "model": model.kind.name(),
            "provisional": model.is_provisional(),
            "ability_mean": model.population.mean,
            "ability_sd": model.population.sd,
            "notes": model.notes,
            "items": table.to_json(),
        }))?;
    }
    Ok(())
}

fn abilities(model: &Model, output: Option<&Path>, json: bool) -> anyhow::Result<()> {
    let drm = model.drm.as_ref().with_context(|| {
        format!("only a DRM keeps abilities, and this model is {}; use `thetabox score`", model.kind)
    })?;
    if output.is_some() || !json {
        let mut table = TableWriter::create(output, &Output::ABILITY_COLUMNS)?;
        for ability in &drm.abilities {
            table.row([Cell::Text(&ability.id), ability.theta.into()])?;
        }
        table.finish()?;
    }
    if json { print_json(&json!({ "abilities": drm.abilities })) } else { Ok(()) }
}
