//! `thetabox family`

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{ArgMatches, FromArgMatches};
use serde_json::json;
use thetabox::collect::Counting;
use thetabox::jobs::family::{self as job, SubjectFiles};
use thetabox::tables::Attempt;
use thetabox_core::FileKind;
use thetabox_files::text::counted;
use thetabox_terminal::{print_json, say};

use crate::console::SHOWN;
use crate::reading::ReadArgs;
use crate::unlocking::Unlocking;

/// Write a sheet for each pupil's family: score, grade, percentile, growth and topics
///
/// Give a model and its responses, or a bank and its results. For several subjects on one sheet, give one after
/// another, each followed by its own options. Pupils are matched by id.
///
/// The page from -o is for printing, and holds every pupil. To send a family a file, use --each or --only.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox family maths.bank results/ --exam exam.toml --roster class.csv -o family.html
  thetabox family maths.model spring.csv --exam exam.toml --items items.csv --before autumn.csv --each families/
  thetabox family maths.model maths.csv --exam maths.toml  reading.bank results/ --exam reading.toml -o family.html")]
#[command(group = clap::ArgGroup::new("outputs").required(true).multiple(true))]
pub struct Args {
    /// A model and its responses, or banks and their results; then any further subject's
    #[arg(required = true, value_name = "MODEL|BANK> <ANSWERS")]
    files: Vec<PathBuf>,
    /// Write every sheet to this page, to print
    #[arg(short, long, value_name = "FILE.html", group = "outputs")]
    output: Option<PathBuf>,
    /// Write a page for each pupil into this folder, to send
    #[arg(long, value_name = "FOLDER", group = "outputs")]
    each: Option<PathBuf>,
    /// Write the topic scores and remarks to this .csv or .xlsx file
    #[arg(long, value_name = "FILE", group = "outputs")]
    topics: Option<PathBuf>,
    /// Write only these pupils' sheets
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    only: Vec<String>,
    /// A table of ids, names and classes
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's columns to show, and to sort by [default: school and class]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', requires = "roster")]
    show: Vec<String>,
    /// The language of thetabox's own words [default: the first exam's]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Those words in a language of your own, or reworded, in a file from `translation`; may be repeated
    #[arg(long = "translation", value_name = "FILE.toml")]
    translations: Vec<PathBuf>,
    #[command(flatten)]
    unlocking: Unlocking,
    /// Print a summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "For the subject that they follow")]
    own: OwnArgs,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten)]
    order: Order,
}

#[derive(clap::Args)]
struct OwnArgs {
    /// The rules: what each grade means, and with a model also the title, language, scale and grades
    #[arg(long, value_name = "exam.toml")]
    exam: Vec<PathBuf>,
    /// With a model, the questions, for their topics and any keys. With a bank, the questions with a key corrected
    #[arg(long, value_name = "FILE")]
    items: Vec<PathBuf>,
    /// The responses or results of an earlier exam, to show growth; may be repeated
    #[arg(long, value_name = "RESPONSES")]
    before: Vec<PathBuf>,
    /// The model or bank of that exam, if it had another. The two scales must be linked
    #[arg(long, value_name = "MODEL", requires = "before")]
    before_model: Vec<PathBuf>,
    /// With a bank, add the marks in this table of written answers; may be repeated
    #[arg(long, value_name = "FILE")]
    marks: Vec<PathBuf>,
    /// With a bank, score every sitting as if these items had not been asked
    #[arg(long, value_name = "ITEM", value_delimiter = ',')]
    drop: Vec<String>,
    /// With a bank, count each pupil's best sitting, in place of the first or that of --count
    #[arg(long, conflicts_with = "count", value_name = "", num_args = 0, default_missing_value = "true")]
    best: Vec<bool>,
}

/// Where each argument stood on the command line, which clap's derived types forget.
struct Order(ArgMatches);

impl FromArgMatches for Order {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|order| *self = order)
    }
}
