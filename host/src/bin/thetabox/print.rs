//! `thetabox print`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use thetabox::jobs::print as job;
use thetabox::paper::Design;
use thetabox_files::text::counted;
use thetabox_terminal::{print_json, say};

use crate::console::SHOWN;
use crate::unlocking::Unlocking;

/// Write an exam for paper: a form with its answer sheet, a separate key, and a table to type the answers in
///
/// From a calibrated adaptive bank it chooses the most informative questions that keep to the blueprint, and the key
/// has a table from raw score to scale score. `thetabox score BANK TABLE` scores the typed answers.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox print quiz.bank -o paper.html
  thetabox print maths.bank -o paper.html --forms 3 --length 25
  thetabox score maths.bank paper-answers.xlsx --slips slips.html")]
pub struct Args {
    /// A bank from `pack`
    bank: PathBuf,
    /// The page to print. For paper.html, the key is paper-key.html
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    /// The empty table for the answers, as .xlsx or .csv [default: paper-answers.xlsx, for paper.html]
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// The number of parallel forms. Those of a fixed form differ only in what the exam shuffles or draws [default: 1]
    #[arg(long, value_name = "N")]
    forms: Option<usize>,
    /// The number of questions to choose from a calibrated bank [default: the exam's max_items]
    #[arg(long, value_name = "N")]
    length: Option<usize>,
    /// The most passages to choose them from [default: the exam's max_passages]
    #[arg(long, value_name = "N")]
    passages: Option<usize>,
    /// Also choose questions with recordings, which the proctor plays from the key
    #[arg(long)]
    recordings: bool,
    /// The form's words in a language of your own, or reworded, in a file from `translation`
    #[arg(long = "translation", value_name = "FILE.toml")]
    translations: Vec<PathBuf>,
    #[command(flatten)]
    unlocking: Unlocking,
    /// Print each form's questions as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(mut args: Args) -> Result<()> {
    let Args { bank, output, answers, forms, length, passages, recordings, translations, .. } = args;
    let request = job::Request {
        bank,
        design: Design { forms, length, passages, recordings },
        output,
        answers,
        translations,
    };
    let job::Report { forms, key, answers, .. } = job::run(&request, &mut args.unlocking, SHOWN)?;
    let described =
        forms.iter().map(|(label, names)| format!("{label} ({})", counted(names.len(), "question")));
    say!("Wrote form {} to {}.", Vec::from_iter(described).join(", form "), request.output.display());
    say!("Keep {} from examinees. Type their answers in {}.", key.display(), answers.display());
    if args.json {
        let forms = forms.iter().map(|(label, names)| json!({ "form": label, "questions": names }));
        print_json(
            &json!({ "forms": Vec::from_iter(forms), "key": key.display().to_string(), "answers": answers.display().to_string() }),
        )?;
    }
    Ok(())
}
