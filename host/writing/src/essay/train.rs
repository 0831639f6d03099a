//! Learns a model from scored essays.

use thetabox_files::Progress;
use thetabox_files::text::counted;

use super::fine_tune::{FineTuned, Settings};
use super::joint::Joint;
use super::linear::Linear;
use super::model::{Regression, Trait};
use super::reading::{Reading, add_tool_inputs, language_of};
use super::scale::Scale;
use super::screen::Screen;
use super::targets::{Column, FEWEST_PER_QUESTION, Target};
use super::text::{Document, Language};
use super::vocabulary::{Family, Vocabulary};
use super::{Essay, Essays, Method, Model, Tools};
use crate::encoder::Encoder;
use crate::math::levels;
use crate::{Error, Result};

/// Fine-tuning keeps back one essay in this many to tune the cut points on.
const DEVELOPMENT_SHARE: usize = 7;

/// How to train.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Options {
    /// The kind of model.
    pub method: Method,
    /// For [`Method::Bert`].
    pub fine_tuning: Settings,
}

/// The essays that have words and a score, read once for all folds.
pub(super) struct TrainingSet<'e> {
    pub readings: Vec<Reading<'e>>,
    pub traits: &'e [String],
    pub language: Language,
    pub notes: Vec<String>,
}

impl<'e> TrainingSet<'e> {
    pub fn new(
        traits: &'e [String],
        essays: impl IntoIterator<Item = &'e Essay>,
        method: Method,
        tools: &Tools<'_>,
        progress: Progress<'_>,
    ) -> Result<Self> {
        tools.check_suits(method)?;
        if traits.is_empty() {
            return Err(Error::NoTraits);
        }
        let (scored, unscored): (Vec<&Essay>, Vec<_>) =
            essays.into_iter().partition(|essay| essay.scores.iter().any(Option::is_some));
        let (mut readings, empty): (Vec<_>, Vec<_>) =
            Reading::all(scored).into_iter().partition(|reading| !reading.document.is_empty());
        let left_out =
            [(unscored.len(), "with no score"), (empty.len(), "with no words of the writer's own")];
        let left_out = left_out.into_iter().filter(|kind| kind.0 > 0);
        let mut notes: Vec<_> =
            left_out.map(|(count, why)| format!("Left out {} {why}.", counted(count, "essay"))).collect();
        // Scores that cannot be learnt from are refused before any slow work.
        targets(traits, &readings.iter().collect::<Vec<_>>(), &mut notes)?;
        let language = language_of(&readings)?;
        add_tool_inputs(&mut readings, method, language, tools, progress)?;
        Ok(Self { readings, traits, language, notes })
    }

