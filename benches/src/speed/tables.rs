//! The simulated tables that are timed.

use std::path::Path;

use anyhow::Result;
use rand::RngExt;
use rand::seq::index::sample;
use thetabox::model::{Model, Parameters};
use thetabox::synthetic::{self, Generator, draw_score, generator, normal};
use thetabox::tables::{Attribute, Responses, ResponsesBuilder};
use thetabox_core::ModelKind;

#[derive(Clone, Copy)]
pub struct Shape {
    pub kind: ModelKind,
    pub examinees: usize,
    pub items: usize,
    /// How many of the items each examinee is given.
    pub answered: usize,
    pub dealing: Dealing,
    pub groups: usize,
}

/// How an examinee's items are chosen.
#[derive(Clone, Copy)]
pub enum Dealing {
    Random,
    /// Booklets in rotation, each sharing half of its items with the next.
    Booklets,
    /// Each item is about as hard as the answers so far show the examinee to be able.
    Adaptive,
}

impl Shape {
    pub const fn complete(kind: ModelKind, examinees: usize, items: usize) -> Self {
        Self { kind, examinees, items, answered: items, dealing: Dealing::Random, groups: 1 }
    }

    pub const fn sparse(examinees: usize, items: usize, answered: usize, dealing: Dealing) -> Self {
        Self { answered, dealing, ..Self::complete(ModelKind::TwoPl, examinees, items) }
    }

    /// Such as `20000 × 500, 40 each at random`.
    pub fn describe(&self) -> String {
        let how = match self.dealing {
            Dealing::Random => "at random",
            Dealing::Booklets => "in booklets",
            Dealing::Adaptive => "chosen adaptively",
        };
        format!("{} × {}, {} each {how}", self.examinees, self.items, self.answered)
    }

    /// a = 1.2·exp(N(0, 0.3)) and b ~ N(0, 1); partial credit has four scores, and guessing is 0.1 to 0.3.
    pub fn truth(&self) -> Model {
        let random = &mut generator(1, 0);
        let item = |_| {
            let (discrimination, centre) = (1.2 * normal(random, 0.0, 0.3).exp(), normal(random, 0.0, 1.0));
            let steps: &[f32] = if self.kind == ModelKind::Gpcm { &[-0.8, 0.0, 0.8] } else { &[0.0] };
            let guessing = if self.kind == ModelKind::ThreePl { random.random_range(0.1..0.3) } else { 0.0 };
            Parameters {
                discrimination,
                difficulties: steps.iter().map(|step| centre + step).collect(),
                guessing,
            }
        };
        synthetic::model(self.kind, (0..self.items).map(item))
    }

    pub fn draw(&self) -> Result<Responses> {
        let (random, dealer) = (&mut generator(2, 0), &mut generator(3, 0));
        let mean = |row: usize| 0.15 * ((row % self.groups) as f32 - (self.groups - 1) as f32 / 2.0);
        let abilities: Vec<f32> = (0..self.examinees).map(|row| normal(random, mean(row), 1.0)).collect();
        let given = |row: usize| {
            let mut items = match self.dealing {
                _ if self.answered == self.items => (0..self.items).collect(),
                Dealing::Booklets => {
                    (row * (self.answered / 2)..).take(self.answered).map(|item| item % self.items).collect()
                }
                _ => sample(dealer, self.items, self.answered).into_vec(),
            };
            items.sort_unstable();
            items
        };
        let responses = match self.dealing {
            Dealing::Adaptive => self.sit_adaptively(&abilities, random),
            _ => synthetic::responses(&self.truth(), &abilities, given, random)?,
        };
        if self.groups == 1 {
            return Ok(responses);
        }
        let levels = (0..self.groups).map(|group| format!("g{group}")).collect();
        let of_row = (0..self.examinees).map(|row| (row % self.groups) as u32).collect();
        Ok(responses.with_attribute(Attribute { name: "group".into(), levels, of_row }))
    }

    fn sit_adaptively(&self, abilities: &[f32], random: &mut Generator) -> Responses {
        let truth = self.truth();
        let mut pool: Vec<_> = truth.items.iter().filter_map(|known| known.curve()).zip(0..).collect();
        pool.sort_by(|one, other| one.0.difficulty().total_cmp(&other.0.difficulty()));
        let mut builder = ResponsesBuilder::new(truth.items.iter().map(|known| known.item.clone()).collect());
        for (row, &ability) in abilities.iter().enumerate() {
            let (mut left, mut answers, mut estimate, mut information) = (pool.clone(), Vec::new(), 0.0, 1.0);
            for _ in 0..self.answered {
                // The scatter stands in for exposure control.
                let aim = normal(random, estimate, 0.5);
                let nearest = left.partition_point(|(curve, _)| curve.difficulty() < aim).min(left.len() - 1);
                let (curve, item) = left.remove(nearest);
                let score = draw_score(random, &curve, ability);
                information += curve.information(estimate);
                estimate += curve.discrimination() * (f32::from(score) - curve.probability(estimate, 1))
                    / information;
                answers.push((item, score));
            }
            answers.sort_unstable();
            builder.push(&row.to_string(), answers);
        }
        builder.finish()
    }
}

/// Writes a row for each response.
pub fn write_long(responses: &Responses, path: &Path) -> Result<()> {
    let mut table = csv::Writer::from_path(path)?;
    table.write_record(["id", "item", "score"])?;
    for (id, row) in responses.ids().iter().zip(responses.rows()) {
        for (item, score) in row.iter() {
            table.write_record([id, &responses.items()[item].name, &score.to_string()])?;
        }
    }
    Ok(table.flush()?)
}
