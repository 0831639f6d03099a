//! `thetabox report`

use std::path::PathBuf;

use anyhow::Result;
use thetabox::diagnose::Diagnosis;
use thetabox::jobs::report as job;
use thetabox_terminal::{print_json, say};

use crate::console::SHOWN;
use crate::reading::ReadArgs;

/// Check a model against responses, and write a report with plots
///
/// The report is one HTML file that works offline and prints well. It starts with what needs attention: doubtful
/// keys, items that misfit, lean on each other or are harder for one group. The responses may be those that the
/// model was trained on, or newer ones, from fixed forms or adaptive exams.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  thetabox report maths.model responses.csv -o report.html\n  \
                        thetabox report maths.model responses.csv -o report.html --dif sex --item-table fit.xlsx")]
pub struct Args {
    /// A model from `train`, `import` or `link`
    model: PathBuf,
    /// Tables of responses, wide or long
    #[arg(required = true)]
    responses: Vec<PathBuf>,
    /// Where to write the report
    #[arg(short, long, value_name = "FILE.html", required_unless_present_any = ["json", "item_table", "person_table", "dif_table"])]
    output: Option<PathBuf>,
    /// Check whether items are harder for some values of this column; may be repeated [default: group]
    #[arg(long, value_name = "COLUMN", visible_alias = "group")]
    dif: Vec<String>,
    /// The questions, for their wording and keys. Keep such a report from examinees
    #[arg(long, value_name = "ITEMS")]
    items: Option<PathBuf>,
    /// Write each item's statistics to this .csv or .xlsx file
    #[arg(long, value_name = "FILE")]
    item_table: Option<PathBuf>,
    /// Write each examinee's score and lz* to this .csv or .xlsx file
    #[arg(long, value_name = "FILE")]
    person_table: Option<PathBuf>,
    /// Write every DIF comparison to this .csv or .xlsx file
    #[arg(long, value_name = "FILE")]
    dif_table: Option<PathBuf>,
    /// Print the findings and statistics as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadArgs,
}

pub fn run(args: Args) -> Result<()> {
    let Args { model, dif, output: page, item_table, person_table, dif_table, .. } = args;
    let responses = args.reading.of(args.responses, args.items);
    let request = job::Request { model, responses, dif, page, item_table, person_table, dif_table };
    let diagnosis = job::run(&request, SHOWN)?.diagnosis;
    summarise(&diagnosis);
    if args.json { print_json(&diagnosis) } else { Ok(()) }
}

/// A line for each kind of finding.
fn summarise(diagnosis: &Diagnosis) {
    const NAMED: usize = 8;
    diagnosis.unchecked.iter().for_each(|it| say!("Not checked. {}: {}.", it.check, it.reason));
    match (diagnosis.findings.is_empty(), diagnosis.unchecked.is_empty()) {
        (true, true) => say!("Nothing was flagged."),
        (true, false) => say!("The other checks found no problem."),
        (false, _) => {}
    }
    for findings in diagnosis.findings.chunk_by(|x, y| x.concern == y.concern) {
        let items: Vec<_> = findings.iter().take(NAMED).map(|finding| finding.items.join(" with ")).collect();
        let what = match findings {
            [only] if only.items.len() == 1 => format!("{}: {}", items[0], only.detail),
            [first, ..] if first.items.is_empty() => first.detail.clone(),
            _ if findings.len() > NAMED => {
                format!("{} and {} more", items.join(", "), findings.len() - NAMED)
            }
            _ => items.join(", "),
        };
        say!("{}: {what}", findings[0].concern.title());
    }
}
