//! `thetabox-writing setup`

use std::path::PathBuf;

use thetabox_terminal::say;
use thetabox_writing::encoder::Encoder;
use thetabox_writing::jobs::setup::{self, Report, Request};

use crate::common::SHOWN;

/// Install the Japanese dictionary, IPADIC, or an encoder, for use without a network
///
/// The dictionary goes in your data folder, or in the file that THETABOX_DICTIONARY names. An encoder goes in
/// Hugging Face's cache, which HF_HOME moves.
#[derive(clap::Args)]
#[command(after_help = format!("Examples:
  thetabox-writing setup
  thetabox-writing setup --from /usr/share/mecab/dic/ipadic
  thetabox-writing setup --encoder {}
  thetabox-writing setup --encoder {}", Encoder::ENGLISH, Encoder::MULTILINGUAL))]
pub struct Args {
    /// IPADIC's archive or unpacked folder, in place of the 12 MB download
    #[arg(long, value_name = "SOURCES")]
    from: Option<PathBuf>,
    /// Download this encoder from the Hugging Face hub, or check one in a folder, in place of the dictionary
    #[arg(long, value_name = "NAME", conflicts_with = "from")]
    encoder: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match setup::run(&args.encoder.map_or(Request::Dictionary(args.from), Request::Encoder), SHOWN)? {
        Report::DictionaryKept(path) => say!("The dictionary is already in {}", path.display()),
        Report::DictionaryInstalled(path) => say!("The dictionary is in {}", path.display()),
        Report::Encoder(encoder) => {
            let (name, width, fingerprint) = (encoder.name(), encoder.width(), encoder.fingerprint());
            say!("{name} is ready for use offline: width {width}, fingerprint {fingerprint}");
        }
    }
    Ok(())
}
