//! What the user can choose about training.

use thetabox_core::ModelKind;

use super::drm;
use crate::model::{Model, ModelItem};
use crate::responses::Responses;
use crate::{Error, Result};

/// A GPCM's right/wrong items are 2PL items, so a 2PL can anchor one.
const WIDENING: (ModelKind, ModelKind) = (ModelKind::TwoPl, ModelKind::Gpcm);

/// How to train. The default is a 2PL with learned priors and groups found from the data.
#[derive(Debug, Clone)]
pub struct Options {
    /// The model.
    pub kind: ModelKind,
    /// Whether a 2PL becomes a GPCM if an item has partial credit. Its right/wrong items stay 2PL items.
    pub may_widen: bool,
    /// Whether item and group parameters get priors learned from the data. Without, it is plain marginal
    /// maximum likelihood.
    pub priors: bool,
    /// A fixed prior on the 3PL's guessing, which holds even without the other priors.
    pub guessing_prior: Option<GuessingPrior>,
    /// Which examinees get an ability distribution of their own.
    pub grouping: Grouping,
    /// What ties together parts of the data that share no item and no examinee.
    pub assume: Option<Assumption>,
    /// An earlier model whose items keep their parameters, and so fix the scale.
    pub anchors: Option<Model>,
    /// Items to keep out of exams and scores, as after a leak. They do not anchor.
    pub withdrawn: Vec<String>,
    /// The names of the items on each passage, for the testlet variance.
    pub passages: Vec<Vec<String>>,
    /// The DRM's settings. With anchors only the items' costs apply, since the network is the earlier model's.
    pub drm: drm::Settings,
    /// The seed of the DRM's starting weights. The other models draw nothing.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            kind: ModelKind::TwoPl,
            may_widen: true,
            priors: true,
            guessing_prior: None,
            grouping: Grouping::Auto,
            assume: None,
            anchors: None,
            withdrawn: Vec::new(),
            passages: Vec::new(),
            drm: drm::Settings::default(),
            seed: 0,
        }
    }
}

/// Where groups come from.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub enum Grouping {
    /// The `group` column, or without one the forms that the pattern of given items shows.
    #[default]
    Auto,
    /// Everyone is one population.
    One,
    /// This column.
    Column(String),
}

/// What to assume of parts of the data that share no item and no examinee.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Assumption {
    /// The forms are equally hard, so higher scores mean abler examinees.
    EquivalentForms,
    /// The groups are equally able, so higher scores mean an easier form.
    EquivalentGroups,
}

/// A normal prior on the logit of the 3PL's guessing parameter.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct GuessingPrior {
    /// The probability whose logit is the mean.
    pub centre: f64,
    /// The standard deviation, in logits.
    pub sd: f64,
}

impl Options {
    /// These options as they apply to `responses`: with the kind of model that they need, and the withdrawals made.
    pub(super) fn applied_to(&self, responses: &Responses) -> Result<Self> {
        let old = self.anchors.iter().flat_map(|old| &old.items).map(|known| &known.item);
        let items = responses.items().iter().chain(old);
        if let Some(name) =
            self.withdrawn.iter().find(|name| items.clone().all(|item| item.name != name.trim()))
        {
            return Err(Error::UnknownWithdrawal { item: name.clone() });
        }
        let mut options = self.clone();
        if self.may_widen
            && self.kind == WIDENING.0
            && responses.items().iter().any(|item| item.highest_score() > 1)
        {
            options.kind = WIDENING.1;
        }
        options.anchors.iter_mut().for_each(|old| self.withdraw_from(old));
        Ok(options)
    }

    pub(super) fn withdraw_from(&self, model: &mut Model) {
        let is_named =
            |known: &&mut ModelItem| self.withdrawn.iter().any(|name| name.trim() == known.item.name);
        model.items.iter_mut().filter(is_named).for_each(ModelItem::withdraw);
    }

    /// Refuses choices that contradict each other.
    pub fn check(&self) -> Result<()> {
        let old = self.anchors.as_ref().map(|model| model.kind);
        // With anchors a DRM's new items are calibrated like any other model's.
        let drm = self.kind == ModelKind::Drm && old.is_none();
        let sound = |prior: GuessingPrior| {
            (0.001..=0.9).contains(&prior.centre) && (0.001..=100.0).contains(&prior.sd)
        };
        Err(if let Some(old) = old.filter(|&old| old != self.kind && (old, self.kind) != WIDENING) {
            Error::AnchorsOfAnotherKind { old, new: self.kind }
        } else if drm && self.assume == Some(Assumption::EquivalentGroups) {
            Error::DrmWithEquivalentGroups
        } else if drm && (!self.priors || matches!(self.grouping, Grouping::Column(_))) {
            Error::DrmWithGroups
        } else if !self.priors && self.assume == Some(Assumption::EquivalentForms) {
            Error::EquivalentFormsWithoutPriors
        } else if self.guessing_prior.is_some() && self.kind != ModelKind::ThreePl {
            Error::GuessingPriorWithout3pl
        } else if !self.guessing_prior.is_none_or(sound) {
            Error::BadGuessingPrior
        } else {
            return Ok(());
        })
    }
}
