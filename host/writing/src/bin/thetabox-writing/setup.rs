//! `thetabox-writing setup`

use std::path::PathBuf;

use thetabox::shared::say;
use thetabox_writing::encoder::Encoder;
use thetabox_writing::japanese::Dictionary;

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
    match args.encoder {
        Some(name) => encoder(&name),
        None => dictionary(args.from),
    }
}

fn encoder(name: &str) -> anyhow::Result<()> {
    let encoder = Encoder::load(name)?;
    // Only reading a text shows that the tokenizer and the weights work together.
    encoder.sentence_vectors(&["A test. 試験です。"], thetabox::Progress::Hidden)?;
    let (name, width, fingerprint) = (encoder.name(), encoder.width(), encoder.fingerprint());
    say!("{name} is ready for use offline: width {width}, fingerprint {fingerprint}");
    Ok(())
}

fn dictionary(sources: Option<PathBuf>) -> anyhow::Result<()> {
    let path = Dictionary::default_path()?;
    if sources.is_none() {
        if Dictionary::open(&path).is_ok() {
            say!("The dictionary is already in {}", path.display());
            return Ok(());
        }
        say!("Downloading {}", Dictionary::ARCHIVE_URL);
    }
    Dictionary::install(&path, sources.as_deref())?;
    say!("The dictionary is in {}", path.display());
    Ok(())
}
