//! A typo model's accuracy on real and injected typos, and what it costs to train, load and run.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use thetabox_files::Progress;
use thetabox_writing::japanese::Dictionary;
use thetabox_writing::typos::{Corpus, Example, Method, Model, Options, SoundWords, evaluate, inject};

use crate::tables::peak_memory;

#[derive(clap::Args)]
pub struct Args {
    /// The model to measure. With --corpus it is trained first, and saved here
    model: PathBuf,
    /// Sound text to train on
    #[arg(long, num_args = 1..)]
    corpus: Vec<PathBuf>,
    /// The kind of model to train
    #[arg(long, value_parser = thetabox_terminal::choice(METHODS), default_value_t)]
    method: Method,
    /// A table of real typos, with `wrong,right`
    #[arg(long)]
    real: Option<PathBuf>,
    /// Sound text that the model has not seen, to put typos into
    #[arg(long, num_args = 1..)]
    inject: Vec<PathBuf>,
    /// Sentences drawn from each of those files
    #[arg(long, default_value_t = 3000)]
    sentences: usize,
    /// Measure at each of these, and not at the model's own threshold
    #[arg(long, num_args = 1..)]
    thresholds: Vec<f32>,
}

const METHODS: [(Method, &str, &str); 3] =
    [(Method::Edits, "edits", ""), (Method::Trigram, "trigram", ""), (Method::Lstm, "lstm", "")];
/// Not the seed of the typos on which the default was tuned.
const INJECTION_SEED: u64 = 2;

pub fn run(args: Args) -> Result<()> {
    let dictionary = Dictionary::installed()?;
    if !args.corpus.is_empty() {
        let (start, options) = (Instant::now(), Options { method: args.method, ..Options::default() });
        Model::train(&Corpus::open(&args.corpus)?, &dictionary, &options, Progress::Hidden)?
            .save(&args.model)?;
        println!("trained in {:.1} s, peak memory {}", start.elapsed().as_secs_f64(), peak_memory());
    }
    let start = Instant::now();
    let mut model = Model::load(&args.model)?;
    let (seconds, megabytes) = (start.elapsed().as_secs_f64(), args.model.metadata()?.len() as f64 / 1e6);
    println!("{} model of {megabytes:.1} MB, loaded in {seconds:.3} s", model.method());

    let mut sets = Vec::new();
    if let Some(table) = &args.real {
        sets.push((table, Example::read(table, Progress::Hidden)?));
    }
    for file in &args.inject {
        let sound = Corpus::open(&[file])?;
        sets.push((file, inject(&sound, &dictionary, args.sentences, INJECTION_SEED, Progress::Hidden)?));
    }
    let thresholds = if args.thresholds.is_empty() { vec![model.threshold()] } else { args.thresholds };
    println!(
        "| set | threshold | precision | recall | F | right fix | false alarms | characters/s | recall by kind |"
    );
    for threshold in thresholds {
        model.set_threshold(threshold)?;
        sets.iter().for_each(|(file, examples)| measure(&model, &dictionary, file, examples));
    }
    Ok(())
}

/// Prints a row. False alarms are per 10,000 characters of the corrected sentences.
fn measure(model: &Model, dictionary: &Dictionary, file: &Path, examples: &[Example]) {
    let sound: String = examples.iter().flat_map(|example| [&example.right, "\n"]).collect();
    let characters = (sound.chars().count() - examples.len()) as f64;
    let start = Instant::now();
    let alarms = model.check(&sound, dictionary, &SoundWords::default()).len() as f64;
    let speed = characters / start.elapsed().as_secs_f64();
    let evaluation = evaluate(model, dictionary, examples, Progress::Hidden).expect("nothing cancels it");
    let all = evaluation.all;
    let kinds =
        evaluation.kinds.iter().map(|(kind, tally)| format!("{kind} {}/{}", tally.hits, tally.errors));
    println!(
        "| {} | {} | {:.3} | {:.3} | {:.3} | {:.2} | {:.1} | {speed:.0} | {} |",
        file.file_stem().unwrap_or_default().display(),
        model.threshold(),
        all.precision(),
        all.recall(),
        all.f(),
        all.right_fix(),
        1e4 * alarms / characters,
        kinds.collect::<Vec<_>>().join(", ")
    );
}
