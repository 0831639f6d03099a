//! Counts each item's scores, and refuses data that cannot identify a model.

use thetabox_core::ModelKind;

use crate::error::{LEAST_EXAMINEES, LEAST_ITEMS};
use crate::model::Flag;
use crate::responses::Responses;
use crate::{Error, Result};

pub(super) struct Census {
    /// For each item, how many examinees got each score.
    pub score_counts: Vec<Vec<u64>>,
    /// For each item, whether its scores differ at all.
    pub varies: Vec<bool>,
}

impl Census {
    pub fn take(responses: &Responses, kind: ModelKind) -> Result<Self> {
        let items = responses.items();
        if let Some(item) = items.iter().find(|item| item.highest_score() > 1 && kind != ModelKind::Gpcm) {
            return Err(Error::NeedsGpcm { item: item.name.clone() });
        }
        let score_counts = responses.score_counts();
        let varies: Vec<bool> =
            score_counts.iter().map(|counts| counts.iter().filter(|&&count| count > 0).count() > 1).collect();

        let varying = varies.iter().filter(|&&varies| varies).count();
        let examinees = responses.rows().filter(|row| row.items.len() > 1).count();
        if varying < LEAST_ITEMS || examinees < LEAST_EXAMINEES {
            return Err(Error::Unidentified { examinees, items: varying });
        }
        Ok(Self { score_counts, varies })
    }

    /// The flag of an item whose scores do not differ.
    pub fn flag(&self, item: usize) -> Option<Flag> {
        let counts = &self.score_counts[item];
        (!self.varies[item]).then(|| match counts.iter().position(|&count| count > 0) {
            None => Flag::NotSeen,
            Some(_) if counts.len() == 1 => Flag::Constant,
            Some(0) => Flag::AllWrong,
            Some(score) if score + 1 == counts.len() => Flag::AllRight,
            Some(_) => Flag::Constant,
        })
    }
}
