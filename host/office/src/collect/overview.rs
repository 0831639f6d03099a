//! A collection as plain values, for a front end to lay out.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::Serialize;
use thetabox_files::text::printable;

use super::catalogue::{Catalogue, Kind};
use super::{Collection, Sitting};
use crate::Result;
use crate::exam::ReportingScale;

/// The pupils, the questions and the written answers of a collection.
#[derive(Debug, Clone, Default)]
pub struct Overview {
    /// One for each sitting.
    pub standings: Vec<Standing>,
    /// Each question that was asked, as on the [class's page](Collection::class_page).
    pub cards: Vec<serde_json::Value>,
    /// The style that their pictures need.
    pub picture_style: String,
    /// The written questions.
    pub written: Vec<WrittenQuestion>,
    /// Whether the scores include marks for them.
    pub has_marks: bool,
}

/// One sitting.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Standing {
    /// The examinee's id.
    pub id: String,
    /// Their name on the roster, which may be empty.
    pub name: String,
    /// The name of the bank that was sat.
    pub bank: String,
    /// Whether this sitting of theirs counts.
    pub counts: bool,
    /// As a slip shows it: marks out of their maximum, or a scale score.
    pub score: Option<String>,
    /// A scale score's 95% interval.
    pub range: Option<String>,
    /// The grade.
    pub grade: Option<String>,
    /// The names of its flags.
    pub flags: Vec<&'static str>,
}

/// A question that a person marks.
#[derive(Debug, Clone, PartialEq)]
pub struct WrittenQuestion {
    /// Its name.
    pub name: String,
    /// Its wording as text.
    pub prompt: String,
    /// What it is worth, if it says.
    pub out_of: Option<f64>,
    /// Each id and answer, in the sittings that count.
    pub answers: Vec<(String, String)>,
    /// The ids whose answer has a mark.
    pub marked: BTreeSet<String>,
}

impl Collection<'_> {
    /// See [`Overview`].
    pub fn overview(&self) -> Result<Overview> {
        let (catalogue, mut written) = (Catalogue::of(self)?, IndexMap::new());
        for sitting in self.counted() {
            for (entry, answer, mark) in catalogue.written(sitting) {
                let entry = &catalogue.entries[entry];
                let Kind::Written { text } = &entry.kind else { continue };
                let question = written.entry(entry.name).or_insert_with(|| WrittenQuestion {
                    name: entry.name.into(),
                    prompt: text.clone(),
                    out_of: entry.out_of,
                    answers: Vec::new(),
                    marked: BTreeSet::new(),
                });
                question.answers.push((sitting.examinee.clone(), printable(answer).into()));
                question.marked.extend(mark.map(|_| sitting.examinee.clone()));
            }
        }
        let (cards, picture_style) = self.cards(&catalogue)?;
        let standings = self.sittings.iter().map(|sitting| self.standing(sitting)).collect();
        Ok(Overview {
            standings,
            cards,
            picture_style,
            written: written.into_values().collect(),
            has_marks: self.has_marks,
        })
    }

    fn standing(&self, sitting: &Sitting) -> Standing {
        let marker = &self.banks[sitting.bank];
        let scale =
            ReportingScale { mean: marker.plain.rules().scale_mean, sd: marker.plain.rules().scale_sd };
        let scaled = sitting.score.filter(|_| sitting.estimate.is_some());
        let out_of = sitting.out_of(marker).map(|marks| format!(" / {marks}")).unwrap_or_default();
        let marks = sitting.score.map(|score| format!("{}{out_of}", score.value));
        Standing {
            id: sitting.examinee.clone(),
            name: self.name(&sitting.examinee).unwrap_or_default().into(),
            bank: marker.open.name.clone(),
            counts: sitting.counts,
            score: scaled.map(|score| scale.shown(score.value)).or(marks),
            range: scaled.map(|score| format!("{} – {}", scale.shown(score.low), scale.shown(score.high))),
            grade: sitting.grade.clone(),
            flags: sitting.flags.iter().map(|flag| flag.name()).collect(),
        }
    }
}
