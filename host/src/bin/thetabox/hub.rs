//! `thetabox hub`

use std::path::PathBuf;

use anyhow::Result;
use thetabox::jobs::hub as job;
use thetabox_app::{Class, Server};
use thetabox_terminal::say;

use crate::console::SHOWN;
use crate::office::serve;
use crate::unlocking::Unlocking;

/// Give the exam to a room of tablets over a local network
///
/// Pupils open one address, and you admit and start them from a screen in your browser. Each answer is copied to this
/// computer as it is given, and results arrive by themselves. It needs a hotspot or a router, and no internet. If it
/// stops, run the same command again: the tablets go on meanwhile.
///
/// Standard output has the address of your screen, and then those for tablets.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  thetabox hub maths.bank --roster class.csv\n  thetabox collect maths.bank results"
)]
pub struct Args {
    /// A sealed bank from `pack`
    bank: PathBuf,
    /// The folder that results go to
    #[arg(short, long, value_name = "FOLDER", default_value = "results")]
    output: PathBuf,
    /// A table of examinees: `id`, and perhaps `name` and `extra_minutes`
    #[arg(long, value_name = "TABLE")]
    roster: Option<PathBuf>,
    /// Show examinees their score and grade when they finish
    #[arg(long)]
    show_score: bool,
    /// The port for tablets [default: 8642, or the next that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// The page's words in a language of your own, or reworded, in a file from `translation`; may be repeated
    #[arg(long = "translation", value_name = "FILE.toml")]
    translations: Vec<PathBuf>,
    #[command(flatten)]
    unlocking: Unlocking,
}

pub fn run(
    Args { bank, output, roster, show_score, port, no_open, translations, mut unlocking }: Args,
) -> Result<()> {
    let request = job::Request { bank, roster, show_score, translations, results: output };
    let class = Class::open(job::run(&request, &mut unlocking, SHOWN)?.hub, port)?;
    let addresses = class.addresses();
    let server = Server::bind(&request.results, 0)?.for_class(class);
    say!("Your screen is at the first address below, and tablets open the next. Keep this window open.");
    serve(server, &addresses, no_open)?;
    say!("The class is closed. `thetabox collect` reads its results from {}.", request.results.display());
    Ok(())
}
