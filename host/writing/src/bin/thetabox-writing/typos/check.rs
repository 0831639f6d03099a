//! `thetabox-writing typos check`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use thetabox::shared::command::{check_outputs, print_json};
use thetabox::shared::say;
use thetabox::{Output, Progress, write_file};
use thetabox_writing::typos::{Document, Review, SoundWords};

use super::ModelArgs;
use crate::common::OutputArgs;

/// Point at likely typos, and suggest fixes
///
/// Prints a message for each typo and style note, unless a table, a page or JSON is asked for. The table has
/// `id,start,end,found,suggestion,score,kind`: put `suggestion` in place of the characters from `start` up to
/// `end`, counted from 0 in the text as given.
///
/// The page shows each text with its findings highlighted.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox-writing typos check ja.typos essay.txt
  thetabox-writing typos check ja.typos essays.csv --words names.txt --html typos.html
  thetabox-writing typos check ja.typos essays.csv --csv --style")]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Text, or a table with `id,text`, or the written answers from `thetabox collect`; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The sheet of a workbook, by name or number
    #[arg(long)]
    sheet: Option<String>,
    /// Words that are sound, one a line
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// What the writers were asked, which counts as sound; a table's `prompt` column does the same
    #[arg(long, value_name = "TEXT")]
    prompt: Option<String>,
    #[command(flatten)]
    outputs: OutputArgs,
    /// Print the table
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print the findings, and each text's typos per 100 characters, as JSON
    #[arg(long)]
    json: bool,
    /// Put style notes in the table too
    #[arg(long, conflicts_with = "no_style")]
    style: bool,
    /// Leave style notes out of everything
    #[arg(long)]
    no_style: bool,
}

pub fn run(args: Args) -> Result<()> {
    let (model, dictionary) = args.model.load()?;
    let mut documents = Vec::new();
    for file in &args.files {
        documents.extend(Document::read(file, args.sheet.as_deref())?);
    }
    if let Some(prompt) = &args.prompt {
        documents.iter_mut().for_each(|document| document.prompt = format!("{prompt}\n{}", document.prompt));
    }
    let (table_file, page) = (args.outputs.table(), args.outputs.page());
    let outputs = [(table_file, Output::Table(Review::columns(&documents))), (page, Output::Feedback)];
    check_outputs(&outputs, args.files.iter().chain(&args.words).chain([&args.model.model]))?
        .check_answers(documents.iter().map(|it| (&*it.id, it.question.as_deref().unwrap_or_default())))?;
    let sound = args.words.as_deref().map(SoundWords::read).transpose()?.unwrap_or_default();

    let has_table = args.csv || table_file.is_some();
    let with_style = args.style || (!args.no_style && (!has_table || page.is_some() || args.json));
    let review = Review::new(&model, &dictionary, &documents, &sound, with_style, Progress::Shown);
    if let Some(page) = page {
        write_file(page, review.page()?.as_bytes())?;
    }
    if has_table {
        review.write_table(table_file, args.style)?;
    }
    if args.json {
        return print_json(&review);
    }
    if !has_table && page.is_none() {
        let mut out = BufWriter::new(io::stdout());
        write!(out, "{review}")?;
        out.flush()?;
    }
    say!("{}", review.summary());
    Ok(())
}
