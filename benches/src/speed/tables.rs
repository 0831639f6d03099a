//! The simulated tables that are timed.

use anyhow::Result;
use rand::RngExt;
use rand::seq::index::sample;
use thetabox::model::{Model, Parameters};
use thetabox::synthetic::{self, generator, normal};
use thetabox::tables::{Attribute, Responses};
use thetabox_core::ModelKind;

#[derive(Clone, Copy)]
pub struct Shape {
    pub kind: ModelKind,
    pub examinees: usize,
    pub items: usize,
    /// How many of the items each examinee is given, at random.
    pub answered: usize,
    pub groups: usize,
}

impl Shape {
    pub const fn complete(kind: ModelKind, examinees: usize, items: usize) -> Self {
        Self { kind, examinees, items, answered: items, groups: 1 }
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
        let given = |_| {
            if self.answered == self.items {
                return (0..self.items).collect();
            }
            let mut items = sample(dealer, self.items, self.answered).into_vec();
            items.sort_unstable();
            items
        };
        let responses = synthetic::responses(&self.truth(), &abilities, given, random)?;
        if self.groups == 1 {
            return Ok(responses);
        }
        let levels = (0..self.groups).map(|group| format!("g{group}")).collect();
        let of_row = (0..self.examinees).map(|row| (row % self.groups) as u32).collect();
        Ok(responses.with_attribute(Attribute { name: "group".into(), levels, of_row }))
    }
}
