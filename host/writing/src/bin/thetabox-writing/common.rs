//! The options that every tool shares, and where jobs report to.

use std::path::PathBuf;
use std::str::FromStr;

use thetabox_files::Progress;
use thetabox_files::disk::is_page;
use thetabox_terminal::Console;

use crate::remedies::explain;

pub static CONSOLE: Console = Console::new(explain);
pub const SHOWN: Progress<'_> = Progress::Observed(&CONSOLE);

/// Where a command's table and page go.
#[derive(clap::Args)]
pub struct OutputArgs {
    /// Write the table to this .csv or .xlsx file; a name that ends in .html gets the page
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the page to this file
    #[arg(long, value_name = "FILE.html")]
    html: Option<PathBuf>,
}

impl OutputArgs {
    /// The table's file and the page's.
    pub fn split(self) -> (Option<PathBuf>, Option<PathBuf>) {
        match self {
            Self { output: Some(page), html: None } if is_page(&page) => (None, Some(page)),
            Self { output, html } => (output, html),
        }
    }
}

/// A table with no file goes to standard output, if it is to be printed.
pub fn or_printed(file: Option<PathBuf>, is_printed: bool) -> Option<PathBuf> {
    file.or(is_printed.then(|| "-".into()))
}

pub fn probability<P: FromStr + Copy + Into<f64>>(text: &str) -> Result<P, &'static str> {
    let is_probability = |number: &P| (0.0..=1.0).contains(&(*number).into());
    text.parse().ok().filter(is_probability).ok_or("give a number from 0 to 1")
}
