//! `thetabox link`

use std::path::PathBuf;

use anyhow::Context;
use thetabox::Output;
use thetabox::exchange::{self, LinkMethod};
use thetabox::model::Model;
use thetabox::shared::command::{check_output, print_json};
use thetabox::shared::say;

/// Put a finished model on an older model's scale, through their common items
///
/// Items of the same name must be the same question. The result has NEW's items, rescaled, and scores examinees
/// against OLD's population, so its scores compare with OLD's. If you have the new responses,
/// `thetabox train --anchors OLD` is better: it also finds items that drifted, and stops them anchoring.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  thetabox link spring.model autumn.model -o spring-linked.model")]
pub struct Args {
    /// The model to rescale
    new: PathBuf,
    /// The model whose scale is kept
    old: PathBuf,
    /// Where to write the linked model
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// How to choose the slope and intercept
    #[arg(long, value_enum, default_value_t)]
    method: LinkMethod,
    /// Common items that must not hold the link, such as one that has changed or leaked
    #[arg(long, value_name = "ITEMS", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Print the link as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    check_output(&args.output, Output::Model, [&args.new, &args.old])?;
    let (new, mut old) = (Model::load(&args.new)?, Model::load(&args.old)?);
    for name in &args.ignore {
        let known = old.items.iter_mut().find(|known| known.item.name == name.trim());
        let missing = || format!("{} has no item `{name}` to --ignore", args.old.display());
        known.with_context(missing)?.parameters = None;
    }
    let (model, link) = exchange::link(&new, &old, args.method)?;
    model.save(&args.output)?;
    say!(
        "Linked through {} common items by {}: slope {:.4}, intercept {:.4} (old θ = slope × new θ + intercept).",
        link.common_items,
        link.method.title(),
        link.slope,
        link.intercept
    );
    if !link.disagreeing_items.is_empty() {
        say!(
            "note: these items differ widely between the models: {}. They pull on the link; if one has changed or leaked, link again with --ignore and its name.",
            link.disagreeing_items.join(", ")
        );
    }
    if args.json { print_json(&link) } else { Ok(()) }
}