    /// Trains on some of the set's essays. Nothing of the others enters the model.
    pub fn train(
        &self,
        readings: &[&Reading<'_>],
        options: &Options,
        tools: &Tools<'_>,
        progress: Progress<'_>,
    ) -> Result<Model> {
        let targets = targets(self.traits, readings, &mut Vec::new())?;
        let columns: Vec<&Column> = targets.iter().map(|target| &target.column).collect();
        let documents: Vec<&Document> = readings.iter().map(|reading| &reading.document).collect();
        let families =
            if options.method == Method::Joint { &Family::ALL[..] } else { &[Family::Words, Family::Shapes] };
        let vocabulary = Vocabulary::count(&documents, families, self.language);
        let regress = || -> Result<(Regression, Vec<Vec<f32>>)> {
            Ok(match (options.method, tools.encoder) {
                (Method::Bert, Some(encoder)) => {
                    fine_tune(readings, &targets, encoder, &options.fine_tuning, progress)?
                }
                (Method::Joint, _) => {
                    let (joint, held_out) = Joint::train(readings, &columns, &vocabulary, progress)?;
                    (Regression::Joint(joint), held_out)
                }
                (method, _) => {
                    let (linear, held_out) = Linear::train(readings, &columns, method);
                    (Regression::Linear(linear), held_out)
                }
            })
        };
        let (fit, screen) = rayon::join(regress, || Screen::train(readings, &vocabulary));
        let (regression, held_out) = fit?;
        progress.check()?;
        let traits = self.traits.iter().zip(targets).enumerate();
        Ok(Model {
            method: options.method,
            traits: traits
                .map(|(position, (name, target))| {
                    tune(name, target, |at| held_out[at].get(position).copied())
                })
                .collect(),
            encoder: tools
                .encoder
                .map(|encoder| (encoder.name().to_owned(), encoder.fingerprint().to_owned())),
            typos: tools.typos.map(|typos| typos.fingerprint()),
            vocabulary,
            screen,
            regression,
        })
    }
}

impl Model {
    /// Learns to score each trait as the markers did. Also returns notes on what was left out.
    pub fn train(
        essays: &Essays,
        options: &Options,
        tools: &Tools<'_>,
        progress: Progress<'_>,
    ) -> Result<(Self, Vec<String>)> {
        let set = TrainingSet::new(&essays.traits, &essays.essays, options.method, tools, progress)?;
        let model = set.train(&set.readings.iter().collect::<Vec<_>>(), options, tools, progress)?;
        Ok((model, set.notes))
    }
}

fn targets(traits: &[String], readings: &[&Reading<'_>], notes: &mut Vec<String>) -> Result<Vec<Target>> {
    let essays: Vec<&Essay> = readings.iter().map(|reading| reading.essay).collect();
    traits.iter().enumerate().map(|(position, name)| Target::new(name, position, &essays, notes)).collect()
}

/// Sets a trait's cut points from the essays that have a held-out output.
fn tune(name: &str, target: Target, output: impl Fn(usize) -> Option<f32>) -> Trait {
    let essays = target.questions.values().map(Vec::len).sum();
    let (mut scales, mut qwk) = (Vec::new(), 0.0);
    for (question, scores) in target.questions {
        let pairs: Vec<_> = scores.iter().filter_map(|&(at, score)| Some((score, output(at)?))).collect();
        let (scale, kappa) = Scale::tune(question, levels(scores.iter().map(|pair| pair.1)), &pairs);
        scales.push(scale);
        qwk += kappa * scores.len() as f64 / essays as f64;
    }
    Trait { name: name.to_owned(), essays, qwk, scales }
}

/// Also gives outputs for the development essays, which are drawn from each scale's whole range and not trained on.
fn fine_tune(
    readings: &[&Reading<'_>],
    targets: &[Target],
    encoder: &Encoder,
    settings: &Settings,
    progress: Progress<'_>,
) -> Result<(Regression, Vec<Vec<f32>>)> {
    let mut is_kept_back = vec![false; readings.len()];
    let mut scales: Vec<_> = targets.iter().flat_map(|target| target.questions.values()).collect();
    scales.sort_by_key(|scores| scores.len());
    for scores in scales {
        let wanted = (scores.len() / DEVELOPMENT_SHARE).max(FEWEST_PER_QUESTION.min(scores.len() / 3));
        let mut free: Vec<_> = scores.iter().filter(|pair| !is_kept_back[pair.0]).collect();
        let missing = wanted.saturating_sub(scores.len() - free.len());
        free.sort_by(|left, right| left.1.total_cmp(&right.1));
        (0..missing)
            .for_each(|pick| is_kept_back[free[(2 * pick + 1) * free.len() / (2 * missing)].0] = true);
    }
    let (development, training): (Vec<usize>, Vec<usize>) =
        (0..readings.len()).partition(|&at| is_kept_back[at]);
    let pairs = |essays: &[usize]| essays.iter().map(|&at| readings[at].pair()).collect::<Vec<_>>();
    let scores: Vec<_> =
        training.iter().map(|&at| targets.iter().map(|target| target.column[at]).collect()).collect();
    let tuned = FineTuned::train(encoder, &pairs(&training), &scores, settings, progress)?;
    let mut held_out = vec![Vec::new(); readings.len()];
    let outputs = tuned.predict(encoder, &pairs(&development), progress)?;
    development.into_iter().zip(outputs).for_each(|(at, outputs)| held_out[at] = outputs);
    Ok((Regression::FineTuned(tuned), held_out))
}
