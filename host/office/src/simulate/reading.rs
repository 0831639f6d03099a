//! The passages and words that examinees read.

use serde::Serialize;
use thetabox_core::format::Section;
use thetabox_core::{Answer, Bank, ItemId, Table};

/// How much examinees read. Passages of pretest questions count too.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Reading {
    /// The different passages in an exam.
    pub passages: Spread,
    /// The words in those, if the bank was packed with their text.
    pub words: Option<Spread>,
    /// The questions on a passage, pretest ones too.
    pub questions_per_passage: Spread,
    /// The exams with more passages than `max_passages`.
    pub over_max_passages: u64,
    /// The exams in which a passage got fewer questions than `min_questions`, although it has as many.
    pub under_min_questions: u64,
    /// The dependence that was allowed for, and simulated unless the examinees were real.
    pub testlet_variance: Option<f32>,
    /// Every passage, most exposed first.
    pub exposure: Vec<PassageUse>,
}

/// A count that differs from exam to exam.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The lowest.
    pub fewest: u64,
    /// The highest.
    pub most: u64,
}

/// How much one passage was used.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PassageUse {
    /// The names of its items. Its own text may be sealed.
    pub items: Vec<String>,
    /// Its length.
    pub words: Option<u32>,
    /// Whether it has only pretest items, so that no cap applies.
    pub is_pretest: bool,
    /// The share of examinees who saw any of it.
    pub exposure: f32,
}

/// A [`Spread`] being gathered.
#[derive(Debug, Clone, Copy, Default)]
struct Counts {
    count: u64,
    sum: u64,
    range: Option<(u64, u64)>,
}

impl Counts {
    fn add(&mut self, value: usize) {
        let value = value as u64;
        self.merge(Self { count: 1, sum: value, range: Some((value, value)) });
    }

    fn merge(&mut self, other: Self) {
        let range = self.range.into_iter().chain(other.range).reduce(|x, y| (x.0.min(y.0), x.1.max(y.1)));
        *self = Self { count: self.count + other.count, sum: self.sum + other.sum, range };
    }

    fn spread(self) -> Spread {
        let (fewest, most) = self.range.unwrap_or_default();
        Spread { mean: self.sum as f64 / self.count.max(1) as f64, fewest, most }
    }
}

/// What was read in a simulation.
#[derive(Debug, Clone, Default)]
pub(crate) struct ReadingTally {
    passages: Counts,
    words: Counts,
    questions: Counts,
    pub over_max_passages: u64,
    pub under_min_questions: u64,
}

/// The number of passages in a bank.
pub(super) fn passages_in(bank: &Bank<'_>) -> usize {
    bank.items().filter_map(|item| bank.passage_of(item)).max().map_or(0, |last| usize::from(last) + 1)
}

fn words<'b>(bank: &Bank<'b>) -> Table<'b, u32> {
    Table::new(bank.section(Section::PASSAGE_WORDS).unwrap_or_default())
}

impl ReadingTally {
    /// Counts one exam, and adds it to the number of examinees who were `shown` each passage.
    pub(super) fn add(&mut self, bank: &Bank<'_>, answers: &[Answer], shown: &mut [u32]) {
        let on_passage = |answer: &Answer| Some((bank.passage_of(answer.item)?, bank.is_scored(answer.item)));
        let mut asked: Vec<_> = answers.iter().filter_map(on_passage).collect();
        asked.sort_unstable();
        let (words, limits) = (words(bank), bank.passage_rules());
        let (mut passages, mut scored_passages, mut read, mut is_short) = (0, 0, 0, false);
        for questions in asked.chunk_by(|one, other| one.0 == other.0) {
            let (passage, scored) = (questions[0].0, questions.iter().filter(|it| it.1).count() as u16);
            shown[usize::from(passage)] += 1;
            self.questions.add(questions.len());
            passages += 1;
            scored_passages += u16::from(scored > 0);
            read += words.get(passage.into()).unwrap_or(0) as usize;
            is_short |= limits.is_some_and(|limits| (1..limits.least_on(passage)).contains(&scored));
        }
        self.passages.add(passages);
        self.words.add(read);
        self.over_max_passages +=
            u64::from(limits.is_some_and(|limits| scored_passages > limits.max_passages));
        self.under_min_questions += u64::from(is_short);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.passages.merge(other.passages);
        self.words.merge(other.words);
        self.questions.merge(other.questions);
        self.over_max_passages += other.over_max_passages;
        self.under_min_questions += other.under_min_questions;
    }

    /// None if the bank has no passages. So many examinees were `shown` each.
    pub(super) fn summary(&self, bank: &Bank<'_>, shown: &[u32]) -> Option<Reading> {
        let words = words(bank);
        let mut items = vec![Vec::<ItemId>::new(); shown.len()];
        for item in bank.items() {
            bank.passage_of(item).inspect(|&passage| items[usize::from(passage)].push(item));
        }
        let passage_use = |(passage, items): (usize, Vec<ItemId>)| PassageUse {
            items: items.iter().map(|&item| bank.name(item).unwrap_or_default().to_owned()).collect(),
            words: words.get(passage),
            is_pretest: !items.iter().any(|&item| bank.is_scored(item)),
            exposure: shown[passage] as f32 / self.passages.count.max(1) as f32,
        };
        let mut exposure: Vec<_> = items.into_iter().enumerate().map(passage_use).collect();
        exposure.sort_by(|one, other| other.exposure.total_cmp(&one.exposure));
        (!exposure.is_empty()).then(|| Reading {
            passages: self.passages.spread(),
            words: (!words.is_empty()).then(|| self.words.spread()),
            questions_per_passage: self.questions.spread(),
            over_max_passages: self.over_max_passages,
            under_min_questions: self.under_min_questions,
            testlet_variance: bank.testlet_variance(),
            exposure,
        })
    }
}
