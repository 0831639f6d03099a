//! Counts a section's answers, by question and by topic.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::context::Class;
use super::expectation::{Comparison, compare};
use crate::collect::Sitting;
use crate::collect::catalogue::{Response, Status};
use crate::collect::typed::Spellings;

/// A longer list of names under each question would be read by nobody.
const MOST_NAMED: usize = 60;

#[derive(Default)]
pub(super) struct QuestionTally<'c> {
    pub right: usize,
    pub partly_right: usize,
    pub wrong: usize,
    pub blank: usize,
    pub not_reached: usize,
    /// Written answers with no mark.
    pub unmarked: usize,
    pub marks: f64,
    /// How many gave each answer, as its lines.
    pub replies: Spellings<'c>,
    pub seconds: Vec<u32>,
    pub comparison: Comparison,
    /// Those who had it and did not earn all its marks, in a small section.
    pub missed_by: Vec<&'c str>,
}

#[derive(Default)]
pub(super) struct TopicTally {
    pub answers: usize,
    pub marks: f64,
    pub out_of: f64,
    pub pupils: usize,
    /// The pupils who earned less than half of its marks.
    pub under_half: usize,
    pub comparison: Comparison,
}

#[derive(Default)]
pub(super) struct Tallies<'c> {
    /// By the entry in the catalogue.
    pub questions: BTreeMap<usize, QuestionTally<'c>>,
    pub topics: IndexMap<&'c str, TopicTally>,
}

impl<'c> Tallies<'c> {
    pub fn of(class: &Class<'c>, sittings: &[&'c Sitting]) -> Self {
        let mut tallies = Self::default();
        for &sitting in sittings {
            let named = (sittings.len() <= MOST_NAMED).then_some(&*sitting.examinee);
            tallies.add_items(class, sitting, named);
            for (entry, text, mark) in class.catalogue.written(sitting) {
                let (tally, out_of) =
                    (tallies.questions.entry(entry).or_default(), class.catalogue.entries[entry].out_of);
                match mark {
                    None | Some(0.0) if text.is_empty() => tally.count(Status::Blank, 0.0, 0.0, named),
                    Some(mark) => {
                        tally.count(Status::Answered, mark, mark / out_of.unwrap_or(f64::MAX), named)
                    }
                    None => tally.unmarked += 1,
                }
            }
        }
        tallies
    }

    fn add_items(&mut self, class: &Class<'c>, sitting: &'c Sitting, named: Option<&'c str>) {
        let (bank, responses) =
            (&class.collection.banks[sitting.bank].plain, class.catalogue.responses(sitting));
        let comparisons = sitting.estimate.map(|_| compare(bank, &responses)).unwrap_or_default();
        let (whole, mut topics) =
            (comparisons.iter().map(|it| it.variance).sum(), Vec::<(_, TopicTally)>::new());
        for (at, &Response { entry, status, marks, share, lines, timing, .. }) in responses.iter().enumerate()
        {
            let (tally, comparison) =
                (self.questions.entry(entry).or_default(), comparisons.get(at).copied().unwrap_or_default());
            tally.count(status, marks, share, named);
            tally.comparison.add(comparison.given_total(whole));
            tally.seconds.extend(timing.and_then(|timing| timing.seconds));
            if status == Status::Answered {
                *tally.replies.entry(lines).or_default() += 1;
            }
            let entry = &class.catalogue.entries[entry];
            if let Some(name) = entry.topic.filter(|_| !entry.is_pretest && status != Status::NotReached) {
                let known = topics.iter().position(|topic| topic.0 == name);
                let place = known.unwrap_or(topics.len());
                topics.extend(known.is_none().then(|| (name, TopicTally::default())));
                let out_of = entry.out_of.unwrap_or_default();
                topics[place].1.add(&TopicTally {
                    answers: 1,
                    marks,
                    out_of,
                    comparison,
                    ..TopicTally::default()
                });
            }
        }
        for (name, own) in topics {
            let (under_half, comparison) =
                ((2.0 * own.marks < own.out_of).into(), own.comparison.given_total(whole));
            self.topics.entry(name).or_default().add(&TopicTally {
                pupils: 1,
                under_half,
                comparison,
                ..own
            });
        }
    }
}

impl<'c> QuestionTally<'c> {
    /// Those who had the question and whose answer is marked.
    pub fn marked(&self) -> usize {
        self.right + self.partly_right + self.wrong + self.blank
    }

    fn count(&mut self, status: Status, marks: f64, share: f64, named: Option<&'c str>) {
        *match status {
            Status::NotReached => &mut self.not_reached,
            Status::Blank => &mut self.blank,
            Status::Answered if share >= 1.0 => &mut self.right,
            Status::Answered if marks > 0.0 => &mut self.partly_right,
            Status::Answered => &mut self.wrong,
        } += 1;
        self.marks += marks;
        self.missed_by.extend(named.filter(|_| share < 1.0 && status != Status::NotReached));
    }
}

impl TopicTally {
    fn add(&mut self, other: &Self) {
        self.answers += other.answers;
        self.marks += other.marks;
        self.out_of += other.out_of;
        self.pupils += other.pupils;
        self.under_half += other.under_half;
        self.comparison.add(other.comparison);
    }
}
