//! `thetabox kiosk`: the exam for tablets.

use std::path::PathBuf;

use anyhow::Result;
use thetabox::jobs::kiosk as job;
use thetabox_terminal::say;

use crate::console::SHOWN;
use crate::unlocking::Unlocking;

/// Write the exam as a page for tablets
///
/// The page is one file that needs no network. Copy it to each tablet, open it in the browser and run its device
/// check. On the day, the proctor unlocks it with the bank's passphrase, and afterwards exports the results for
/// `collect`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox kiosk maths.bank -o exam.html
  thetabox kiosk maths.bank -o exam.html --roster class.csv
  thetabox kiosk maths.bank -o exam.html --translation de.toml
  thetabox kiosk maths.bank -o site/maths --web-app")]
pub struct Args {
    /// A bank from `pack`
    bank: PathBuf,
    /// Where to write the page, or the web app's folder
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    /// A table of examinees: `id`, and perhaps `name` and `extra_minutes`. It is sealed into the page, which takes
    /// the passphrase (THETABOX_PASSPHRASE or a prompt)
    #[arg(long, value_name = "TABLE")]
    roster: Option<PathBuf>,
    /// Show examinees their score and grade when they finish
    #[arg(long)]
    show_score: bool,
    /// Write a folder to serve over HTTPS, which works offline after one visit. It is meant for iPads, which do not
    /// run local files; no iPad has been tested
    #[arg(long)]
    web_app: bool,
    /// The page's words in a language of your own, or reworded, in a file from `translation`; may be repeated
    #[arg(long = "translation", value_name = "FILE.toml")]
    translations: Vec<PathBuf>,
    #[command(flatten)]
    unlocking: Unlocking,
}

pub fn run(
    Args { bank, output, roster, show_score, web_app, translations, mut unlocking }: Args,
) -> Result<()> {
    let request = job::Request { bank, roster, show_score, web_app, translations, output };
    let report = job::run(&request, &mut unlocking, SHOWN)?;
    let next = match web_app {
        true => "Serve it over HTTPS; on each tablet, install it and run its device check.",
        false => "Copy it to each tablet, open it in the browser and run its device check.",
    };
    say!("Wrote {}. {next}", request.output.display());
    if !report.is_sealed {
        say!("The bank is unsealed: anyone can read the page's keys and open the proctor's screen.");
    }
    Ok(())
}
