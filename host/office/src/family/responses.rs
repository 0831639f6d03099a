//! A subject from a model and responses.

use foldhash::HashMap;
use indexmap::IndexMap;
use thetabox_core::Method;
use thetabox_files::Progress;
use thetabox_files::text::{fold, listed};
use thetabox_stats::model::{Model, ModelItem};
use thetabox_stats::responses::Responses;
use thetabox_stats::score::{Score, score};

use super::subject::{PupilResult, Scaling, Subject};
use crate::Result;
use crate::exam::Exam;
use crate::languages::Words;
use crate::questions::ItemSheet;
use crate::roster::names_in;
use crate::scores::Grading;

impl Subject {
    /// Scores and grades as `score` does. The subject is called `name` unless `exam` has a title.
    pub fn of_responses(
        name: String,
        (model, responses): (Model, Responses),
        method: Method,
        exam: &Exam,
        words: &Words<'_>,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let (Grading { scale, grades, least_answers }, reported) =
            (Grading::new(&model, exam)?, exam.checked_scale()?);
        let name_of = names_in(&responses);
        let result = |(row, (id, Score { estimate, answered })): (usize, (&str, Score))| {
            let Some(estimate) = estimate else { return PupilResult { id: id.into(), ..Default::default() } };
            let (score, is_complete) = (scale.score(estimate), answered >= least_answers);
            let rank = scale.rank(estimate.theta, grades.cuts.iter().copied());
            let grade = (is_complete && !grades.names.is_empty()).then_some(rank);
            let forfeited = responses.forfeited(row).count();
            let figures = [
                ("shared.score", Some(words.figure(reported.shown(score.value)))),
                ("slip.range", Some(words.range(reported.shown(score.low), reported.shown(score.high)))),
                ("shared.grade", grade.map(|rank| words.grade(&grades.names, rank))),
                ("slip.answered", Some(words.figure(answered))),
            ];
            let notices = [
                (forfeited > 0).then(|| words.html("slip.forfeited", &[("count", &forfeited)])),
                (!is_complete).then(|| words.html("slip.incomplete", &[])),
            ];
            PupilResult {
                id: id.into(),
                name: name_of(row),
                figures: words.named(figures),
                notices: notices.into_iter().flatten().collect(),
                score: is_complete.then_some(score),
                estimate: is_complete.then_some(estimate),
                grade,
                ..Default::default()
            }
        };
        let scores = score(&model, &responses, method, progress)?;
        let results = responses.ids().iter().zip(scores).enumerate().map(result).collect();
        drop(name_of);
        Ok(Self {
            title: if exam.title.is_empty() { name } else { exam.title.clone() },
            language: exam.language.clone().unwrap_or("en".into()),
            grades,
            meanings: Vec::new(),
            rules: Default::default(),
            topics: Vec::new(),
            scaling: Some(Scaling { model, responses, method, reported, scale, item_topics: Vec::new() }),
            results,
        })
    }

    /// Takes each item's topic from the `questions`, in whose order the topics then come.
    pub fn take_topics(&mut self, questions: &ItemSheet, progress: Progress<'_>) {
        let Some(Scaling { model, item_topics, .. }) = &mut self.scaling else { return };
        let (mut topics, mut by_item) = (IndexMap::new(), HashMap::default());
        for (item, topic) in questions.items.iter().filter_map(|it| Some((&it.name, it.topic.as_ref()?))) {
            let entry = topics.entry(fold(topic.trim()));
            by_item.insert(item, entry.index());
            entry.or_insert(topic);
        }
        let topic_of = |known: &ModelItem| by_item.get(&known.item.name).copied();
        *item_topics = model.items.iter().map(topic_of).collect();
        self.topics = topics.into_values().cloned().collect();

        let counted = model.items.iter().filter(|known| known.scoring_curve().is_some());
        let without: Vec<_> = counted.filter(|it| topic_of(it).is_none()).map(|it| &it.item.name).collect();
        if !without.is_empty() {
            let (title, items) = (&self.title, listed(without));
            progress.note(&format!("{title}: the questions give these items no topic: {items}"));
        }
    }
}
