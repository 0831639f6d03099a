//! `thetabox booklet`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use thetabox::cuts::Design;
use thetabox::jobs::booklet as job;
use thetabox_files::text::counted;
use thetabox_terminal::{print_json, say};

use crate::console::SHOWN;

/// Write an ordered-item booklet, from which a panel sets cut scores by the bookmark method
///
/// It has the items from easiest to hardest, one to a page, with a page for each score of a partial-credit item. It also
/// writes an empty table for the panel's bookmarks, which `thetabox cuts` reads.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox booklet maths.model --items items.csv --exam exam.toml -o booklet.html
  thetabox booklet maths.model --items items.csv --grades pass,merit --length 60 -o booklet.html
  thetabox cuts maths.model booklet-bookmarks.xlsx --booklet booklet.html")]
pub struct Args {
    /// A model from `train` or `import`
    model: PathBuf,
    /// The questions to show, with their keys
    #[arg(long, value_name = "ITEMS")]
    items: Option<PathBuf>,
    /// The page to print
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    /// The empty table for the panel, as .xlsx or .csv [default: booklet-bookmarks.xlsx, for booklet.html]
    #[arg(long, value_name = "FILE")]
    bookmarks: Option<PathBuf>,
    /// Take the title, the scale and the names of the grades from these rules
    #[arg(long, value_name = "exam.toml")]
    exam: Option<PathBuf>,
    /// The grades to set, lowest first [default: those of --exam, or pass]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    grades: Vec<String>,
    /// The response probability: the chance of success at which a page counts as mastered [default: 0.67]
    #[arg(long, visible_alias = "rp", value_name = "P")]
    probability: Option<f64>,
    /// Take only so many items, spread from the easiest to the hardest [default: all]
    #[arg(long, value_name = "N")]
    length: Option<usize>,
    /// Leave out the questions that cannot be shown, in place of stopping
    #[arg(long, requires = "items")]
    skip_unsupported: bool,
    /// Print the pages as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let Args { model, items, output, bookmarks, exam, grades, probability, length, skip_unsupported, json } =
        args;
    let design = Design { probability, length };
    let request = job::Request { model, items, skip_unsupported, exam, grades, design, output, bookmarks };
    let job::Report { booklet, bookmarks, .. } = job::run(&request, SHOWN)?;
    let (label, bookmarks) = (booklet.label(), bookmarks.display().to_string());
    let (items, pages) = (counted(booklet.items(), "item"), counted(booklet.pages.len(), "page"));
    say!(
        "Wrote booklet {label} to {}: {items} on {pages}. Keep it from examinees.",
        request.output.display()
    );
    say!("Type the panel's bookmarks in {bookmarks}.");
    if json {
        let (probability, pages) = (booklet.probability, booklet.pages);
        print_json(
            &json!({ "booklet": label, "probability": probability, "pages": pages, "bookmarks": bookmarks }),
        )?;
    }
    Ok(())
}
