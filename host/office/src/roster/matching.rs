//! Finds a roster's columns by the user's words, and its rows by examinees' ids.

use rayon::prelude::*;
use thetabox_files::Progress;
use thetabox_files::text::listed;
use thetabox_stats::responses::{Attribute, Ids};

use super::Roster;
use super::names::column_named;
use crate::error::ResultsError;

impl Roster {
    /// The one of its [other columns](Self::attributes) that the user means by `name`.
    pub(crate) fn column(&self, name: &str) -> Result<&Attribute, ResultsError> {
        column_named(&self.attributes, name).ok_or_else(|| ResultsError::NotOnRoster {
            column: name.into(),
            others: self.attributes.iter().map(|column| column.name.clone()).collect(),
        })
    }

    /// Each examinee's [position](Self::position). Those who are only on one side are named, and a roster that has
    /// nobody who sat is refused.
    pub(crate) fn positions_of(
        &self,
        ids: &Ids,
        progress: Progress<'_>,
    ) -> Result<Vec<Option<usize>>, ResultsError> {
        let positions: Vec<_> =
            (0..ids.len()).into_par_iter().map(|row| self.position(ids.get(row))).collect();
        let mut has_sat = vec![false; self.people.len()];
        for &position in positions.iter().flatten() {
            if std::mem::replace(&mut has_sat[position], true) {
                return Err(ResultsError::OneIdForTwo(self.people[position].id.clone()));
            }
        }
        let absent = self.people.iter().zip(has_sat).filter(|(_, has_sat)| !has_sat);
        let absent = Vec::from_iter(absent.map(|(person, _)| &*person.id));
        let strangers =
            Vec::from_iter(ids.iter().zip(&positions).filter(|(_, at)| at.is_none()).map(|(id, _)| id));
        if strangers.len() == ids.len() {
            return Err(ResultsError::NobodyOnRoster { ids: listed(strangers), listed_ids: listed(absent) });
        }
        note_ids("on the roster, with no responses", &absent, progress);
        note_ids("not on the roster", &strangers, progress);
        Ok(positions)
    }
}

pub(super) fn note_ids(what: &str, ids: &[&str], progress: Progress<'_>) {
    if !ids.is_empty() {
        progress.note(&format!("{what} ({}): {}", ids.len(), listed(ids)));
    }
}
