//! `thetabox summary`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use thetabox::jobs::summary as job;
use thetabox_files::disk::is_page;
use thetabox_terminal::print_json;

use crate::console::{SHOWN, or_printed};
use crate::reading::ReadArgs;

/// Estimate what groups can do: classes, schools, districts.
///
/// Averages of examinees' scores understate every difference, so this works from all of a group's answers together.
/// It prints the --by columns, then n,mean,se,sd and the share at each grade of --exam. The first row is everyone, and
/// each level of --by has its own rows. Small groups borrow strength from the others, and `borrowed` says how much.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox summary maths.model responses.csv --by school,class
  thetabox summary maths.model responses.csv --by class --roster pupils.xlsx --exam exam.toml -o classes.html
  thetabox summary maths.model spring.csv --by school --before autumn.csv --growth pupils.xlsx
  thetabox summary maths.model survey.csv --by region --weight weight --plausible-values values.csv")]
pub struct Args {
    /// A model from `train`, `import` or `link`
    model: PathBuf,
    /// Tables of responses, wide or long, and of marks for written answers; - is standard input
    #[arg(required = true)]
    responses: Vec<PathBuf>,
    /// Columns of the responses or the roster that divide the examinees, the outermost first
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    by: Vec<String>,
    /// A table of ids with such columns
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The scale and the grades [default: mean 500, SD 100, no grades]
    #[arg(long, value_name = "exam.toml")]
    exam: Option<PathBuf>,
    /// The column that says how many people each examinee stands for
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    /// Write the table to this .csv or .xlsx file, or a report with plots to this .html file. Give it twice for both
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// The .html report shows no group with fewer examinees. The table has them all
    #[arg(long, value_name = "N", default_value_t = job::Request::default().min_size, requires = "output")]
    min_size: usize,
    /// Keys, for typed answers, or chosen options that the model has no keys for
    #[arg(long, value_name = "ITEMS")]
    items: Option<PathBuf>,
    /// Print the figures as JSON in place of the table
    #[arg(long)]
    json: bool,
    /// The responses to an earlier exam on the same scale; may be repeated
    #[arg(long, value_name = "RESPONSES", help_heading = "Growth")]
    before: Vec<PathBuf>,
    /// The earlier exam's own model, to which MODEL was anchored or linked
    #[arg(long, value_name = "MODEL", requires = "before", help_heading = "Growth")]
    before_model: Option<PathBuf>,
    /// Write each examinee's growth to this .csv or .xlsx file
    #[arg(long, value_name = "FILE", requires = "before", help_heading = "Growth")]
    growth: Option<PathBuf>,
    /// Write draws from each examinee's posterior to this file, for analysts. They are never a person's score
    #[arg(long, value_name = "FILE", help_heading = "Plausible values")]
    plausible_values: Option<PathBuf>,
    /// How many for each examinee
    #[arg(long, value_name = "N", default_value_t = job::Request::default().draws, requires = "plausible_values", help_heading = "Plausible values")]
    draws: u32,
    /// The same seed gives the same values
    #[arg(long, default_value_t = job::Request::default().seed, requires = "plausible_values", help_heading = "Plausible values")]
    seed: u64,
    #[command(flatten)]
    reading: ReadArgs,
}

pub fn run(args: Args) -> Result<()> {
    let Args {
        model,
        by,
        roster,
        exam,
        weight,
        min_size,
        before,
        before_model,
        growth,
        plausible_values,
        draws,
        seed,
        ..
    } = args;
    let (mut pages, mut tables): (Vec<_>, Vec<_>) = args.output.into_iter().partition(|file| is_page(file));
    ensure!(pages.len() <= 1 && tables.len() <= 1, "--output takes one table and one .html file at most");
    let is_printing_else = [&growth, &plausible_values].into_iter().flatten().any(|file| file == "-");
    let request = job::Request {
        model,
        responses: args.reading.of(args.responses, args.items),
        by,
        weight,
        roster,
        exam,
        before,
        before_model,
        table: or_printed(tables.pop(), args.json || is_printing_else || !pages.is_empty()),
        page: pages.pop(),
        min_size,
        growth,
        plausible_values,
        draws,
        seed,
    };
    let figures = job::run(&request, SHOWN)?.figures;
    if args.json { print_json(&figures) } else { Ok(()) }
}
