//! `thetabox kiosk`: the exam for tablets.

use std::path::PathBuf;

use anyhow::{Context, Result};
use thetabox::kiosk::{Page, Roster};
use thetabox::shared::say;
use thetabox::{Output, read_file, write_file};

use crate::unlocking::Unlocking;
use thetabox::shared::command::check_outputs;

/// Write the exam as a page for tablets
///
/// The page is one file that needs no network. Copy it to each tablet, open it in the browser and run its device
/// check. On the day, the proctor unlocks it with the bank's passphrase, and afterwards exports the results for
/// `collect`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox kiosk maths.bank -o exam.html
  thetabox kiosk maths.bank -o exam.html --roster class.csv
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
    #[command(flatten)]
    unlocking: Unlocking,
}

pub fn run(mut args: Args) -> Result<()> {
    let inputs = args.roster.iter().chain([&args.bank]);
    check_outputs(&[((!args.web_app).then_some(&args.output), Output::Page)], inputs)?;
    let bytes = read_file(&args.bank)?;
    let mut page = Page::new(&bytes).with_context(|| args.bank.display().to_string())?;
    page.set_show_score(args.show_score);
    if let Some(path) = &args.roster {
        let roster = Roster::read(path)?;
        page.set_roster(&roster, &args.unlocking.key(page.bank(), &args.bank)?);
    }

    let output = args.output.display();
    if args.web_app {
        page.write_web_app(&args.output)?;
        say!("Wrote {output}. Serve it over HTTPS; on each tablet, install it and run its device check.");
    } else {
        write_file(&args.output, page.to_html()?.as_bytes())?;
        say!("Wrote {output}. Copy it to each tablet, open it in the browser and run its device check.");
    }
    if !page.bank().is_sealed() {
        say!("The bank is unsealed: anyone can read the page's keys and open the proctor's screen.");
    }
    Ok(())
}
