//! `thetabox-writing audit`

use std::path::PathBuf;

use thetabox_terminal::{choice, print_json};
use thetabox_writing::audit::{Flag, Method, Options};
use thetabox_writing::jobs::audit as job;

use crate::common::{OutputArgs, SHOWN, or_printed, probability};

const METHODS: [(Method, &str, &str); 7] = [
    (Method::Consensus, "consensus default", "The chance of a slip, given all the other marks"),
    (Method::Ngram, "ngram n-gram", "Logistic regression on character and word n-grams"),
    (Method::BertNn, "bert-nn", "Where a network on the sentence vector disagrees with the marker"),
    (Method::LstmNn, "lstm-nn", "Where an LSTM on the token vectors disagrees with the marker"),
    (Method::Method1, "method-1 method1", "BERT-NN's suspects with a high softmax value"),
    (Method::Method1Lstm, "method-1-lstm", "LSTM-NN's suspects with a high softmax value"),
    (
        Method::Method2,
        "method-2 method2",
        "LSTM-NN's suspects with a low softmax value from BERT-NN trained on all answers",
    ),
];

/// Find the marks of short answers that deserve a second look
///
/// Prints id,question,mark,suspicion,flagged: a row for each answer, most suspect first. The suspicion is the
/// chance that the mark is a slip, judged by how all the other answers were marked. The default method reads
/// Japanese and English, and needs no download.
///
/// The page shows each flagged answer beside similar ones that were marked otherwise.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox-writing audit answers.csv --top 50 --html audit.html -o audit.xlsx
  thetabox-writing audit answers.csv --scheme questions.csv
  thetabox-writing audit answers.csv --method method-2")]
pub struct Args {
    /// A table with the columns id, question, answer and mark; - is standard input
    answers: PathBuf,
    /// The sheet of a workbook, by name or number
    #[arg(long)]
    sheet: Option<String>,
    /// The mark scheme: a table with the columns question, text and model_answers; | separates model answers
    #[arg(long, value_name = "FILE")]
    scheme: Option<PathBuf>,
    #[command(flatten)]
    outputs: OutputArgs,
    /// Flag the N most suspect answers
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Flag every answer with at least this suspicion [default: 0.2, or the chosen method's own rule]
    #[arg(long, value_name = "P", value_parser = probability::<f64>, conflicts_with = "top")]
    threshold: Option<f64>,
    /// How to find suspects. From bert-nn on, these are the methods of Yokoo et al., which need an encoder
    #[arg(long, value_parser = choice(METHODS), default_value_t)]
    method: Method,
    /// The encoder of the paper's methods, by hub name or folder [default: a small multilingual one]
    #[arg(long, value_name = "NAME")]
    encoder: Option<String>,
    /// The softmax value at which methods 1 and 2 cut their suspects
    #[arg(long, value_name = "P", value_parser = probability::<f64>, default_value_t = Options::default().softmax)]
    softmax: f64,
    /// The seed of folds and starting weights; the default method draws nothing
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print a summary as JSON in place of the table
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Args { answers, sheet, scheme, encoder, method, softmax, seed, json, .. } = args;
    let flag = args.top.map(Flag::Top).or(args.threshold.map(Flag::AtLeast)).unwrap_or_default();
    let options = Options { method, flag, encoder: None, softmax, seed };
    let (table, page) = args.outputs.split();
    let request =
        job::Request { answers, sheet, scheme, options, encoder, table: or_printed(table, !json), page };
    let summary = job::run(&request, SHOWN)?.summary;
    if json { print_json(&summary) } else { Ok(()) }
}
