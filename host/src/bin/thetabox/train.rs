//! `thetabox train`

use std::path::PathBuf;

use anyhow::ensure;
use thetabox::model::{Flag, Model, ModelItem};
use thetabox::shared::command::{check_output, print_json};
use thetabox::shared::say;
use thetabox::tables::Responses;
use thetabox::train::{Grouping, GuessingPrior, Options, train};
use thetabox::{Output, Progress};
use thetabox_core::ModelKind;

use crate::calibrating::{CalibrationArgs, kinds};
use crate::drm_options::DrmArgs;
use crate::reading::ReadArgs;

/// Longer lists are cut short; `items` and `inspect` have them whole.
const SHOWN: usize = 12;

/// Calibrate items from past responses, and write a model.
///
/// Responses are wide (id, optional group, a column for each item) or long (id,item,resp). Cells are scores, or
/// chosen options where --items gives the keys. A table of marks for written answers (id,question,mark) adds its
/// questions to the same examinees.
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
    /// The seed of the DRM's starting weights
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

pub fn run(args: Args) -> anyhow::Result<()> {
    check_output(
        &args.output,
        Output::Model,
        args.responses.iter().chain(&args.calibration.items).chain(&args.anchors).chain(&args.reading.map),
    )?;
    let mut options = args.options()?;
    let responses = args.read(&options)?;
    say!("{}", responses.summary());
    // Marks say for themselves that they are partial credit, and the other items stay 2PL items.
    let has_partial_credit = responses.items().iter().any(|item| item.highest_score() > 1);
    if has_partial_credit && args.model.is_none() && options.kind == ModelKind::TwoPl {
        options.kind = ModelKind::Gpcm;
    }
    let old_items = options.anchors.iter().flat_map(|old| &old.items).map(|known| &known.item);
    let items = responses.items().iter().chain(old_items);
    for name in &args.withdraw {
        let is_known = items.clone().any(|item| item.name == name.trim());
        ensure!(is_known, "there is no item `{name}` to --withdraw");
    }
    options.anchors.iter_mut().for_each(|old| args.withdraw_from(old));
    let mut model = train(&responses, &options, Progress::Shown)?;
    args.withdraw_from(&mut model);
    model.save(&args.output)?;
    describe(&model, options.anchors.as_ref()).iter().for_each(|line| say!("{line}"));
    say!("Wrote {}", args.output.display());
    if args.json { print_json(&summary(&model, &responses)) } else { Ok(()) }
}

impl Args {
    fn options(&self) -> anyhow::Result<Options> {
        let anchors = self.anchors.as_deref().map(Model::load).transpose()?;
        let kind = self.model.or(anchors.as_ref().map(|old| old.kind)).unwrap_or(ModelKind::TwoPl);
        ensure!(
            kind == ModelKind::Drm || !self.drm.any_set(),
            "the Deep Response Model's options need --model drm"
        );
        let mut options = Options {
            kind,
            priors: !self.no_priors,
            guessing_prior: self.guessing_prior,
            anchors,
            drm: self.drm.settings()?,
            seed: self.seed,
            ..self.calibration.training()
        };
        if self.one_population {
            options.grouping = Grouping::One;
        }
        options.check()?;
        Ok(options)
    }

    fn withdraw_from(&self, model: &mut Model) {
        let is_named =
            |known: &&mut ModelItem| self.withdraw.iter().any(|name| name.trim() == known.item.name);
        model.items.iter_mut().filter(is_named).for_each(ModelItem::withdraw);
    }

    fn read(&self, options: &Options) -> thetabox::Result<Responses> {
        let reading = self.calibration.read_options(&self.reading, options.kind == ModelKind::Gpcm)?;
        match &options.anchors {
            Some(old) => old.read_anchored(&self.responses, &reading),
            None => Responses::read(&self.responses, &reading),
        }
    }
}

/// What a person should know of a new model.
fn describe(model: &Model, anchors: Option<&Model>) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(fit) = &model.fit {
        let steps = format!("{} {}", fit.iterations, if model.drm.is_some() { "epochs" } else { "EM steps" });
        let ending = if fit.converged { "" } else { "; the estimates were still moving" };
        lines.push(format!(
            "Trained a {} model: log-likelihood {:.2} after {steps}{ending}.",
            model.kind, fit.log_likelihood
        ));
    }
    let groups = model.groups.iter().map(|group| {
        format!(
            "Group {}: {} examinees, mean {:.2}, SD {:.2}.",
            group.name, group.examinees, group.mean, group.sd
        )
    });
    let flagged = model.items.iter().filter(|known| !known.flags.is_empty()).map(|known| {
        let flags: Vec<String> = known.flags.iter().map(ToString::to_string).collect();
        let fate = if known.usable_curve().is_some() { "" } else { "; kept out of exams" };
        let drift = anchors.and_then(|old| drift(known, old)).unwrap_or_default();
        format!("Item {}: {}{fate}.{drift}", known.item.name, flags.join("; "))
    });
    for (mut list, command) in [
        (groups.collect::<Vec<_>>(), "inspect"),
        (model.notes.clone(), "inspect"),
        (flagged.collect(), "items"),
    ] {
        if list.len() > SHOWN {
            let more = list.split_off(SHOWN - 1).len();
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

/// Which way an anchor drifted. A leak shows as an item that has become easier.
fn drift(known: &ModelItem, anchors: &Model) -> Option<String> {
    let now = known.usable_curve().filter(|_| known.flags.contains(&Flag::Drifted))?;
    let before = anchors.items.iter().find(|old| old.item.name == known.item.name)?.curve()?;
    let [now, before] = [now, before].map(|curve| {
        let marks = |score| f32::from(score) * curve.probability(anchors.population.mean, score);
        100.0 * (1..=curve.highest_score()).map(marks).sum::<f32>() / f32::from(curve.highest_score())
    });
    let advice = if now > before {
        " It stays in exams and scores: if it has leaked, add --withdraw and its name."
    } else {
        ""
    };
    Some(format!(
        " At the scale's mean, examinees now get {now:.0}% of its marks, against {before:.0}% before.{advice}"
    ))
}

fn summary(model: &Model, responses: &Responses) -> serde_json::Value {
    let named = |wanted: &dyn Fn(&ModelItem) -> bool| -> Vec<&str> {
        model.items.iter().filter(|known| wanted(known)).map(|known| known.item.name.as_str()).collect()
    };
    serde_json::json!({
        "model": model.kind.name(),
        "examinees": responses.examinees(),
        "items": model.items.len(),
        "responses": responses.count(),
        "log_likelihood": model.fit.as_ref().map(|fit| fit.log_likelihood),
        "converged": model.fit.as_ref().map(|fit| fit.converged),
        "iterations": model.fit.as_ref().map(|fit| fit.iterations),
        "provisional": model.is_provisional(),
        "groups": model.groups,
        "flagged": named(&|known| !known.flags.is_empty()),
        "excluded": named(&|known| known.usable_curve().is_none()),
        "drifted": named(&|known| known.flags.contains(&Flag::Drifted)),
        "notes": model.notes,
    })
}
