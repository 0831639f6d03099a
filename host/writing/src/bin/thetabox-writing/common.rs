//! The options and checks that every tool shares.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, ensure};
use thetabox::Output;
use thetabox::shared::command::check_output;
use thetabox::shared::say;
use thetabox::tables::TableWriter;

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

fn is_page(file: &Path) -> bool {
    file.extension()
        .is_some_and(|ending| ["html", "htm"].iter().any(|html| ending.eq_ignore_ascii_case(html)))
}

/// Checks each output that was asked for against the inputs, the files already there, and the other outputs, so that
/// a mistyped name costs no work.
pub fn check_outputs<'i>(
    outputs: &[(Option<&Path>, Output<'_>)],
    inputs: impl IntoIterator<Item = &'i PathBuf> + Clone,
) -> Result<()> {
    let mut files = Vec::new();
    for (file, kind) in outputs.iter().filter_map(|&(file, kind)| Some((file?, kind))) {
        check_output(file, kind, inputs.clone())?;
        let (name, absolute) = (file.display(), std::path::absolute(file)?);
        ensure!(!files.contains(&absolute), "two outputs are both named {name}; give each its own name");
        ensure!(absolute.parent().is_some_and(Path::is_dir), "{name}: its folder does not exist");
        files.push(absolute);
        match kind {
            Output::Page => {
                ensure!(is_page(file), "a browser opens {name} as a page only if its name ends in .html")
            }
            Output::Table(header) if file != "-" => {
                ensure!(!is_page(file), "{name} would hold a table; end its name in .csv or .xlsx");
                // This refuses a format that cannot be written, and makes no file yet.
                TableWriter::create(Some(file), header)?;
            }
            _ => {}
        }
    }
    Ok(())
}

pub fn probability<P: FromStr + Copy + Into<f64>>(text: &str) -> Result<P, &'static str> {
    let is_probability = |number: &P| (0.0..=1.0).contains(&(*number).into());
    text.parse().ok().filter(is_probability).ok_or("give a number from 0 to 1")
}

/// Prints notes to standard error.
pub fn tell(lines: impl IntoIterator<Item = impl AsRef<str>>) {
    lines.into_iter().for_each(|line| say!("{}", line.as_ref()));
}
