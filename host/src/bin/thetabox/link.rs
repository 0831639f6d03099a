//! `thetabox link`

use crate::console::SHOWN;
use std::path::PathBuf;

use anyhow::Result;
use thetabox::exchange::LinkMethod;
use thetabox::jobs::link as job;
use thetabox_terminal::{choice, print_json, say};

const METHODS: [(LinkMethod, &str, &str); 3] = [
    (LinkMethod::MeanSigma, "mean-sigma", "Match the mean and SD of the common items' difficulties"),
    (LinkMethod::Haebara, "haebara", "Match each common item's curves"),
    (LinkMethod::StockingLord, "stocking-lord", "Match the expected total score on the common items"),
];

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
    #[arg(long, default_value = "stocking-lord", value_parser = choice(METHODS))]
    method: LinkMethod,
    /// Common items that must not hold the link, such as one that has changed or leaked
    #[arg(long, value_name = "ITEMS", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Print the link as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(Args { new, old, output, method, ignore, json }: Args) -> Result<()> {
    let link = job::run(&job::Request { new, old, method, ignore, output }, SHOWN)?.link;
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
    if json { print_json(&link) } else { Ok(()) }
}
