//! A trained essay model, and its file.

use std::path::Path;

use serde::{Deserialize, Serialize};
use thetabox_files::disk::{read_file, write_file};
use thetabox_files::text::quoted;

use super::fine_tune::FineTuned;
use super::joint::Joint;
use super::linear::Linear;
use super::scale::Scale;
use super::screen::Screen;
use super::text::Language;
use super::vocabulary::Vocabulary;
use super::{Method, Tools};
use crate::model_file::{self, ESSAY_MODEL};
use crate::{Error, Result};

/// Below this QWK, a model's scores should not be used.
const POOR_KAPPA: f64 = 0.4;

/// Scores essays on the traits that it was trained on. It holds none of their text.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Model {
    pub(super) method: Method,
    pub(super) traits: Vec<Trait>,
    /// The encoder's name and fingerprint.
    pub(super) encoder: Option<(String, String)>,
    /// The typo model's fingerprint.
    pub(super) typos: Option<u64>,
    pub(super) vocabulary: Vocabulary,
    pub(super) screen: Screen,
    pub(super) regression: Regression,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum Regression {
    Joint(Joint),
    Linear(Linear),
    FineTuned(FineTuned),
}

/// One thing that essays are scored on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trait {
    /// Its column's heading.
    pub name: String,
    /// The essays that it was learnt from.
    pub essays: usize,
    /// The QWK on training essays that were held out. With few essays it runs a little high.
    pub qwk: f64,
    pub(super) scales: Vec<Scale>,
}

impl Trait {
    /// The lowest and highest score that it gives for a question; `None` if it has not learnt that question.
    pub fn range(&self, question: &str) -> Option<(f64, f64)> {
        self.scale(question).map(Scale::range)
    }

    pub(super) fn scale(&self, question: &str) -> Option<&Scale> {
        match &self.scales[..] {
            [only] if only.question.is_empty() || question.is_empty() => Some(only),
            scales => scales.iter().find(|scale| scale.question == question),
        }
    }
}

impl Model {
    /// Reads a model file.
    pub fn load(path: &Path) -> Result<Self> {
        Self::from_bytes(&read_file(path)?).map_err(|error| Error::file(path, error))
    }

    /// Decodes and checks the contents of a model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (model, _): (Self, _) = model_file::open(ESSAY_MODEL, bytes)?;
        let traits = model.traits.len();
        let is_consistent = match (&model.regression, model.method) {
            (Regression::Joint(joint), Method::Joint) => joint.is_consistent(&model.vocabulary, traits),
            (Regression::Linear(linear), Method::Linear | Method::Svr) => linear.is_consistent(traits),
            (Regression::FineTuned(_), Method::Bert) => model.encoder.is_some(),
            _ => false,
        };
        let mut scales = model.traits.iter().flat_map(|each| &each.scales);
        if traits > 0 && is_consistent && scales.all(Scale::is_consistent) {
            Ok(model)
        } else {
            Err(Error::InconsistentEssayModel)
        }
    }

    /// Writes a model file, atomically.
    pub fn save(&self, path: &Path) -> Result<()> {
        Ok(write_file(path, &self.to_bytes()?)?)
    }

    /// The contents of the model's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(model_file::framed(ESSAY_MODEL, self)?)
    }

    /// The kind of model.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The language of its essays.
    pub fn language(&self) -> Language {
        self.vocabulary.language()
    }

    /// Its traits, in the order of its scores.
    pub fn traits(&self) -> &[Trait] {
        &self.traits
    }

    /// The name of the encoder that scoring needs.
    pub fn encoder(&self) -> Option<&str> {
        self.encoder.as_ref().map(|encoder| encoder.0.as_str())
    }

    /// A sentence for each trait that it learnt poorly.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.traits.iter().filter(|each| each.qwk < POOR_KAPPA).map(|each| {
            let (name, qwk) = (quoted(&each.name), each.qwk);
            format!("Do not rely on {name}: it agrees poorly with the marker (QWK {qwk:.2}). Train on more essays.")
        })
    }

    /// Refuses any tools but those of training, with which alone the weights mean anything.
    pub(super) fn check_tools(&self, tools: &Tools<'_>) -> Result<()> {
        Err(match ((&self.encoder, tools.encoder), (self.typos, tools.typos)) {
            ((Some((name, _)), None), _) => Error::TrainedWithEncoder(name.clone()),
            ((Some((name, fingerprint)), Some(given)), _) if fingerprint != given.fingerprint() => {
                Error::TrainedWithOtherEncoder { trained: name.clone(), given: given.name().into() }
            }
            ((None, Some(_)), _) => Error::TrainedWithoutEncoder,
            (_, (Some(_), None)) => Error::TrainedWithTypos,
            (_, (Some(fingerprint), Some(given))) if fingerprint != given.fingerprint() => {
                Error::TrainedWithOtherTypos
            }
            (_, (None, Some(_))) => Error::TrainedWithoutTypos,
            _ => return Ok(()),
        })
    }
}
