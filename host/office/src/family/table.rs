//! The topic scores on the sheets, as a table for the teacher.

use std::path::Path;

use thetabox_files::tables::{Cell, TableWriter};

use super::pupils::Pupils;
use crate::Result;

pub(crate) const TOPIC_COLUMNS: [&str; 11] = [
    "id",
    "name",
    "subject",
    "topic",
    "answered",
    "theta",
    "se",
    "score",
    "score_low",
    "score_high",
    "remark",
];

pub(crate) fn write_topics(file: &Path, pupils: &Pupils<'_>) -> Result<()> {
    let mut table = TableWriter::create(Some(file), &TOPIC_COLUMNS)?;
    for pupil in &pupils.all {
        for (subject, result) in &pupil.results {
            let Some(scaling) = &subject.scaling else { continue };
            for topic in &result.topics {
                let score = scaling.scale.score(topic.estimate);
                table.row([
                    Cell::Text(pupil.id),
                    pupil.name.into(),
                    Cell::Text(&subject.title),
                    Cell::Text(&subject.topics[topic.topic]),
                    topic.answered.into(),
                    topic.estimate.theta.into(),
                    topic.estimate.se.into(),
                    score.value.into(),
                    score.low.into(),
                    score.high.into(),
                    topic.remark.map(|remark| remark.name()).into(),
                ])?;
            }
        }
    }
    Ok(table.finish()?)
}
