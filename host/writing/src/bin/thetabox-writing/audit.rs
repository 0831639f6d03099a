//! `thetabox-writing audit`

use std::path::PathBuf;

use anyhow::ensure;
use thetabox::shared::command::{check_outputs, print_json};
use thetabox::shared::{counted, listed};
use thetabox::tables::Table;
use thetabox::{Output, Progress, write_file};
use thetabox_writing::audit::{Answers, Audit, Flag, Method, Options, Summary, audit};
use thetabox_writing::encoder::Encoder;

use crate::common::{OutputArgs, probability, tell};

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
    #[arg(long, value_enum, default_value_t)]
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
    ensure!(
        args.encoder.is_none() || args.method.needs_encoder(),
        "{} uses no encoder; leave out --encoder, or choose a --method of the paper, such as method-2",
        String::from(args.method)
    );
    let (table, page) = (args.outputs.table(), args.outputs.page());
    let outputs = [(table, Output::Table(&Audit::COLUMNS)), (page, Output::Page)];
    let earlier = check_outputs(&outputs, args.scheme.iter().chain([&args.answers]))?;
    let mut answers = Answers::read(&args.answers, args.sheet.as_deref())?;
    if let Some(scheme) = &args.scheme {
        answers.describe(&Table::read_sheet(scheme, None, &["question", "modelanswers"])?)?;
    }
    earlier.check_answers(
        answers
            .questions
            .iter()
            .flat_map(|question| question.answers.iter().map(|answer| (&*answer.id, &*question.name))),
    )?;
    let repeats = answers.repeated_ids();
    if !repeats.is_empty() {
        tell([format!(
            "These ids have a second answer to one question, and both count: {}.",
            listed(repeats)
        )]);
    }
    let encoder = args.encoder.as_deref().map(Encoder::load).transpose()?;
    let options = Options {
        method: args.method,
        flag: args.top.map(Flag::Top).or(args.threshold.map(Flag::AtLeast)).unwrap_or_default(),
        encoder: encoder.as_ref(),
        softmax: args.softmax,
        seed: args.seed,
    };
    let audit = audit(&answers, &options, Progress::Shown)?;
    tell([note(&audit.summary)]);
    if let Some(page) = page {
        write_file(page, audit.page()?.as_bytes())?;
    }
    if table.is_some() || !args.json {
        audit.write(table)?;
    }
    if args.json { print_json(&audit.summary) } else { Ok(()) }
}

fn note(summary: &Summary) -> String {
    let (answers, questions) = (counted(summary.answers, "answer"), counted(summary.questions, "question"));
    let mut note = format!("{answers} to {questions}; {} flagged", counted(summary.flagged, "mark"));
    if let Some(slips) = summary.expected_slips.filter(|_| summary.flagged > 0) {
        note += &format!(", with about {} expected among them", counted(slips.round() as usize, "slip"));
    }
    if summary.unmarked > 0 {
        note += &format!("; {} not marked yet", counted(summary.unmarked, "answer"));
    }
    note + "."
}
