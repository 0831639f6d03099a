//! `thetabox-writing typos train`

use std::path::PathBuf;

use anyhow::ensure;
use clap::value_parser;
use thetabox_files::text::grouped;
use thetabox_terminal::{choice, print_json, say};
use thetabox_writing::jobs::typos_train as job;
use thetabox_writing::typos::{Method, Options};

use crate::common::{SHOWN, probability};

const METHODS: [(Method, &str, &str); 3] = [
    (Method::Edits, "edits", "Finds the small edit that makes a sentence far more likely, and suggests it"),
    (Method::Trigram, "trigram", "The paper's: flags a morpheme that is rare after the two before it"),
    (Method::Lstm, "lstm", "The paper's: the same, with probabilities from an LSTM over skip-gram vectors"),
];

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
    #[arg(long, value_name = "NAME", value_parser = choice(METHODS), default_value_t)]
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

pub fn run(args: Args) -> anyhow::Result<()> {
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
    let request =
        job::Request { corpus: args.corpus, options, threshold: args.threshold, output: args.output };
    let job::Report { characters, is_corpus_small, bytes, .. } = job::run(&request, SHOWN)?;
    if args.json {
        return print_json(
            &serde_json::json!({ "model": args.model, "characters": characters, "bytes": bytes }),
        );
    }
    let (characters, megabytes) = (grouped(characters as usize), bytes as f64 / 1e6);
    say!(
        "Trained the {} model from a corpus of {characters} characters, and wrote {} ({megabytes:.1} MB).",
        args.model,
        request.output.display()
    );
    if is_corpus_small {
        say!(
            "That is little text to learn from, so expect it to miss typos; docs/reference/typos.md says where to get more."
        );
    }
    Ok(())
}
