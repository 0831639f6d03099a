//! A calibrated model, and its file.

mod drm;
mod flag;
mod item;
mod owned_table;
mod population;
mod scale_error;
mod testlets;
mod version_1;

use std::path::Path;

pub use drm::{Drm, TrainedAbility};
pub use flag::Flag;
use foldhash::HashMap;
pub use item::{ModelItem, Parameters, StandardErrors};
pub use owned_table::OwnedTable;
pub use population::{Fit, Group, Population};
pub(crate) use scale_error::ScaleError;
use serde::{Deserialize, Serialize};
pub use testlets::Testlets;
use thetabox_core::{FileKind, ModelKind, format};
use thetabox_files::disk::{read_file, write_file};
use thetabox_files::outputs::stored_kind;

use crate::responses::{Item, Known, Reader, Reading, Responses};
use crate::{Error, Result};

/// Calibrated items and the ability distribution that examinees are scored against.
///
/// ```
/// use thetabox_stats::model::Model;
/// # let folder = tempfile::tempdir().unwrap();
/// # let file = folder.path().join("maths.model");
/// # thetabox_stats::synthetic::sample().0.save(&file)?;
///
/// let model = Model::load(&file)?;
/// let first = &model.items[0];
/// assert_eq!((&*first.item.name, first.usable_curve().unwrap().difficulty()), ("q1", -1.25));
/// # Ok::<(), thetabox_stats::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The kind of model.
    pub kind: ModelKind,
    /// The items, in the order of the responses. An anchored DRM has the earlier model's first, in their order.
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
    /// Its passages, and the dependence of the answers on one.
    pub testlets: Testlets,
}

impl Model {
    /// Below this many answers an item, parameters lean visibly on their priors.
    const SETTLED_ANSWERS: u64 = 200;
    /// Begins the note on an assumed link. Stored models have no other record of one, so these words must stay.
    pub(crate) const ASSUMED_LINK: &str = "The responses fall into";
    /// The note of a model that has the scale of one with an assumed link.
    const INHERITED_ASSUMPTION: &str = "Parts of the earlier model's scale are linked only by an assumption.";
    /// Begins the note of a model that was trained with anchors, and is likewise the only record of that.
    pub(crate) const ANCHORED: &str = "Link to the earlier model";

    /// Reads a model file.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = read_file(path)?;
        // The core cannot name the files of thetabox-writing.
        let model = match stored_kind(&bytes)
            .filter(|_| FileKind::of(&bytes).is_none())
            .and_then(|it| it.split_once(' '))
        {
            Some((_, kind)) => Err(format!("this is a thetabox {kind}, but a thetabox model is needed")),
            None => Self::from_bytes(&bytes).map_err(|error| error.to_string()),
        };
        Ok(model.map_err(|fault| thetabox_files::Error::file(path, fault))?)
    }

    /// Decodes and checks the contents of a model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let model: Self = match format::version_of(bytes) {
            Some(1) => Self::from_version_1(format::open(FileKind::Model, bytes)?.0),
            _ => format::open(FileKind::Model, bytes)?.0,
        };
        model.check()?;
        Ok(model)
    }

    /// Writes a model file, atomically.
    pub fn save(&self, path: &Path) -> Result<()> {
        Ok(write_file(path, &self.to_bytes()?)?)
    }

    /// The contents of the model's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.check()?;
        framed(FileKind::Model, self)
    }

    /// Reads responses to this model's items, the way its own were read unless `reader` says otherwise. Any other
    /// item is an error.
    pub fn read_responses<S, R: Reader<S>>(&self, sources: &[S], reader: &R) -> Result<Responses, R::Error> {
        reader.read(sources, Known { items: &self.codings(), is_closed: true, reading: &self.reading })
    }

    /// Reads responses that may have new items too, for training with this model as the anchors.
    pub fn read_anchored<S, R: Reader<S>>(&self, sources: &[S], reader: &R) -> Result<Responses, R::Error> {
        reader.read(sources, Known { items: &self.codings(), is_closed: false, reading: &self.reading })
    }

    /// Whether the typical item was calibrated on so few answers that more data will change it.
    pub fn is_provisional(&self) -> bool {
        let thin = self.items.iter().filter(|item| item.answered < Self::SETTLED_ANSWERS).count();
        self.fit.is_some() && 2 * thin > self.items.len()
    }

    /// Whether some of its items are on its scale only by an assumption.
    pub(crate) fn has_assumed_link(&self) -> bool {
        self.notes
            .iter()
            .any(|note| note.starts_with(Self::ASSUMED_LINK) || note == Self::INHERITED_ASSUMPTION)
    }

    /// Notes an assumed link in `old`, whose scale this model has.
    pub(crate) fn keep_assumed_link(&mut self, old: &Self) {
        self.notes.extend(old.has_assumed_link().then(|| Self::INHERITED_ASSUMPTION.to_owned()));
    }

    /// Whether it holds items from an earlier calibration.
    pub(crate) fn is_anchored(&self) -> bool {
        self.notes.iter().any(|note| note.starts_with(Self::ANCHORED))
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

    /// Leaves in the passages only the items that the model has.
    pub(crate) fn drop_absent_passage_items(&mut self) {
        let names: foldhash::HashSet<&String> = self.items.iter().map(|known| &known.item.name).collect();
        self.testlets.passages.retain_mut(|items| {
            items.retain(|item| names.contains(item));
            !items.is_empty()
        });
    }

    /// Each item's name and coding.
    pub(crate) fn codings(&self) -> Vec<Item> {
        self.items.iter().map(|known| known.item.clone()).collect()
    }

    /// Each item, by its name.
    pub fn items_by_name(&self) -> HashMap<&str, &ModelItem> {
        self.items.iter().map(|known| (known.item.name.as_str(), known)).collect()
    }

    /// For each item of `responses`, its position in the model.
    pub(crate) fn positions_of(&self, responses: &Responses) -> Result<Vec<usize>> {
        let by_name: HashMap<&str, usize> =
            self.items.iter().map(|known| known.item.name.as_str()).zip(0..).collect();
        let position = |item: &Item| match by_name.get(item.name.as_str()) {
            None => Err(Error::UnknownItem { item: item.name.clone() }),
            Some(&known) if self.items[known].item.highest_score() < item.highest_score() => {
                Err(Error::UnknownScores { item: item.name.clone() })
            }
            Some(&known) => Ok(known),
        };
        responses.items().iter().map(position).collect()
    }

    fn from_version_1(old: version_1::Model) -> Self {
        let version_1::Model { kind, items, population, groups, fit, reading, notes, drm } = old;
        let (reading, items) = (reading.upgraded(&items), items.into_iter().map(Into::into).collect());
        Self { kind, items, population, groups, fit, reading, notes, drm, testlets: Testlets::default() }
    }

    fn check(&self) -> Result<()> {
        self.population.prior()?;
        self.testlets.check()?;
        if self.items.len() > usize::from(u16::MAX) {
            return Err(Error::TooManyItems);
        }
        self.items.iter().try_for_each(ModelItem::check)?;
        self.drm.as_ref().map_or(Ok(()), |drm| drm.check(self.items.len()))
    }
}

/// The bytes of a thetabox file with this body.
pub fn framed(kind: FileKind, body: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; format::written_len(body)];
    format::write(kind, body, &mut bytes)?;
    Ok(bytes)
}
