//! What one examinee's answers say of each topic, taken alone.

use super::grid::{LEAST_SD, Shift, Values, ZEROS, add, at_nodes, weights};
use crate::Result;
use crate::model::Model;
use crate::responses::{Responses, Row};

/// The items of some responses, tabulated.
pub(super) struct Items<'m> {
    /// An item that does not count in scores is `None`.
    items: Vec<Option<Item<'m>>>,
    /// How far ability on a passage is off an examinee's own, by the testlet model.
    passage_shift: Option<Shift>,
}

pub(super) struct Item<'m> {
    pub curve: thetabox_core::Curve<'m>,
    /// The chance of each score.
    pub chances: Vec<Values>,
    log_chances: Vec<Values>,
    topic: Option<usize>,
    passage: Option<usize>,
}

/// An item, and the score on it.
pub(super) type Answer<'i> = (&'i Item<'i>, u8);

/// One examinee's answers on one topic, or on none.
pub(super) struct Evidence<'i> {
    pub topic: Option<usize>,
    pub answers: Vec<Answer<'i>>,
    pub log_likelihood: Values,
    passage_shift: Option<&'i Shift>,
}

impl<'m> Items<'m> {
    pub fn new(model: &'m Model, responses: &Responses, topics: &[Option<usize>]) -> Result<Self> {
        let (mean, sd) = (model.population.mean, model.population.sd);
        let passages = model.testlets.by_item();
        let item = |position: usize| {
            let known = &model.items[position];
            let curve = known.scoring_curve()?;
            let chance = |score| {
                at_nodes(|z| curve.probability(mean + sd * z as f32, score).max(f32::MIN_POSITIVE).into())
            };
            let chances: Vec<Values> = (0..=curve.highest_score()).map(chance).collect();
            Some(Item {
                curve,
                log_chances: chances.iter().map(|chances| chances.map(f64::ln)).collect(),
                chances,
                topic: topics.get(position).copied().flatten(),
                passage: passages.get(&*known.item.name).copied(),
            })
        };
        let shift = |variance: f32| Shift::new(0.0, f64::from(variance.sqrt() / sd).max(LEAST_SD));
        Ok(Self {
            items: model.positions_of(responses)?.into_iter().map(item).collect(),
            passage_shift: model.testlets.variance.filter(|&variance| variance > 0.0).map(shift),
        })
    }

    /// The evidence on each topic that has an answer in `row`, in the topics' order.
    pub fn evidence(&self, row: Row<'_>) -> Vec<Evidence<'_>> {
        let mut answers: Vec<Answer<'_>> =
            row.iter().filter_map(|(item, score)| Some((self.items[item].as_ref()?, score))).collect();
        answers.sort_by_key(|(item, _)| (item.topic, item.passage));
        let topics = answers.chunk_by(|one, other| one.0.topic == other.0.topic);
        topics.map(|answers| Evidence::of(answers, self.passage_shift.as_ref())).collect()
    }
}

impl<'i> Evidence<'i> {
    fn of(answers: &[Answer<'i>], passage_shift: Option<&'i Shift>) -> Self {
        let topic = answers[0].0.topic;
        let mut evidence = Self { topic, answers: answers.into(), log_likelihood: ZEROS, passage_shift };
        for (answers, shift) in testlets(answers, passage_shift) {
            let logs = answers.iter().map(|(item, score)| &item.log_chances[usize::from(*score)]);
            let logs = logs.fold(ZEROS, add);
            let logs = shift.map_or(logs, |shift| shift.average(&weights(&logs)).map(f64::ln));
            evidence.log_likelihood = add(evidence.log_likelihood, &logs);
        }
        evidence
    }

    /// The answers in groups that are independent of each other, each with any shift that its answers share.
    pub fn testlets(&self) -> impl Iterator<Item = (&[Answer<'i>], Option<&'i Shift>)> {
        testlets(&self.answers, self.passage_shift)
    }
}

/// An answer alone has no shift, as its curve was fitted with that error in it.
fn testlets<'a, 'i>(
    answers: &'a [Answer<'i>],
    shift: Option<&'i Shift>,
) -> impl Iterator<Item = (&'a [Answer<'i>], Option<&'i Shift>)> {
    answers
        .chunk_by(move |one, other| {
            shift.is_some() && one.0.passage.is_some() && one.0.passage == other.0.passage
        })
        .map(move |answers| (answers, shift.filter(|_| answers.len() > 1)))
}
