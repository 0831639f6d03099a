//! `thetabox items`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use thetabox::exchange::{Dialect, ParameterTable};
use thetabox::jobs::items as job;
use thetabox_terminal::{choice, print_json};

use crate::console::{SHOWN, or_printed};

pub const DIALECTS: [(Dialect, &str, &str); 3] = [
    (Dialect::Thetabox, "thetabox", "item,a,b,c, with b1,b2,… for partial credit"),
    (Dialect::Mirt, "mirt", "R's mirt: a1,d,g,u, where d is an intercept"),
    (Dialect::Catr, "catr", "R's catR: a,b,c,d, where d is an upper asymptote"),
];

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
    #[arg(long, default_value = "thetabox", value_parser = choice(DIALECTS), value_name = "TOOL")]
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

pub fn run(Args { model, to, abilities, output, json }: Args) -> Result<()> {
    let model =
        job::run(&job::Request { model, to, abilities, output: or_printed(output, json) }, SHOWN)?.model;
    match &model.drm {
        _ if !json => Ok(()),
        Some(drm) if abilities => print_json(&json!({ "abilities": drm.abilities })),
        _ => print_json(&json!({
            "model": model.kind.name(),
            "provisional": model.is_provisional(),
            "ability_mean": model.population.mean,
            "ability_sd": model.population.sd,
            "notes": model.notes,
            "items": ParameterTable::new(&model, to)?.to_json(),
        })),
    }
}
