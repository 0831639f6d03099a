//! `thetabox-writing setup`

use std::io::{self, Write};
use std::path::PathBuf;

use thetabox_writing::japanese::Dictionary;

/// Install the Japanese dictionary, IPADIC, for use without a network
///
/// It goes in your data folder, or in the file that THETABOX_DICTIONARY names.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox-writing setup
  thetabox-writing setup --from /usr/share/mecab/dic/ipadic")]
pub struct Args {
    /// IPADIC's archive or unpacked folder, in place of the 12 MB download
    #[arg(long, value_name = "SOURCES")]
    from: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let path = Dictionary::default_path()?;
    if args.from.is_none() {
        writeln!(io::stderr(), "Downloading {}", Dictionary::ARCHIVE_URL)?;
    }
    Dictionary::install(&path, args.from.as_deref())?;
    Ok(writeln!(io::stderr(), "The dictionary is in {}", path.display())?)
}
