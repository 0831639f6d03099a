//! `thetabox cuts`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;
use thetabox::cuts::{Bookmark, Unit};
use thetabox::jobs::cuts as job;
use thetabox_terminal::{choice, print_json, say};

use crate::console::SHOWN;
use crate::reading::ReadArgs;

const UNITS: [(Unit, &str, &str); 3] = [
    (Unit::Percent, "percent", "From 0 to 100"),
    (Unit::Share, "share", "From 0 to 1"),
    (Unit::Marks, "marks", "From 0 to the item's marks"),
];

/// Turn a panel's bookmarks or Angoff ratings into cut scores
///
/// Prints [grades] for exam.toml. It also gives the panel's spread, the share who would reach each grade, and how often
/// that decision is right. With --booklet the table has pages: panelist,round and a column for each grade. Otherwise it
/// has Angoff ratings: item and a column for each panelist, and perhaps round and grade.
#[derive(clap::Args)]
#[command(
    allow_missing_positional = true,
    after_help = "Examples:
  thetabox cuts maths.model booklet-bookmarks.xlsx --booklet booklet.html --exam exam.toml -o cuts.html
  thetabox cuts maths.model ratings.csv --responses responses.csv
  thetabox cuts ratings.csv --items quiz.csv --scores scores.xlsx"
)]
pub struct Args {
    /// A model from `train` or `import`. Without one, ratings give cuts in marks
    model: Option<PathBuf>,
    /// The panel's table
    #[arg(required = true)]
    panel: PathBuf,
    /// The booklet that the bookmarks were placed in
    #[arg(long, value_name = "FILE.html")]
    booklet: Option<PathBuf>,
    /// The panel named the first page that is not mastered, in place of the last that is
    #[arg(long, requires = "booklet")]
    first_missed: bool,
    /// What a rating with no % sign is. Needed where more than one would fit
    #[arg(long, value_parser = choice(UNITS), conflicts_with = "booklet")]
    unit: Option<Unit>,
    /// The round that counts [default: each grade's last]
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// Columns, panelists or items of the panel's table to leave out
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    leave_out: Vec<String>,
    /// The sheet of the panel's workbook, by name or by number from 1
    #[arg(long, value_name = "SHEET")]
    panel_sheet: Option<String>,
    /// The exam's rules: its scale, its method, and how it chooses questions
    #[arg(long, value_name = "exam.toml")]
    exam: Option<PathBuf>,
    /// The exam's questions: their marks, topics and keys
    #[arg(long, value_name = "ITEMS")]
    items: Option<PathBuf>,
    /// Try the cuts on these examinees, in place of the model's population; may be repeated
    #[arg(long, value_name = "FILE")]
    responses: Vec<PathBuf>,
    /// With no model, try them on this table from `collect`
    #[arg(long, value_name = "FILE")]
    scores: Option<PathBuf>,
    /// Also write a page for the panel
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,
    /// Print everything as JSON, in place of [grades]
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadArgs,
}

pub fn run(args: Args) -> Result<()> {
    let Args { model, panel, booklet, unit, round, exam, items, responses, scores, reading, .. } = args;
    ensure!(
        !responses.is_empty() || reading == ReadArgs::default(),
        "the options for reading responses go with --responses; the panel's table takes --leave-out and --panel-sheet"
    );
    let request = job::Request {
        model,
        panel,
        sheet: args.panel_sheet,
        ignore: args.leave_out,
        booklet,
        bookmark: if args.first_missed { Bookmark::FirstMissed } else { Bookmark::LastMastered },
        unit,
        round,
        exam,
        responses: reading.of(responses, items),
        scores,
        page: args.output,
    };
    let job::Report { standard, notes } = job::run(&request, SHOWN)?;
    if args.json {
        let mut summary = json!(standard);
        (summary["toml"], summary["notes"]) = (standard.toml().into(), notes.into());
        return print_json(&summary);
    }
    say!("{standard}\n");
    Ok(write!(std::io::stdout(), "{}", standard.toml())?)
}
