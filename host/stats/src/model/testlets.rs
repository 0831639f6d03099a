//! Which items share a passage, and how far the answers on one lean on each other.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A stated variance weighs as much as an estimate from this many examinees, the size of a usual calibration.
const STATED_EXAMINEES: u64 = 1000;

/// The passages of a model, by the testlet model: an examinee's ability on each is off their own by a normal amount.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Testlets {
    /// The names of the items on each passage.
    pub passages: Vec<Vec<String>>,
    /// The variance of that amount on the scale of θ, if it is known.
    pub variance: Option<f32>,
    /// The number of examinees that the variance was estimated on; 0 if it was stated.
    pub examinees: u64,
}

impl Testlets {
    /// The largest variance that a model can hold.
    pub const MAX_VARIANCE: f32 = 100.0;

    /// The position of each item's passage, by the item's name.
    pub fn by_item(&self) -> HashMap<&str, usize> {
        let passages = self.passages.iter().enumerate();
        passages.flat_map(|(passage, items)| items.iter().map(move |item| (&**item, passage))).collect()
    }

    /// Whether any two items share a passage.
    pub fn has_pairs(&self) -> bool {
        self.passages.iter().any(|items| items.len() > 1)
    }

    /// What a reader of the model should know, if there is a variance. Ability has this `sd`.
    pub fn describe(&self, sd: f32) -> Option<String> {
        let (variance, passages) =
            (self.variance?, thetabox_files::text::counted(self.passages.len(), "passage"));
        let meaning = match variance / (sd * sd) {
            0.0 => "answers on one passage count as independent".to_owned(),
            share => format!(
                "that is {:.0}% of the variance of ability, and standard errors allow for it",
                100.0 * share
            ),
        };
        Some(format!("The testlet variance of the {passages} is {variance:.2}; {meaning}."))
    }

    /// Adds the items that only an `old` model on the same scale has a passage for.
    pub(crate) fn keep_passages(&mut self, old: &Self) {
        let own: HashMap<String, usize> =
            self.by_item().into_iter().map(|(item, at)| (item.into(), at)).collect();
        for items in &old.passages {
            let rest = items.iter().filter(|item| !own.contains_key(*item)).cloned();
            match items.iter().find_map(|item| own.get(item)) {
                Some(&passage) => self.passages[passage].extend(rest),
                None => self.passages.push(rest.collect()),
            }
        }
    }

    /// Averages the variance with an `old` one on the same scale, so that one small class cannot overturn it.
    pub(crate) fn pool_variance(&mut self, old: &Self) {
        let (Some(new), Some(earlier)) = (self.variance, old.variance) else {
            self.variance = self.variance.or(old.variance);
            self.examinees = self.examinees.saturating_add(old.examinees);
            return;
        };
        self.examinees = self.weight().saturating_add(old.weight());
        self.variance = Some(new + (earlier - new) * (old.weight() as f32 / self.examinees as f32));
    }

    fn weight(&self) -> u64 {
        if self.examinees == 0 { STATED_EXAMINEES } else { self.examinees }
    }

    pub(super) fn check(&self) -> Result<()> {
        match self.variance {
            Some(variance) if !(0.0..=Self::MAX_VARIANCE).contains(&variance) => {
                Err(Error::BadTestletVariance)
            }
            _ => Ok(()),
        }
    }
}
