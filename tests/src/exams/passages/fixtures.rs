//! Banks with passages, and what a sitting of one looks like.

use std::fmt::Write;

use rand::RngExt;
use thetabox::model::{Model, Testlets};
use thetabox::pack::Packed;
use thetabox::synthetic::{draw_score, generator, normal};
use thetabox::tables::ItemSheet;
use thetabox_core::{Bank, Step};

use crate::exams::fixtures::{TestSession, name, start, try_pack, typical};

/// Questions q1, q2, … on passages of some sizes, and a model of them.
pub struct Reading {
    pub model: Model,
    pub sheet: ItemSheet,
    /// Each question's passage.
    pub passages: Vec<Option<usize>>,
}

impl Reading {
    /// A size of 0 stands for one discrete item. Each passage has 100 words.
    pub fn of(sizes: &[usize]) -> Self {
        let of_size = |(passage, &size): (usize, &usize)| vec![(size > 0).then_some(passage); size.max(1)];
        let passages: Vec<_> = sizes.iter().enumerate().flat_map(of_size).collect();
        let sheet = ItemSheet::parse("items.csv", table(&passages).as_bytes()).unwrap();
        Self { model: typical(passages.len()), sheet, passages }
    }

    /// `topic` takes an item's position, and its passage.
    pub fn with_topics(mut self, topic: impl Fn(usize, Option<usize>) -> usize) -> Self {
        for (item, row) in self.sheet.items.iter_mut().enumerate() {
            row.topic = Some(format!("t{}", topic(item, self.passages[item])));
        }
        self
    }

    pub fn with_pretest(mut self, items: impl IntoIterator<Item = usize>) -> Self {
        items.into_iter().for_each(|item| self.sheet.items[item].pretest = true);
        self
    }

    pub fn with_enemies(mut self, pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        pairs
            .into_iter()
            .for_each(|(item, enemy)| self.sheet.items[item].enemies.push(format!("q{}", enemy + 1)));
        self
    }

    pub fn with_variance(mut self, variance: f32) -> Self {
        let passages =
            self.items_by_passage().map(|items| items.iter().map(|it| format!("q{}", it + 1)).collect());
        self.model.testlets =
            Testlets { passages: passages.collect(), variance: Some(variance), examinees: 0 };
        self
    }

    pub fn table(&self) -> String {
        table(&self.passages)
    }

    pub fn try_pack(&self, rules: &str) -> thetabox::Result<Packed> {
        try_pack(Some(&self.model), Some(&self.sheet), rules)
    }

    #[track_caller]
    pub fn bank(&self, rules: &str) -> Bank<'static> {
        Bank::open(self.try_pack(rules).unwrap().bytes.leak()).unwrap()
    }

    pub fn items_by_passage(&self) -> impl Iterator<Item = Vec<usize>> {
        self.runs(&Vec::from_iter(0..self.passages.len())).into_iter()
    }

    /// Each stretch of `items` that is on one passage.
    pub fn runs(&self, items: &[usize]) -> Vec<Vec<usize>> {
        let runs = items.chunk_by(|&one, &other| self.passages[one] == self.passages[other]);
        runs.filter(|run| self.passages[run[0]].is_some()).map(<[_]>::to_vec).collect()
    }

    /// The same, after checking that no passage has two stretches.
    #[track_caller]
    pub fn visits(&self, items: &[usize]) -> Vec<Vec<usize>> {
        let runs = self.runs(items);
        let passages = std::collections::BTreeSet::from_iter(runs.iter().map(|run| self.passages[run[0]]));
        assert_eq!(passages.len(), runs.len(), "a passage was returned to: {items:?}");
        runs
    }

    /// Responses of examinees who answer every item by the testlet model, and their abilities.
    pub fn responses(&self, examinees: usize, variance: f32, seed: u64) -> (String, Vec<f32>) {
        let random = &mut generator(seed, 0);
        let names: Vec<_> = self.sheet.items.iter().map(|row| &*row.name).collect();
        let (mut table, mut abilities) = (format!("id,{}", names.join(",")), Vec::new());
        for row in 0..examinees {
            let (theta, mut effect, mut previous) = (normal(random, 0.0, 1.0), 0.0, None);
            write!(table, "\ns{row}").unwrap();
            for (known, &passage) in self.model.items.iter().zip(&self.passages) {
                if std::mem::replace(&mut previous, passage) != passage {
                    effect = passage.map_or(0.0, |_| variance.sqrt() * normal(random, 0.0, 1.0));
                }
                let curve = known.curve().unwrap();
                let odds = (curve.discrimination() * (theta + effect - curve.difficulty())).exp();
                write!(table, ",{}", u8::from(random.random::<f32>() < odds / (1.0 + odds))).unwrap();
            }
            abilities.push(theta);
        }
        (table, abilities)
    }
}

fn table(passages: &[Option<usize>]) -> String {
    let mut table = String::from("item,passage,question,option_a,option_b,key\n");
    for (passage, number) in passages.iter().zip(1..) {
        let text = passage.map(|passage| format!("Passage {passage}{}.", " word".repeat(98)));
        writeln!(table, "q{number},{},What is q{number}?,right,wrong,A", text.unwrap_or_default()).unwrap();
    }
    table
}

/// The position in the sheet of each item that was answered.
pub fn positions(bank: &Bank<'_>, session: &TestSession<'_>) -> Vec<usize> {
    session.answers().iter().map(|it| name(bank, it.item)[1..].parse::<usize>().unwrap() - 1).collect()
}

/// Answers to the end as an examinee of a random ability would.
pub fn sit(bank: &Bank<'_>, session: &mut TestSession<'_>, seed: u32) -> Vec<usize> {
    let random = &mut generator(seed.into(), 1);
    let theta = normal(random, 0.0, 1.0);
    while let Step::Ask(item) = session.step() {
        session.mark(draw_score(random, &bank.curve(item).unwrap(), theta)).unwrap();
    }
    positions(bank, session)
}

/// The items of each of `count` exams.
pub fn exams(bank: &Bank<'_>, count: u32) -> Vec<Vec<usize>> {
    (0..count).map(|seed| sit(bank, &mut start(bank, seed), seed)).collect()
}
