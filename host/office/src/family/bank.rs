//! Subjects from banks and their results.

use std::collections::BTreeMap;

use thetabox_core::format::{BankLayout, Scale};
use thetabox_core::{Bank, ItemId, ModelKind, StopReason};
use thetabox_stats::model::{Model, ModelItem, Parameters, Testlets};
use thetabox_stats::responses::{Coding, Item, Responses, ResponsesBuilder};

use super::subject::{PupilResult, Scaling, Subject};
use crate::Result;
use crate::collect::{Collection, Flag, Sitting};
use crate::error::FamilyError;
use crate::exam::{Exam, Grades, ReportingScale};
use crate::languages::Words;

impl Subject {
    /// One for each bank, with the scores and grades of the sittings that count. `names` stand in for titles.
    pub fn of_collection(
        collection: &Collection<'_>,
        names: &[String],
        words: &Words<'_>,
    ) -> Result<Vec<Self>> {
        let subject = |((bank, sittings), name): ((&Bank<'_>, Vec<&Sitting>), &String)| {
            let grades = Grades {
                names: bank.grades().map(|(name, _)| name.into()).collect(),
                cuts: bank.grades().filter_map(|(_, cut)| cut).collect(),
            };
            let result = |sitting: &&Sitting| {
                let is_complete = !sitting.flags.contains(&Flag::Incomplete);
                PupilResult {
                    id: sitting.examinee.clone(),
                    figures: collection.figures(sitting, words),
                    notices: [collection.notices(sitting, words), collection.remarks_on(sitting, words)]
                        .concat(),
                    score: sitting.score.filter(|_| is_complete),
                    estimate: sitting.estimate.filter(|_| is_complete),
                    share_of_marks: collection
                        .share_of_marks(sitting)
                        .filter(|_| bank.model().is_none())
                        .map(|it| it as f32),
                    grade: grades.names.iter().position(|name| Some(name) == sitting.grade.as_ref()),
                    points: sitting.topics.iter().copied().filter(|_| bank.model().is_none()).collect(),
                    ..Default::default()
                }
            };
            Ok(Self {
                title: if bank.title().is_empty() { name.clone() } else { bank.title().into() },
                language: bank.language().into(),
                results: sittings.iter().map(result).collect(),
                grades,
                meanings: Vec::new(),
                rules: Default::default(),
                topics: bank.topics().map(|topic| topic.name.into()).collect(),
                scaling: bank.model().map(|kind| scaling(bank, kind, &sittings)).transpose()?,
            })
        };
        collection.by_bank().zip(names).map(subject).collect()
    }

    /// Refuses rules whose words may be about other grades or another scale than were packed.
    pub fn check_packed_with(&self, exam: &Exam) -> Result<()> {
        let packed = self.grades.names.iter().skip(1).cloned().zip(self.grades.cuts.iter().copied());
        let scales = exam.scale.zip(self.scaling.as_ref().map(|scaling| scaling.reported));
        if !exam.grades.is_empty() && exam.grades != BTreeMap::from_iter(packed) {
            Err(FamilyError::NotAsPacked("grades").into())
        } else if scales.is_some_and(|(stated, packed)| stated != packed) {
            Err(FamilyError::NotAsPacked("scale").into())
        } else {
            Ok(())
        }
    }
}

fn scaling(bank: &Bank<'_>, kind: ModelKind, sittings: &[&Sitting]) -> Result<Scaling> {
    let model = model_of(bank, kind).expect("a bank is checked when it is opened");
    let reported = ReportingScale { mean: bank.rules().scale_mean, sd: bank.rules().scale_sd };
    Ok(Scaling {
        responses: responses_of(bank, &model, sittings),
        method: bank.rules().method,
        reported,
        scale: Scale::new(&model.population.prior()?, reported.mean, reported.sd),
        item_topics: bank.scored_items().map(|item| bank.topic_of(item)).collect(),
        model,
    })
}

/// What a bank keeps of its model: the curves of its scored items, its passages and its population.
fn model_of(bank: &Bank<'_>, kind: ModelKind) -> Option<Model> {
    let (layout, _) = postcard::take_from_bytes::<BankLayout<'_>>(bank.file().layout).ok()?;
    let name = |item| bank.name(item).unwrap_or_default().to_owned();
    let known = |item: ItemId| {
        let (curve, shape) = (bank.curve(item)?, layout.shapes.get(item.index()));
        let mut parameters = Parameters::two_pl(curve.discrimination(), curve.difficulty());
        parameters.guessing = shape.map_or(0.0, |shape| shape.guessing);
        if let Some(shape) = shape.filter(|shape| shape.steps > 0) {
            let steps = (0..usize::from(shape.steps)).map(|step| shape.first_step as usize + step);
            parameters.difficulties = steps.filter_map(|step| layout.steps.get(step)).collect();
        }
        let coding = Coding::Scores((0..=curve.highest_score().into()).collect());
        Some(ModelItem {
            item: Item { name: name(item), coding },
            parameters: Some(parameters),
            standard_errors: None,
            answered: 0,
            flags: Vec::new(),
            calibration_error: bank.calibration_error(item).unwrap_or_default(),
        })
    };
    let mut passages = BTreeMap::<u16, Vec<String>>::new();
    for (passage, item) in bank.scored_items().filter_map(|item| Some((bank.passage_of(item)?, item))) {
        passages.entry(passage).or_default().push(name(item));
    }
    let passages = passages.into_values().collect();
    Some(Model {
        kind,
        items: bank.scored_items().map(known).collect::<Option<_>>()?,
        // A prior is stored as a population is, and only that copies its shape to the bit.
        population: postcard::from_bytes(&postcard::to_allocvec(&bank.prior()).ok()?).ok()?,
        groups: Vec::new(),
        fit: None,
        reading: Default::default(),
        notes: Vec::new(),
        drm: None,
        testlets: Testlets { passages, variance: bank.testlet_variance(), examinees: 0 },
    })
}

/// A blank that was handed in tells of a topic as a wrong answer does. A question that was never reached does not.
fn responses_of(bank: &Bank<'_>, model: &Model, sittings: &[&Sitting]) -> Responses {
    let mut builder = ResponsesBuilder::new(model.items.iter().map(|known| known.item.clone()).collect());
    for sitting in sittings {
        let blanks = sitting.forfeited.iter().filter(|_| sitting.stop_reason == StopReason::HandedIn);
        let answers = sitting.answers.iter().map(|answer| (answer.item, answer.score));
        let scores = blanks.map(|&item| (item, 0)).chain(answers).filter(|&(item, _)| bank.is_scored(item));
        builder
            .push(&sitting.examinee, BTreeMap::from_iter(scores.map(|(item, score)| (item.index(), score))));
    }
    builder.finish()
}
