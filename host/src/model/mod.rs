//! A calibrated model, and its file.

mod drm;
mod flag;
mod item;
mod owned_table;
mod scale_error;
mod version_1;

use std::path::Path;

pub use drm::{Drm, TrainedAbility};
pub use flag::Flag;
use foldhash::HashMap;
pub use item::{ModelItem, Parameters, StandardErrors};
pub use owned_table::OwnedTable;
pub(crate) use scale_error::ScaleError;
use serde::{Deserialize, Serialize};
use thetabox_core::{FileKind, ModelKind, Prior, format};

use crate::tables::{Item, ReadOptions, Reading, Responses};
use crate::{Error, Result, files};

/// Calibrated items and the ability distribution that examinees are scored against.
///
/// ```
/// use thetabox::model::Model;
/// # let folder = tempfile::tempdir().unwrap();
/// # let file = folder.path().join("maths.model");
/// # thetabox::synthetic::sample().0.save(&file)?;
///
/// let model = Model::load(&file)?;
/// let first = &model.items[0];
/// assert_eq!((&*first.item.name, first.usable_curve().unwrap().difficulty()), ("q1", -1.25));
/// # Ok::<(), thetabox::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The kind of model.
    pub kind: ModelKind,
    /// The items, in the order of the responses.
    pub items: Vec<ModelItem>,
    /// The one ability distribution behind every score. It also fixes the reporting scale.
    pub population: Population,
    /// The groups that calibration told apart. They never enter a score.
    pub groups: Vec<Group>,
    /// How training went; an imported model has none.
    pub fit: Option<Fit>,
    /// How the responses were read.
    pub reading: Reading,
    /// What a reader of the model should know, in plain sentences: its assumptions and links.
    pub notes: Vec<String>,
    /// What a Deep Response Model has besides.
    pub drm: Option<Drm>,
}

/// An ability distribution.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Population {
    /// The mean.
    pub mean: f32,
    /// The standard deviation.
    pub sd: f32,
    /// Empty for a normal distribution; see [`Prior::with_shape`].
    pub log_density: OwnedTable<f32>,
}

impl Population {
    /// A normal distribution.
    pub fn normal(mean: f32, sd: f32) -> Self {
        Self { mean, sd, log_density: OwnedTable::default() }
    }

    /// The distribution as the core takes it.
    pub fn prior(&self) -> Result<Prior<'_>> {
        Ok(Prior::normal(self.mean, self.sd)?.with_shape(self.log_density.view())?)
    }
}

/// A group of examinees with an ability distribution of its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// The value in the group column, or a description of the form.
    pub name: String,
    /// Its size.
    pub examinees: u64,
    /// Its mean ability.
    pub mean: f32,
    /// Its standard deviation of ability.
    pub sd: f32,
}

/// How training went.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    /// The number of examinees.
    pub examinees: u64,
    /// The number of responses.
    pub responses: u64,
    /// The marginal log-likelihood; for a DRM, that of the responses at the trained abilities.
    pub log_likelihood: f64,
    /// EM steps, or epochs.
    pub iterations: u32,
    /// Whether the estimates had stopped moving.
    pub converged: bool,
}

impl Model {
    /// Below this many answers an item, parameters lean visibly on their priors.
    const SETTLED_ANSWERS: u64 = 200;

    /// Reads a model file.
    pub fn load(path: &Path) -> Result<Self> {
        Self::from_bytes(&files::read_file(path)?).map_err(|error| Error::file(path, error))
    }

    /// Decodes and checks the contents of a model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        if let Some(found) = files::writing_model(bytes) {
            return Err(thetabox_core::Error::WrongKind { expected: FileKind::Model, found }.into());
        }
        let model: Self = match format::version_of(bytes) {
            Some(1) => format::open::<version_1::Model>(FileKind::Model, bytes)?.0.into(),
            _ => format::open(FileKind::Model, bytes)?.0,
        };
        model.check()?;
        Ok(model)
    }

    /// Writes a model file, atomically.
    pub fn save(&self, path: &Path) -> Result<()> {
        files::write_file(path, &self.to_bytes()?)
    }

    /// The contents of the model's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.check()?;
        files::framed(FileKind::Model, self)
    }

    /// Reads responses to this model's items, the way its own were read unless `options` says otherwise. Any other
    /// item is an error.
    pub fn read_responses(&self, paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Responses> {
        Responses::read_coded(paths, &self.codings(), &options.remembering(&self.reading))
    }

    /// Reads responses that may have new items too, for training with this model as the anchors.
    pub fn read_anchored(&self, paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Responses> {
        Responses::read_anchored(paths, &self.codings(), &options.remembering(&self.reading))
    }

    /// Whether the typical item was calibrated on so few answers that more data will change it.
    pub fn is_provisional(&self) -> bool {
        let thin = self.items.iter().filter(|item| item.answered < Self::SETTLED_ANSWERS).count();
        self.fit.is_some() && 2 * thin > self.items.len()
    }

    /// Withdraws the items that were withdrawn in `old`: new answers to a leaked question do not mend it.
    pub(crate) fn keep_withdrawals(&mut self, old: &Self) {
        let old = old.items_by_name();
        for known in &mut self.items {
            if old.get(&*known.item.name).is_some_and(|old| old.flags.contains(&Flag::Withdrawn)) {
                known.withdraw();
            }
        }
    }

    /// Each item's name and coding.
    pub(crate) fn codings(&self) -> Vec<Item> {
        self.items.iter().map(|known| known.item.clone()).collect()
    }

    pub(crate) fn items_by_name(&self) -> HashMap<&str, &ModelItem> {
        self.items.iter().map(|known| (known.item.name.as_str(), known)).collect()
    }

    /// For each item of `responses`, its position in the model.
    pub(crate) fn positions_of(&self, responses: &Responses) -> Result<Vec<usize>> {
        let by_name: HashMap<&str, usize> =
            self.items.iter().map(|known| known.item.name.as_str()).zip(0..).collect();
        let position = |item: &Item| match by_name.get(item.name.as_str()) {
            None => Err(Error::Refused(format!("the model has no item named {}", item.name))),
            Some(&known) if self.items[known].item.highest_score() < item.highest_score() => {
                Err(Error::Refused(format!("item {} has more scores than the model knows", item.name)))
            }
            Some(&known) => Ok(known),
        };
        responses.items().iter().map(position).collect()
    }

    fn check(&self) -> Result<()> {
        self.population.prior()?;
        if self.items.len() > usize::from(u16::MAX) {
            return Err(Error::Refused("the model has more than 65,535 items".into()));
        }
        self.items.iter().try_for_each(ModelItem::check)?;
        self.drm.as_ref().map_or(Ok(()), |drm| drm.check(self.items.len()))
    }
}
