//! `thetabox score`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;
use thetabox::collect::is_bank;
use thetabox::jobs::{collect, score as job};
use thetabox_core::Method;
use thetabox_terminal::{choice, print_json};

use crate::collect::ClassArgs;
use crate::console::{SHOWN, or_printed};
use crate::reading::ReadArgs;
use crate::unlocking::Unlocking;

/// Estimate each examinee's ability from their responses.
///
/// Prints id,theta,se,answered, one row for each examinee in the order of the input. Items are matched to the
/// model's by name. An examinee with no answers has an empty theta. --exam adds the scale score and the grade.
/// Names and other columns about the examinees follow, from the table and from --roster. Where several files use one
/// id for different people, the column group tells them apart.
///
/// An average of these scores understates the differences between groups. For a group's ability, use
/// `thetabox summary MODEL RESPONSES --by COLUMNS`.
///
/// Given a bank and the table that `print` wrote, it scores answers from paper, and writes what `collect` does.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox score maths.model responses.csv -o scores.xlsx
  thetabox score maths.model form-a.csv form-b.csv --map map.csv --exam exam.toml
  thetabox score whole.model responses.csv marks.csv
  thetabox score quiz.bank paper-answers.xlsx --roster class.csv --slips slips.html")]
pub struct Args {
    /// A model from `train` or `import`, or the bank that was printed
    model: PathBuf,
    /// Tables of responses, wide or long, and of marks for written answers; - is standard input
    #[arg(required = true)]
    responses: Vec<PathBuf>,
    /// Write the scores to this .csv or .xlsx file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also give scale scores and grades, by the scale, grades, method and min_items in these rules
    #[arg(long, value_name = "exam.toml")]
    exam: Option<PathBuf>,
    /// A table of those expected (id, and perhaps name, class and so on), whose columns follow the scores
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// eap: posterior mean. map: posterior mode. wle: Warm's estimate, which does not shrink towards the mean.
    /// fold-in: the DRM's own network [default: eap, or that of --exam]
    #[arg(long, value_parser = choice(Method::ALL.map(|method| (method, method.name(), ""))))]
    method: Option<Method>,
    /// Keys (a table, GIFT or Aiken), for typed answers, or chosen options that the model has no keys for. With a bank,
    /// the question file with a key corrected
    #[arg(long, value_name = "ITEMS")]
    items: Option<PathBuf>,
    /// Print a summary as JSON in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten, next_help_heading = "Answers from paper")]
    paper: PaperArgs,
}

#[derive(clap::Args)]
struct PaperArgs {
    /// Also write a slip for each examinee, to print
    #[arg(long, value_name = "FILE.html")]
    slips: Option<PathBuf>,
    #[command(flatten)]
    class: ClassArgs,
    /// Also write the written answers that are still to mark, as `collect` does
    #[arg(long, value_name = "FILE")]
    written: Option<PathBuf>,
    /// Add the marks in such a table; may be repeated
    #[arg(long, value_name = "FILE")]
    marks: Vec<PathBuf>,
    /// Score everyone as if these items had not been printed
    #[arg(long, value_name = "ITEM", value_delimiter = ',')]
    drop: Vec<String>,
    /// The slips' words in a language of your own, or reworded, in a file from `translation`
    #[arg(long = "translation", value_name = "FILE.toml", requires = "slips")]
    translations: Vec<PathBuf>,
    #[command(flatten)]
    unlocking: Unlocking,
}

pub fn run(
    Args { model, responses, output, exam, roster, method, items, json, reading, paper }: Args,
) -> Result<()> {
    let PaperArgs { slips, class, written, marks, drop: dropped, translations, mut unlocking } = paper;
    let (output, class) = (or_printed(output, json), collect::ClassFiles::from(class));
    if is_bank(&model) {
        ensure!(
            exam.is_none() && method.is_none() && reading == ReadArgs::default(),
            "{} is a bank, which has its own rules and scores answers from paper; --exam, --method and the options \
             for reading responses go with a model",
            model.display()
        );
        let (bank, results, scores) = (model, responses, output);
        let request = collect::Request {
            bank,
            results,
            roster,
            items,
            dropped,
            scores,
            slips,
            class,
            written,
            marks,
            translations,
            ..Default::default()
        };
        return crate::collect::run_job(&request, &mut unlocking, json);
    }
    ensure!(
        !model.exists() || ([slips, written] == [None, None] && marks.is_empty() && dropped.is_empty()),
        "--slips, --written, --marks and --drop are for answers from paper; give the bank that was \
         printed in place of {}",
        model.display()
    );
    ensure!(
        !model.exists() || class == collect::ClassFiles::default(),
        "--class, --grid, --answers and --gradebook need the bank that was sat in place of {}; for groups in a table of \
         responses, use `thetabox summary MODEL RESPONSES --by COLUMNS`",
        model.display()
    );
    let responses = reading.of(responses, items);
    let job::Report { method, scores, .. } =
        job::run(&job::Request { model, responses, exam, roster, method, output }, SHOWN)?;
    if json {
        let estimates = || scores.iter().filter_map(|score| score.estimate);
        let scored = estimates().count();
        let mean_se = estimates().map(|estimate| f64::from(estimate.se)).sum::<f64>() / scored as f64;
        print_json(&json!({
            "method": method.name(),
            "examinees": scores.len(),
            "scored": scored,
            "mean_se": mean_se,
        }))?;
    }
    Ok(())
}
