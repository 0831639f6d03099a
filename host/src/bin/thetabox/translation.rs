//! `thetabox translation`: the words of pages and slips, to translate or reword.

use std::path::PathBuf;

use anyhow::Result;
use thetabox::jobs::translation as job;
use thetabox_terminal::say;

use crate::console::SHOWN;

/// Write the words of tablets, slips and paper forms to a file, to translate or reword
///
/// For English, and for Arabic, French, Japanese and Spanish, which are model-translated, the file holds what thetabox
/// says. For any other language it holds the English. Edit it in any text editor, and give it to `kiosk`, `print`,
/// `collect` and `score` with --translation.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox translation de -o de.toml
  thetabox kiosk maths.bank -o exam.html --translation de.toml")]
pub struct Args {
    /// A language code, such as de, fr or pt-BR
    language: String,
    /// Where to write the file
    #[arg(short, long, value_name = "FILE.toml")]
    output: PathBuf,
}

pub fn run(Args { language, output }: Args) -> Result<()> {
    let request = job::Request { language, output };
    let edit = if job::run(&request, SHOWN)?.is_translated { "Reword" } else { "Translate" };
    say!(
        "Wrote {}. {edit} what is between the quotes, then give it to `kiosk`, `print`, `collect` and `score` with --translation.",
        request.output.display()
    );
    Ok(())
}
