//! `thetabox-writing audit`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use thetabox::shared::command::{check_output, print_json};
use thetabox::shared::counted;
use thetabox::tables::Table;
use thetabox::{Output, Progress, write_file};
use thetabox_writing::audit::{Answers, Audit, Flag, Method, Options, Summary, audit};
use thetabox_writing::encoder::Encoder;

/// Find the marks of short answers that deserve a second look
///
/// Prints id,question,mark,suspicion,flagged: a row for each answer, most suspect first. The suspicion is the
/// chance that the mark is a slip, judged by how all the other answers were marked. The default method reads
/// Japanese and English, and needs no download.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox-writing audit answers.csv --top 50 --report audit.html -o audit.xlsx
  thetabox-writing audit answers.csv --questions questions.csv
  thetabox-writing audit answers.csv --method method-2")]
pub struct Args {
    /// A table with the columns id, question, answer and mark; - is standard input
    answers: PathBuf,
    /// A table with the columns question, text and model_answers; | separates model answers
    #[arg(long, value_name = "FILE")]
    questions: Option<PathBuf>,
    /// Write the table to this .csv or .xlsx file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a page that shows each flagged answer beside similar ones marked otherwise
    #[arg(long, visible_alias = "html", value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Flag the N most suspect answers
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Flag every answer with at least this suspicion [default: 0.2, or the chosen method's own rule]
    #[arg(long, value_name = "P", value_parser = probability, conflicts_with = "top")]
    threshold: Option<f64>,
    /// How to find suspects. From bert-nn on, these are the methods of Yokoo et al., which need an encoder
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// The encoder of the paper's methods, by hub name or folder [default: a small multilingual one]
    #[arg(long, value_name = "NAME")]
    encoder: Option<String>,
    /// The softmax value at which methods 1 and 2 cut their suspects
    #[arg(long, value_name = "P", value_parser = probability, default_value_t = Options::default().softmax)]
    softmax: f64,
    /// The seed of folds and starting weights; the default method draws nothing
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print a summary as JSON in place of the table
    #[arg(long)]
    json: bool,
}

fn probability(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).ok_or("give a number from 0 to 1")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    ensure!(
        args.encoder.is_none() || args.method.needs_encoder(),
        "{} uses no encoder; leave out --encoder, or choose a --method of the paper, such as method-2",
        String::from(args.method)
    );
    let inputs = || args.questions.iter().chain([&args.answers]);
    if let Some(output) = &args.output {
        let is_page = output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("html"));
        ensure!(!is_page, "-o takes the table; write the page with --report {}", output.display());
        ensure!(args.report != args.output, "the table and the page need a file each");
        check_output(output, Output::Table(&Audit::COLUMNS), inputs())?;
    }
    if let Some(report) = &args.report {
        check_output(report, Output::Page, inputs())?;
    }
    let mut answers = Answers::read(&args.answers)?;
    if let Some(questions) = &args.questions {
        answers.describe(&Table::read_sheet(questions, None, &["question", "modelanswers"])?)?;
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
    note(&audit.summary)?;
    if let Some(report) = &args.report {
        write_file(report, audit.page()?.as_bytes())?;
    }
    if args.output.is_some() || !args.json {
        audit.write(args.output.as_deref())?;
    }
    if args.json { print_json(&audit.summary) } else { Ok(()) }
}

fn note(summary: &Summary) -> io::Result<()> {
    let (answers, questions) = (counted(summary.answers, "answer"), counted(summary.questions, "question"));
    let mut note = format!("{answers} to {questions}; {} flagged", counted(summary.flagged, "mark"));
    if let Some(slips) = summary.expected_slips.filter(|_| summary.flagged > 0) {
        note += &format!(", with about {} expected among them", counted(slips.round() as usize, "slip"));
    }
    if summary.unmarked > 0 {
        note += &format!("; {} not marked yet", counted(summary.unmarked, "answer"));
    }
    writeln!(io::stderr(), "{note}.")
}
