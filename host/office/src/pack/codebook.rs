//! What a bank remembers of how its responses are written, so that real rows can be replayed without the model.

use std::path::Path;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use thetabox_core::Bank;
use thetabox_core::format::USUAL_OPTIONS;
use thetabox_stats::model::Model;
use thetabox_stats::responses::{Blank, Coding, Item, Known, Reader as _, Reading, Responses};

use super::entry::Entry;
use crate::Result;
use crate::error::BankError;
use crate::responses::ReadOptions;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Codebook {
    // The model's reading, without its forms: a list of every form's items could crowd a small device's flash.
    blank: Option<Blank>,
    missing: Vec<String>,
    positions: Vec<String>,
    /// The coding of each of the bank's items. The bank has their names already.
    codings: Vec<Coding>,
    /// The model's other items, which the same tables have columns for.
    left_out: Vec<Item>,
}

impl Codebook {
    pub(super) fn new(model: Option<&Model>, entries: &[Entry<'_>]) -> Self {
        let known = || model.iter().flat_map(|model| &model.items).map(|known| &known.item);
        let coding = |entry: &Entry<'_>| {
            let calibrated = entry.calibrated.map(|(_, known)| &known.item);
            let is_plain = entry.wording.is_none_or(|row| row.composite.is_none());
            let key = entry
                .row
                .filter(|row| row.options.len() <= USUAL_OPTIONS)
                .and_then(|row| row.key)
                .map(Coding::Key);
            let known = calibrated
                .or_else(|| known().find(|item| is_plain && item.name == entry.name))
                .map(|item| item.coding.clone());
            known.or(entry.scores.coding.clone()).or(key).unwrap_or(Coding::Scores(vec![0, 1]))
        };
        let packed: HashSet<&str> = entries.iter().map(|entry| entry.name).collect();
        let Reading { blank, missing, positions, .. } =
            model.map(|model| model.reading.clone()).unwrap_or_default();
        Self {
            blank,
            missing,
            positions,
            codings: entries.iter().map(coding).collect(),
            left_out: known().filter(|item| !packed.contains(item.name.as_str())).cloned().collect(),
        }
    }

    fn of(bank: &Bank<'_>) -> Result<Self> {
        let fits = |codebook: &Self| {
            let has_scores = |(item, coding): (_, &Coding)| {
                let is_rising = !matches!(coding, Coding::Marks(marks) if !marks.is_sorted());
                is_rising && bank.highest_score(item).is_some_and(|highest| highest <= coding.highest_score())
            };
            codebook.codings.len() == bank.items().len()
                && bank.items().zip(&codebook.codings).all(has_scores)
        };
        postcard::from_bytes(bank.codebook()?).ok().filter(fits).ok_or(BankError::NoCodebook.into())
    }

    /// An unsealed bank's items, as response files know them.
    pub(crate) fn items(bank: &Bank<'_>) -> Result<Vec<Item>> {
        let names = bank.items().filter_map(|item| bank.name(item));
        Ok(names
            .zip(Self::of(bank)?.codings)
            .map(|(name, coding)| Item { name: name.into(), coding })
            .collect())
    }
}

/// Reads responses to an unsealed bank's items, in the way that its model's responses were read.
pub fn read_responses(
    bank: &Bank<'_>,
    paths: &[impl AsRef<Path>],
    options: &ReadOptions,
) -> Result<Responses> {
    let Codebook { blank, missing, positions, left_out, .. } = Codebook::of(bank)?;
    let reading = Reading { blank, missing, positions, ..Reading::default() };
    let items = &[Codebook::items(bank)?, left_out].concat();
    options.read(paths, Known { items, is_closed: true, reading: &reading })
}
