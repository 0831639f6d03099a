//! `thetabox score`

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use thetabox::model::Model;
use thetabox::pack::Exam;
use thetabox::score::{Grading, score, write_scores};
use thetabox::shared::command::{check_outputs, print_json};
use thetabox::shared::say;
use thetabox::tables::{ItemSheet, ReadOptions};
use thetabox::{Output, Progress};
use thetabox_core::{Estimate, Method};

use crate::reading::ReadArgs;

/// Estimate each examinee's ability from their responses.
///
/// Prints id,theta,se,answered, one row for each examinee in the order of the input. Items are matched to the
/// model's by name. An examinee with no answers has an empty theta. --exam adds the scale score and the grade.
/// Where several files use one id for different people, a last column, group, tells them apart.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox score maths.model responses.csv -o scores.xlsx
  thetabox score maths.model form-a.csv form-b.csv --map map.csv --exam exam.toml
  thetabox score whole.model responses.csv marks.csv")]
pub struct Args {
    /// A model from `train` or `import`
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
    /// eap: posterior mean. map: posterior mode. wle: Warm's estimate, which does not shrink towards the mean.
    /// fold-in: the DRM's own network [default: eap, or that of --exam]
    #[arg(long, value_parser = methods())]
    method: Option<Method>,
    /// Keys (a table, GIFT or Aiken), for typed answers, or chosen options that the model has no keys for
    #[arg(long, value_name = "ITEMS")]
    items: Option<PathBuf>,
    /// Print a summary as JSON in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadArgs,
}

fn methods() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(Method::ALL.map(Method::name))
        .map(|name| Method::ALL.into_iter().find(|method| method.name() == name).unwrap_or_default())
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let inputs = args.responses.iter().chain([&args.model]).chain(&args.items).chain(&args.exam);
    let earlier =
        check_outputs(&[(args.output.as_deref(), Output::Scores)], inputs.chain(&args.reading.map))?;
    let model = Model::load(&args.model)?;
    let exam = args.exam.as_deref().map(Exam::read).transpose()?;
    let grading = exam.as_ref().map(|exam| Grading::new(&model, exam)).transpose()?;
    let method = args.method.or(exam.map(|exam| exam.scoring.method)).unwrap_or(Method::Eap);
    let items = args.items.as_deref().map(ItemSheet::read).transpose()?;
    let responses =
        model.read_responses(&args.responses, &ReadOptions { items, ..args.reading.options() })?;
    say!("{}", responses.summary());
    earlier.check_examinees(responses.ids().iter())?;
    let scores = score(&model, &responses, method, Progress::Shown)?;
    let scored = responses.ids().iter().zip(&scores).filter(|(_, score)| score.estimate.is_some());
    let scored = LazyCell::new(|| scored.map(|(id, _)| id).collect::<HashSet<_>>());
    earlier
        .check_rows("theta", "the scores", |theta, row| !theta.is_empty() && !scored.contains(row.text(0)))?;
    if args.output.is_some() || !args.json {
        write_scores(args.output.as_deref(), &responses, &scores, grading.as_ref())?;
    }
    if args.json {
        let estimates = || scores.iter().filter_map(|score| score.estimate);
        let scored = estimates().count();
        let mean = |of: &dyn Fn(Estimate) -> f64| estimates().map(of).sum::<f64>() / scored as f64;
        let mean_theta = mean(&|estimate| estimate.theta.into());
        print_json(&serde_json::json!({
            "method": method.name(),
            "examinees": scores.len(),
            "scored": scored,
            "mean_theta": mean_theta,
            "sd_theta": mean(&|estimate| (f64::from(estimate.theta) - mean_theta).powi(2)).sqrt(),
            "mean_se": mean(&|estimate| estimate.se.into()),
        }))?;
    }
    Ok(())
}
