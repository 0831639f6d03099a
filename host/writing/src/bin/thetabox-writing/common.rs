//! The options and checks that every tool shares.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use thetabox::shared::command::is_page;
use thetabox::shared::say;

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
    pub fn table(&self) -> Option<&Path> {
        self.output.as_deref().filter(|file| self.html.is_some() || !is_page(file))
    }

    pub fn page(&self) -> Option<&Path> {
        self.html.as_deref().or(self.output.as_deref().filter(|file| is_page(file)))
    }
}

pub fn probability<P: FromStr + Copy + Into<f64>>(text: &str) -> Result<P, &'static str> {
    let is_probability = |number: &P| (0.0..=1.0).contains(&(*number).into());
    text.parse().ok().filter(is_probability).ok_or("give a number from 0 to 1")
}

/// Prints notes to standard error.
pub fn tell(lines: impl IntoIterator<Item = impl AsRef<str>>) {
    lines.into_iter().for_each(|line| say!("{}", line.as_ref()));
}
