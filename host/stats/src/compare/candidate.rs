//! The models under comparison, and training them on a part of the responses.

use rayon::prelude::*;
use thetabox_core::{Method, ModelKind};
use thetabox_files::Progress;

use crate::Result;
use crate::model::Model;
use crate::responses::{Attribute, Responses};
use crate::score::score;
use crate::train::{Assumption, Grouping, Options, train_for_raw_outputs, train_to_predict};

/// A model to compare: how it is trained, and where its abilities come from.
#[derive(Debug, Clone)]
pub struct Candidate {
    /// Its name in the results.
    pub name: String,
    /// How it is trained.
    pub training: Options,
    /// For a DRM, take the network's own outputs, as the paper does. Otherwise abilities are posterior means, as
    /// in an exam.
    pub raw_outputs: bool,
}

impl Candidate {
    /// A model of this kind, trained with as much of `training` as applies to it, and scored as in an exam.
    pub fn new(kind: ModelKind, training: &Options) -> Self {
        let guessing_prior = training.guessing_prior.filter(|_| kind == ModelKind::ThreePl);
        let training = match kind {
            ModelKind::Drm => {
                Options { kind, grouping: Grouping::Auto, priors: true, guessing_prior, ..training.clone() }
            }
            _ => Options { kind, may_widen: false, guessing_prior, ..training.clone() },
        };
        Self { name: kind.name().into(), training, raw_outputs: false }
    }

    /// Every model that can take these items and these options.
    pub fn suiting(responses: &Responses, training: &Options) -> Vec<Self> {
        use ModelKind::{Drm, Gpcm, Rasch, ThreePl, TwoPl};
        let kinds: &[_] = match training.assume {
            _ if responses.items().iter().any(|item| item.highest_score() > 1) => &[Gpcm],
            Some(Assumption::EquivalentGroups) => &[Rasch, TwoPl, ThreePl],
            _ => &[Rasch, TwoPl, ThreePl, Drm],
        };
        kinds.iter().map(|&kind| Self::new(kind, training)).collect()
    }

    fn fit(&self, responses: &Responses, progress: Progress) -> Result<Fitted> {
        let is_raw = self.raw_outputs && self.training.kind == ModelKind::Drm;
        let train = if is_raw { train_for_raw_outputs } else { train_to_predict };
        let model = train(responses, &self.training, progress)?;
        let abilities = match &model.drm {
            Some(drm) if self.raw_outputs => drm.abilities.iter().map(|trained| trained.theta).collect(),
            _ => {
                let scores = score(&model, responses, Method::Eap, progress)?;
                scores.iter().map(|score| score.estimate.map(|estimate| estimate.theta)).collect()
            }
        };
        Ok(Fitted { model, abilities })
    }
}

/// A trained candidate, with the ability of each examinee who answered something.
pub(super) struct Fitted {
    pub model: Model,
    pub abilities: Vec<Option<f32>>,
}

pub(super) fn fit_each(
    candidates: &[Candidate],
    responses: &Responses,
    progress: Progress,
) -> Vec<Result<Fitted>> {
    candidates.par_iter().map(|candidate| candidate.fit(responses, progress)).collect()
}

/// Settles on the whole table what a part of it would hide: its forms, and whether they are linked.
pub(super) fn prepare(
    mut whole: Responses,
    candidates: &[Candidate],
    progress: Progress,
) -> Result<(Responses, Vec<Candidate>)> {
    candidates.iter().try_for_each(|candidate| candidate.training.check())?;
    // What `train` would refuse, or ask about, is refused here in the same words.
    let is_irt = |candidate: &&Candidate| candidate.training.kind != ModelKind::Drm;
    if let Some(strictest) = candidates.iter().find(is_irt).or(candidates.first()) {
        train_to_predict(&whole, &strictest.training, progress)?;
    }

    let design = whole.design();
    let is_one_population = design.levels.len() <= 2 && whole.attribute(Attribute::GROUP).is_none();
    whole = whole.with_attribute(design);
    let mut candidates = candidates.to_vec();
    let irt = candidates
        .iter_mut()
        .map(|candidate| &mut candidate.training)
        .filter(|options| options.kind != ModelKind::Drm);
    for options in irt {
        if options.grouping == Grouping::Auto && is_one_population {
            options.grouping = Grouping::One;
        }
        // A part may lose every common item. One population then stays one, and groups link through the prior.
        let has_groups = options.priors && options.grouping != Grouping::One;
        options.assume.get_or_insert(if has_groups {
            Assumption::EquivalentForms
        } else {
            Assumption::EquivalentGroups
        });
    }
    Ok((whole, candidates))
}
