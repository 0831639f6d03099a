//! Seeded families of answered tests, from the everyday to the absurd.

use std::ops::Range;

use rand::RngExt;
use thetabox::model::{OwnedTable, Population};
use thetabox::synthetic::{self, Generator};
use thetabox_core::{Curve, Estimate, Posterior, Response};

#[derive(Debug, Clone)]
pub struct Item {
    pub discrimination: f32,
    pub steps: OwnedTable<f32>,
    pub guessing: f32,
}

impl Item {
    pub fn curve(&self) -> Curve<'_> {
        match self.highest_score() {
            1 => Curve::three_pl(self.discrimination, self.steps.view().get(0).unwrap(), self.guessing),
            _ => Curve::partial_credit(self.discrimination, self.steps.view()),
        }
        .unwrap()
    }

    pub fn highest_score(&self) -> u8 {
        self.steps.view().len() as u8
    }
}

/// A mixture of two normals with these centres, as a DRM's trained abilities often are.
#[derive(Debug, Clone, Copy)]
pub struct Humps(f64, f64);

impl Humps {
    pub fn log_density(self, z: f64) -> f64 {
        let hump = |centre: f64| (-0.5 * ((z - centre) / 0.75).powi(2)).exp();
        (0.7 * hump(self.0) + 0.2 * hump(self.1)).ln()
    }
}

#[derive(Debug, Clone)]
pub struct Case {
    pub population: Population,
    /// The smooth density that the population's table samples, if it has one.
    pub humps: Option<Humps>,
    pub answers: Vec<(Item, u8)>,
}

impl Case {
    pub fn standard(answers: Vec<(Item, u8)>) -> Self {
        Self { population: Population::normal(0.0, 1.0), humps: None, answers }
    }

    pub fn responses(&self) -> impl Iterator<Item = Response<'_>> + Clone {
        self.answers.iter().map(|(item, score)| Response { curve: item.curve(), score: *score })
    }

    pub fn posterior(&self) -> Posterior<'_> {
        Posterior::after(self.population.prior().unwrap(), self.responses())
    }

    /// EAP, MAP and WLE.
    pub fn estimates(&self) -> [Estimate; 3] {
        let (posterior, responses) = (self.posterior(), self.responses());
        [posterior.eap(responses.clone()), posterior.map(responses.clone()), posterior.wle(responses)]
    }

    pub fn rescored(&self, score: impl Fn(&Item) -> u8) -> Self {
        let answers = self.answers.iter().map(|(item, _)| (item.clone(), score(item))).collect();
        Self { answers, ..self.clone() }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answers {
    /// Drawn from the model.
    Modelled,
    /// Drawn without regard to the items, so that they contradict each other.
    Random,
    /// All right or all wrong.
    Extreme,
}

#[derive(Clone)]
pub struct Family {
    pub name: &'static str,
    pub cases: u64,
    pub length: Range<usize>,
    pub discrimination: Range<f32>,
    pub difficulty: Range<f32>,
    pub most_guessing: f32,
    pub most_steps: usize,
    pub prior_sd: Range<f32>,
    pub tabulated: bool,
    pub answers: Answers,
}

const PLAIN: Family = Family {
    name: "2PL",
    cases: 40,
    length: 1..40,
    discrimination: 0.3..3.0,
    difficulty: -3.0..3.0,
    most_guessing: 0.0,
    most_steps: 1,
    prior_sd: 0.6..1.6,
    tabulated: false,
    answers: Answers::Modelled,
};
const STEEP: Family = Family { name: "steep", length: 1..12, discrimination: 3.0..25.0, ..PLAIN };

pub const FAMILIES: [Family; 14] = [
    PLAIN,
    Family { name: "3PL", most_guessing: 0.35, ..PLAIN },
    Family { name: "partial credit", cases: 20, length: 1..15, most_steps: 5, ..PLAIN },
    Family { name: "tabulated prior", tabulated: true, ..PLAIN },
    Family { name: "all right or all wrong", answers: Answers::Extreme, ..PLAIN },
    Family { name: "1,500 to 2,000 answers", cases: 2, length: 1500..2000, ..PLAIN },
    Family { name: "far-off items", difficulty: -30.0..30.0, answers: Answers::Random, ..PLAIN },
    Family { name: "wide prior", prior_sd: 2.0..4.0, length: 1..10, ..PLAIN },
    STEEP,
    Family { name: "steep, contradictory", answers: Answers::Random, ..STEEP },
    Family { name: "steep 3PL", most_guessing: 0.35, ..STEEP },
    Family { name: "steep partial credit", cases: 20, most_steps: 5, ..STEEP },
    Family { name: "steep, tabulated prior", tabulated: true, ..STEEP },
    Family {
        name: "beyond a tabulated prior",
        difficulty: 3.0..12.0,
        tabulated: true,
        answers: Answers::Extreme,
        ..PLAIN
    },
];

impl Family {
    pub fn is_steep(&self) -> bool {
        self.discrimination == STEEP.discrimination
    }

    /// `THETABOX_CASES=20` runs twenty times as many.
    pub fn cases(&self) -> impl Iterator<Item = Case> {
        let factor = std::env::var("THETABOX_CASES").map_or(1, |factor| factor.parse().unwrap());
        (0..self.cases * factor).map(|stream| self.draw(&mut synthetic::generator(1, stream)))
    }

    fn draw(&self, random: &mut Generator) -> Case {
        let mut population =
            Population::normal(random.random_range(-0.5..0.5), random.random_range(self.prior_sd.clone()));
        let theta = synthetic::normal(random, population.mean, population.sd);
        let humps =
            self.tabulated.then(|| Humps(random.random_range(-2.0..0.0), random.random_range(0.0..3.0)));
        if let Some(humps) = humps {
            population.log_density =
                (0..96).map(|node| humps.log_density((f64::from(node) - 47.5) / 8.0) as f32).collect();
        }
        let all_right: bool = random.random();
        let answers = (0..random.random_range(self.length.clone())).map(|_| {
            let steps = 0..random.random_range(1..=self.most_steps);
            let item = Item {
                discrimination: random.random_range(self.discrimination.clone()),
                steps: steps.map(|_| random.random_range(self.difficulty.clone())).collect(),
                guessing: self.most_guessing * random.random::<f32>(),
            };
            let score = match self.answers {
                Answers::Modelled => synthetic::draw_score(random, &item.curve(), theta),
                Answers::Random => random.random_range(0..=item.highest_score()),
                Answers::Extreme => u8::from(all_right) * item.highest_score(),
            };
            (item, score)
        });
        Case { answers: answers.collect(), population, humps }
    }
}
