//! `thetabox-writing typos train`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::value_parser;
use thetabox::shared::command::{check_outputs, print_json};
use thetabox::shared::say;
use thetabox::{Output, Progress, write_file};
use thetabox_writing::japanese::Dictionary;
use thetabox_writing::typos::{Corpus, Method, Model, Options};

use crate::common::probability;

/// In characters.
const SMALL_CORPUS: u64 = 1_000_000;

/// Learn what sound Japanese looks like
///
/// Give it tens of megabytes of edited prose, as like the texts to check as you can find.
/// docs/reference/typos.md says where to get some.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox-writing typos train wikipedia.txt.xz textbooks.txt -o ja.typos
  thetabox-writing typos train wikipedia.txt.xz --model trigram -o paper.typos")]
pub struct Args {
    /// Text files: plain, or compressed with gzip, xz, bzip2 or zstd
    #[arg(required = true)]
    corpus: Vec<PathBuf>,
    /// Where to write the model
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// How to find typos
    #[arg(long, value_name = "NAME", value_enum, default_value_t)]
    model: Method,
    /// Store this threshold in the model; see `typos check --help`
    #[arg(long, value_name = "P", value_parser = probability::<f32>)]
    threshold: Option<f32>,
    /// For the LSTM: passes over the text [default: 2]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    epochs: Option<u32>,
    /// For the LSTM: sample a larger corpus down to this many morphemes [default: 20000000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=200_000_000))]
    morphemes: Option<u32>,
    /// The same seed gives the same model
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Print a summary as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    check_outputs(&[(Some(&args.output), Output::TypoModel)], &args.corpus)?;
    ensure!(
        args.model == Method::Lstm || args.epochs.or(args.morphemes).is_none(),
        "--epochs and --morphemes are for --model lstm"
    );
    let usual = Options::default();
    let options = Options {
        method: args.model,
        seed: args.seed,
        epochs: args.epochs.unwrap_or(usual.epochs),
        morphemes: args.morphemes.unwrap_or(usual.morphemes),
    };
    let corpus = Corpus::open(&args.corpus)?;
    let mut model = Model::train(&corpus, &Dictionary::installed()?, &options, Progress::Shown)?;
    args.threshold.map(|threshold| model.set_threshold(threshold)).transpose()?;
    let bytes = model.to_bytes()?;
    write_file(&args.output, &bytes)?;
    if args.json {
        return print_json(
            &serde_json::json!({ "model": args.model, "characters": corpus.characters(), "bytes": bytes.len() }),
        );
    }
    let (characters, megabytes) = (thetabox::shared::count(corpus.characters()), bytes.len() as f64 / 1e6);
    let note = format!(
        "Trained the {} model from a corpus of {characters} characters, and wrote {} ({megabytes:.1} MB).",
        args.model,
        args.output.display()
    );
    say!("{note}");
    if corpus.characters() < SMALL_CORPUS {
        say!(
            "That is little text to learn from, so expect it to miss typos; docs/reference/typos.md says where to get more."
        );
    }
    Ok(())
}
