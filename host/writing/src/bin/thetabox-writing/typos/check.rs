//! `thetabox-writing typos check`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use thetabox_terminal::{print_json, say};
use thetabox_writing::jobs::typos_check as job;

use super::model::ModelArgs;
use crate::common::{OutputArgs, SHOWN, or_printed};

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

pub fn run(args: Args) -> anyhow::Result<()> {
    let Args { files, sheet, words, prompt, style: style_in_table, .. } = args;
    let (model, (table, page)) = (args.model.file(), args.outputs.split());
    let table = or_printed(table, args.csv);
    let prints_messages = table.is_none() && page.is_none();
    let with_style = style_in_table || (!args.no_style && (prints_messages || page.is_some() || args.json));
    let request =
        job::Request { model, files, sheet, words, prompt, with_style, style_in_table, table, page };
    let review = job::run(&request, SHOWN)?.review;
    if args.json {
        return print_json(&review);
    }
    if prints_messages {
        let mut out = BufWriter::new(io::stdout());
        write!(out, "{review}")?;
        out.flush()?;
    }
    say!("{}", review.summary());
    Ok(())
}
