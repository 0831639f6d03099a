//! What the user can choose about training.

use thetabox_core::ModelKind;

use super::drm;
use crate::model::Model;
use crate::{Error, Result};

/// A GPCM's right/wrong items are 2PL items, so a 2PL can anchor one.
const WIDENING: (ModelKind, ModelKind) = (ModelKind::TwoPl, ModelKind::Gpcm);

/// How to train. The default is a 2PL with learned priors and groups found from the data.
#[derive(Debug, Clone)]
pub struct Options {
    /// The model.
    pub kind: ModelKind,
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
    /// The DRM's settings.
    pub drm: drm::Settings,
    /// The seed of the DRM's starting weights. The other models draw nothing.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            kind: ModelKind::TwoPl,
            priors: true,
            guessing_prior: None,
            grouping: Grouping::Auto,
            assume: None,
            anchors: None,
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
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
    /// Refuses choices that contradict each other.
    pub fn check(&self) -> Result<()> {
        let (drm, old) = (self.kind == ModelKind::Drm, self.anchors.as_ref().map(|model| model.kind));
        let sound = |prior: GuessingPrior| {
            (0.001..=0.9).contains(&prior.centre) && (0.001..=100.0).contains(&prior.sd)
        };
        let cause = if old.is_some() && (drm || old == Some(ModelKind::Drm)) {
            "a DRM has no anchoring: each training makes its own scale. Use an IRT model such as 2pl in both years, \
             or train one DRM on both years' responses"
        } else if let Some(old) = old.filter(|&old| old != self.kind && (old, self.kind) != WIDENING) {
            return Err(Error::Refused(format!(
                "the anchors are a {old} model, so the new one must be too, not {}",
                self.kind
            )));
        } else if drm && self.assume == Some(Assumption::EquivalentGroups) {
            "a DRM always assumes equivalent forms; for equivalent groups use an IRT model such as 2pl"
        } else if drm && (!self.priors || matches!(self.grouping, Grouping::Column(_))) {
            "a DRM has neither priors nor groups; leave out --no-priors and --group"
        } else if !self.priors && self.assume == Some(Assumption::EquivalentForms) {
            "equivalent forms are linked through the items' prior, so they cannot go with --no-priors"
        } else if self.guessing_prior.is_some() && self.kind != ModelKind::ThreePl {
            "only the 3pl model has a guessing prior"
        } else if !self.guessing_prior.is_none_or(sound) {
            "the guessing prior needs a centre from 0.001 to 0.9 and an SD from 0.001 to 100"
        } else {
            return Ok(());
        };
        Err(Error::Refused(cause.to_owned()))
    }
}
