//! `thetabox train`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use thetabox::jobs::train as job;
use thetabox::model::{Flag, Model, ModelItem};
use thetabox::tables::Responses;
use thetabox::train::{Grouping, GuessingPrior, Options};
use thetabox_core::ModelKind;
use thetabox_terminal::{print_json, say};

use crate::calibrating::{CalibrationArgs, kinds};
use crate::console::SHOWN;
use crate::drm_options::DrmArgs;
use crate::reading::ReadArgs;

/// Longer lists are cut short; `items` and `inspect` have them whole.
const LISTED: usize = 12;

/// Calibrate items from past responses, and write a model.
///
/// Responses are wide (id, optional group, a column for each item) or long (id,item,resp). Cells are scores, or
/// chosen options where --items gives the keys. A table of marks for written answers (id,question,mark) adds its
/// questions to the same examinees. Where --items has passages, it estimates how far the answers on one lean on each
/// other, and standard errors allow for that.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  thetabox train responses.csv -o maths.model\n  \
    thetabox train responses.csv marks.csv -o whole.model\n  \
    thetabox train this-year.csv --items items.csv --anchors maths.model -o next.model")]
pub struct Args {
    /// Tables of responses, and of marks; - is standard input
    #[arg(required = true)]
    responses: Vec<PathBuf>,
    /// Write the model to this file
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// The model; gpcm takes partial credit [default: 2pl, or that of --anchors; gpcm in place of 2pl if marks need it]
    #[arg(long, value_parser = kinds())]
    model: Option<ModelKind>,
    #[command(flatten)]
    calibration: CalibrationArgs,
    /// Treat everyone as one population, whatever their group or form
    #[arg(long, conflicts_with = "group")]
    one_population: bool,
    /// Keep an earlier model's scale, by holding its items at their old values
    #[arg(long, value_name = "MODEL")]
    anchors: Option<PathBuf>,
    /// Keep these items out of exams and scores, as after a leak. They do not anchor, and stay out of later models
    /// that are anchored to this one
    #[arg(long, value_name = "ITEMS", value_delimiter = ',')]
    withdraw: Vec<String>,
    /// Plain marginal maximum likelihood, as in mirt. It needs several hundred examinees
    #[arg(long)]
    no_priors: bool,
    /// Fix the 3PL's prior on guessing: normal on the logit scale, around the probability C
    #[arg(long, value_name = "C,SD", value_parser = guessing_prior)]
    guessing_prior: Option<GuessingPrior>,
    /// The seed of the DRM's starting weights. With --anchors nothing is drawn
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print a summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten)]
    drm: DrmArgs,
}

fn guessing_prior(text: &str) -> Result<GuessingPrior, &'static str> {
    let parse = |(centre, sd): (&str, &str)| {
        Some(GuessingPrior { centre: centre.trim().parse().ok()?, sd: sd.trim().parse().ok()? })
    };
    text.split_once(',').and_then(parse).ok_or("give two numbers, such as 0.2,0.5")
}

pub fn run(args: Args) -> Result<()> {
    let mut options = Options {
        priors: !args.no_priors,
        guessing_prior: args.guessing_prior,
        withdrawn: args.withdraw,
        seed: args.seed,
        ..args.calibration.training()
    };
    if args.one_population {
        options.grouping = Grouping::One;
    }
    let responses = args.reading.of(args.responses, args.calibration.items);
    let request = job::Request {
        drm: args.drm.settings(),
        responses,
        output: args.output,
        kind: args.model,
        anchors: args.anchors,
        options,
    };
    let job::Report { model, responses, drift, .. } = job::run(&request, SHOWN)?;
    describe(&model, request.anchors.is_some(), &drift).iter().for_each(|line| say!("{line}"));
    say!("Wrote {}", request.output.display());
    if args.json { print_json(&summary(&model, &responses)) } else { Ok(()) }
}

/// What a person should know of a new model.
fn describe(model: &Model, is_anchored: bool, drift: &[Option<[f32; 2]>]) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(fit) = &model.fit {
        let has_epochs = model.drm.is_some() && !is_anchored;
        let steps = format!("{} {}", fit.iterations, if has_epochs { "epochs" } else { "EM steps" });
        let ending = if fit.converged { "" } else { "; the estimates were still moving" };
        lines.push(format!(
            "Trained a {} model: log-likelihood {:.2} after {steps}{ending}.",
            model.kind, fit.log_likelihood
        ));
    }
    lines.extend(model.testlets.describe(model.population.sd));
    let groups = model.groups.iter().map(|group| {
        format!(
            "Group {}: {} examinees, mean {:.2}, SD {:.2}.",
            group.name, group.examinees, group.mean, group.sd
        )
    });
    let flagged =
        model.items.iter().zip(drift).filter(|(known, _)| !known.flags.is_empty()).map(|(known, drift)| {
            let flags: Vec<String> = known.flags.iter().map(ToString::to_string).collect();
            let fate = if known.usable_curve().is_some() { "" } else { "; kept out of exams" };
            let drift = drift.map(describe_drift).unwrap_or_default();
            format!("Item {}: {}{fate}.{drift}", known.item.name, flags.join("; "))
        });
    for (mut list, command) in [
        (groups.collect::<Vec<_>>(), "inspect"),
        (model.notes.clone(), "inspect"),
        (flagged.collect(), "items"),
    ] {
        if list.len() > LISTED {
            let more = list.split_off(LISTED - 1).len();
            list.push(format!("… and {more} more; `thetabox {command}` lists them."));
        }
        lines.extend(list);
    }
    if model.is_provisional() {
        lines.push(
            "The model is provisional: most items have few answers, so train again when there are more."
                .into(),
        );
    }
    lines
}

fn describe_drift([before, now]: [f32; 2]) -> String {
    let advice = if now > before {
        " It stays in exams and scores: if it has leaked, add --withdraw and its name."
    } else {
        ""
    };
    let (now, before) = (100.0 * now, 100.0 * before);
    format!(
        " At the scale's mean, examinees now get {now:.0}% of its marks, against {before:.0}% before.{advice}"
    )
}

fn summary(model: &Model, responses: &Responses) -> serde_json::Value {
    let named = |wanted: &dyn Fn(&ModelItem) -> bool| -> Vec<&str> {
        model.items.iter().filter(|known| wanted(known)).map(|known| known.item.name.as_str()).collect()
    };
    json!({
        "model": model.kind.name(),
        "examinees": responses.examinees(),
        "items": model.items.len(),
        "responses": responses.count(),
        "log_likelihood": model.fit.as_ref().map(|fit| fit.log_likelihood),
        "converged": model.fit.as_ref().map(|fit| fit.converged),
        "iterations": model.fit.as_ref().map(|fit| fit.iterations),
        "provisional": model.is_provisional(),
        "groups": model.groups,
        "passages": model.testlets.passages.len(),
        "testlet_variance": model.testlets.variance,
        "flagged": named(&|known| !known.flags.is_empty()),
        "excluded": named(&|known| known.usable_curve().is_none()),
        "drifted": named(&|known| known.flags.contains(&Flag::Drifted)),
        "notes": model.notes,
    })
}
