//! The list of pupils, with each one's score and topics.

use indexmap::IndexSet;
use serde::Serialize;
use thetabox_files::text::fixed;

use super::context::Class;
use super::spread::duration;
use crate::collect::{Sitting, TopicResult};

/// A longer list belongs in a spreadsheet.
const MOST_PUPILS: usize = 2000;
/// More do not fit across a printed page.
const MOST_TOPICS: usize = 8;

#[derive(Serialize)]
pub(super) struct Pupil<'c> {
    id: &'c str,
    name: Option<&'c str>,
}

#[derive(Serialize)]
pub(super) struct PupilTable<'c> {
    topics: Vec<&'c str>,
    rows: Vec<Row<'c>>,
}

#[derive(Serialize)]
struct Row<'c> {
    pupil: Pupil<'c>,
    score: Option<String>,
    range: Option<String>,
    grade: Option<&'c str>,
    time: Option<String>,
    /// The marks out of those possible, and those expected.
    topics: Vec<Option<(String, Option<String>)>>,
}

impl<'c> Class<'c> {
    pub(super) fn pupil(&self, id: &'c str) -> Pupil<'c> {
        Pupil { id, name: self.collection.name(id).filter(|&name| name != id) }
    }

    pub(super) fn pupil_table(&self, sittings: &[&'c Sitting]) -> Option<PupilTable<'c>> {
        if sittings.len() > MOST_PUPILS {
            return None;
        }
        let name = |sitting: &Sitting, result: &TopicResult| {
            self.collection.banks[sitting.bank]
                .plain
                .topics()
                .nth(result.topic)
                .map_or("", |topic| topic.name)
        };
        let topics = IndexSet::<_>::from_iter(
            sittings.iter().flat_map(|it| it.topics.iter().map(|own| name(it, own))),
        );
        let topics = Vec::from_iter(
            topics.iter().copied().filter(|it| !it.is_empty() && (2..=MOST_TOPICS).contains(&topics.len())),
        );
        let row = |&sitting: &&'c Sitting| {
            let marker = &self.collection.banks[sitting.bank];
            let shown = |score| marker.plain.shown_score(score);
            let out_of = sitting.out_of(marker).map(|marks| format!(" / {marks}")).unwrap_or_default();
            let topic = |&topic: &&str| {
                let own = sitting.topics.iter().find(|own| name(sitting, own) == topic)?;
                let expected = own.expected.filter(|_| self.catalogue.is_adaptive(sitting));
                Some((
                    format!("{} / {}", own.points, own.possible),
                    expected.map(|points| fixed(points.into(), 1)),
                ))
            };
            Row {
                pupil: self.pupil(&sitting.examinee),
                score: sitting.score.map(|score| format!("{}{out_of}", shown(score.value))),
                range: sitting
                    .estimate
                    .and(sitting.score)
                    .map(|it| format!("{} – {}", shown(it.low), shown(it.high))),
                grade: sitting.grade.as_deref(),
                time: (sitting.seconds > 0).then(|| duration(sitting.seconds.into())),
                topics: topics.iter().map(topic).collect(),
            }
        };
        let rows = sittings.iter().map(row).collect();
        Some(PupilTable { topics, rows })
    }

    /// The lowest grade, and those who have it.
    pub(super) fn lowest_grade(&self, sittings: &[&'c Sitting]) -> Option<(&'c str, Vec<Pupil<'c>>)> {
        let (lowest, _) = self.collection.banks[sittings.first()?.bank].plain.grades().next()?;
        let pupils = sittings.iter().filter(|sitting| sitting.grade.as_deref() == Some(lowest));
        Some((lowest, Vec::from_iter(pupils.map(|it| self.pupil(&it.examinee)))))
            .filter(|it| !it.1.is_empty())
    }
}
