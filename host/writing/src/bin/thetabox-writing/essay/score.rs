//! `thetabox-writing essay score`

use std::path::PathBuf;

use thetabox::shared::command::{check_outputs, print_json};
use thetabox::shared::counted;
use thetabox::{Output, Progress, write_file};
use thetabox_writing::essay::{Model, Scores, Scoring, Traits};

use super::options::{TableArgs, ToolArgs};
use crate::common::{OutputArgs, tell};

/// Score essays, and say what raised or lowered each score
///
/// Prints id and a column for each trait, a row for each essay in the order of the input. An empty, off-topic,
/// wrong-language or padded essay gets no scores, and the column `referred` says why a person must score it.
///
/// The page shows each essay with its scores and its feedback.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  thetabox-writing essay score essays.model new.csv -o scores.xlsx --html feedback.html"
)]
pub struct Args {
    /// A model from `essay train`
    model: PathBuf,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    outputs: OutputArgs,
    /// Write what raised or lowered each score to this .csv or .xlsx file
    #[arg(long, value_name = "FILE")]
    feedback: Option<PathBuf>,
    /// Also score the essays that are referred to a person
    #[arg(long)]
    score_referred: bool,
    /// Print a summary as JSON in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    tools: ToolArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (model, essays) = (Model::load(&args.model)?, args.table.read(&Traits::Named(Vec::new()))?);
    let outputs = [
        (args.outputs.table(), Output::Table(&model.columns(&essays))),
        (args.feedback.as_deref(), Output::Table(&Scores::FEEDBACK_COLUMNS)),
        (args.outputs.page(), Output::Feedback),
    ];
    let earlier =
        check_outputs(&outputs, [&args.model, &args.table.essays].into_iter().chain(&args.tools.typos))?;
    earlier.check_answers(essays.essays.iter().map(|essay| (&*essay.id, &*essay.question)))?;
    if !args.score_referred {
        // The model left these empty, for a person to fill in.
        earlier.check_rows("referred", "scores for the referred essays", |reason, row| {
            !reason.is_empty() && (1..=model.traits().len()).any(|column| !row.text(column).is_empty())
        })?;
    }
    let tools = args.tools.open(model.encoder())?;
    let scoring = Scoring {
        feedback: args.feedback.is_some() || args.outputs.page().is_some(),
        score_referred: args.score_referred,
    };
    let scores = model.score(&essays, scoring, &tools.lend(), Progress::Shown)?;

    let referrals = scores.referrals();
    let referred = referrals.iter().map(|(referral, count)| {
        format!("For a person to score: {} ({}).", counted(*count, "essay"), referral.reason())
    });
    tell(referred.chain(model.warnings()));
    if let Some(file) = &args.feedback {
        scores.write_feedback(Some(file))?;
    }
    if let Some(file) = args.outputs.page() {
        write_file(file, scores.page()?.as_bytes())?;
    }
    if args.outputs.table().is_some() || !args.json {
        scores.write_table(args.outputs.table())?;
    }
    if args.json {
        let referred: usize = referrals.iter().map(|pair| pair.1).sum();
        print_json(
            &serde_json::json!({ "essays": scores.rows.len(), "referred": referred, "referrals": referrals }),
        )?;
    }
    Ok(())
}
