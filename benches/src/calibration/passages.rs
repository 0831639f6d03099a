//! The testlet variance that training finds, and how often 95% intervals then hold the true ability.
//!
//! Answers come from the testlet model, by a formula of this file's own. Abilities are N(0, 1), and nothing is rescaled.

use anyhow::Result;
use rand::RngExt;
use rand::seq::index::sample;
use rayon::prelude::*;
use thetabox::Progress;
use thetabox::model::Model;
use thetabox::pack::{Exam, pack};
use thetabox::synthetic::{Generator, generator, normal};
use thetabox::tables::{Item, Responses, ResponsesBuilder};
use thetabox::train::{Options, train};
use thetabox_core::{Bank, Session, SittingId, Step};

use super::{TWENTY_QUESTIONS, percent};
use crate::markdown::print_header;

const SEEDS: u64 = 3;
const NEW_EXAMINEES: usize = 2000;
const EARLY: &str = "stop.se = 0.45\nexposure = { max_rate = 1, randomesque = 5 }";
const FIXED: &str = "selection.rule = 'fixed'";

/// A bank, the answers that calibrate it, and its exam.
struct Design {
    name: &'static str,
    /// Items of a "passage" of one are discrete.
    sizes: Vec<usize>,
    examinees: usize,
    /// How many passages each of them answers, drawn at random. With none, they sit the adaptive exam of a first model.
    passages_each: Option<usize>,
    rules: &'static str,
}

pub fn run() -> Result<()> {
    print_header(
        "Coverage with the allowance / without it, and the variance found",
        "exam | variance 0 | variance 0.5 | variance 1 | passages",
    );
    let design = |name, sizes, examinees, passages_each, rules| Design {
        name,
        sizes,
        examinees,
        passages_each,
        rules,
    };
    let designs = [
        design("adaptive, 20 questions, from 40 passages of 5", vec![5; 40], 3000, Some(8), TWENTY_QUESTIONS),
        design("the same, calibrated on adaptive exams", vec![5; 40], 3000, None, TWENTY_QUESTIONS),
        design("the same, stopping at an error of 0.45", vec![5; 40], 3000, Some(8), EARLY),
        design(
            "adaptive, 20 questions, from 12 passages of 10",
            vec![10; 12],
            1000,
            Some(12),
            TWENTY_QUESTIONS,
        ),
        design(
            "adaptive, 20 questions, mixed bank",
            [1, 1, 1, 2, 3, 6, 12].repeat(8),
            3000,
            Some(14),
            TWENTY_QUESTIONS,
        ),
        design("fixed, 4 passages of 5", vec![5; 4], 1000, Some(4), FIXED),
        design("the same, calibrated on 150", vec![5; 4], 150, Some(4), FIXED),
        design("fixed, 3 passages of 12", vec![12; 3], 1000, Some(3), FIXED),
        design(
            "fixed, passages of 2, 3 and 12, and 5 discrete",
            vec![2, 3, 12, 1, 1, 1, 1, 1],
            1000,
            Some(8),
            FIXED,
        ),
    ];
    for design in &designs {
        let (mut cells, mut passages) = (Vec::new(), 0.0);
        for variance in [0.0, 0.5, 1.0] {
            let trial = |seed| trial(design, variance, &mut generator(seed, 0));
            let trials: Vec<_> = (0..SEEDS).into_par_iter().map(trial).collect::<Result<_>>()?;
            let [with, without, found, read] =
                [0, 1, 2, 3].map(|at| trials.iter().map(|it| it[at]).sum::<f64>() / SEEDS as f64);
            cells.push(format!("{} / {} ({found:.2})", percent(with, 1.0), percent(without, 1.0)));
            passages += read / 3.0;
        }
        println!("| {} | {} | {passages:.1} |", design.name, cells.join(" | "));
    }
    Ok(())
}

/// The coverage with and without the allowance, the variance found, and the mean number of passages in an exam.
fn trial(design: &Design, variance: f32, random: &mut Generator) -> Result<[f64; 4]> {
    let truth = Truth::draw(&design.sizes, variance, random);
    let options = Options { passages: truth.passages(), ..Options::default() };
    let pilot = truth.in_booklets(design.examinees, design.passages_each.unwrap_or(8), random);
    let mut model = train(&pilot, &options, Progress::Hidden)?;
    if design.passages_each.is_none() {
        // The first model only anchors the scale, so that the variance rests on the adaptive exams alone.
        let responses = truth.sit(&model, design.rules, design.examinees, random)?.responses;
        model.testlets = Default::default();
        model = train(&responses, &Options { anchors: Some(model), ..options }, Progress::Hidden)?;
    }
    let with = truth.sit(&model, design.rules, NEW_EXAMINEES, random)?;
    let found = model.testlets.variance.take().unwrap_or(f32::NAN);
    let without = truth.sit(&model, design.rules, NEW_EXAMINEES, random)?;
    Ok([with.coverage, without.coverage, found.into(), with.passages])
}

struct Truth {
    /// Each item's slope, difficulty and passage.
    items: Vec<(f32, f32, usize)>,
    sizes: Vec<usize>,
    variance: f32,
}

struct Sittings {
    responses: Responses,
    coverage: f64,
    passages: f64,
}

impl Truth {
    fn draw(sizes: &[usize], variance: f32, random: &mut Generator) -> Self {
        let mut items = Vec::new();
        for (passage, &size) in sizes.iter().enumerate() {
            let level = normal(random, 0.0, 0.7);
            items.extend(
                (0..size)
                    .map(|_| (1.3 * normal(random, 0.0, 0.25).exp(), normal(random, level, 0.7), passage)),
            );
        }
        Self { items, sizes: sizes.to_vec(), variance }
    }

    fn passages(&self) -> Vec<Vec<String>> {
        let names = |passage| {
            (0..self.items.len()).filter(move |&it| self.items[it].2 == passage).map(|it| it.to_string())
        };
        (0..self.sizes.len())
            .filter(|&passage| self.sizes[passage] > 1)
            .map(|passage| names(passage).collect())
            .collect()
    }

    fn table(&self) -> ResponsesBuilder {
        ResponsesBuilder::new((0..self.items.len()).map(|item| Item::right_wrong(item.to_string())).collect())
    }

    /// An examinee's ability, and their score on every item.
    fn examinee(&self, random: &mut Generator) -> (f32, Vec<u8>) {
        let theta = normal(random, 0.0, 1.0);
        let effect =
            |&size: &usize| if size > 1 { self.variance.sqrt() * normal(random, 0.0, 1.0) } else { 0.0 };
        let effects: Vec<f32> = self.sizes.iter().map(effect).collect();
        let score = |&(a, b, passage): &(f32, f32, usize)| {
            u8::from(random.random::<f32>() < 1.0 / (1.0 + (-a * (theta + effects[passage] - b)).exp()))
        };
        (theta, self.items.iter().map(score).collect())
    }

    fn in_booklets(&self, examinees: usize, passages_each: usize, random: &mut Generator) -> Responses {
        let mut table = self.table();
        for row in 0..examinees {
            let given = sample(random, self.sizes.len(), passages_each).into_vec();
            let scores = self.examinee(random).1.into_iter().enumerate();
            table.push(&row.to_string(), scores.filter(|&(item, _)| given.contains(&self.items[item].2)));
        }
        table.finish()
    }

    fn sit(&self, model: &Model, rules: &str, examinees: usize, random: &mut Generator) -> Result<Sittings> {
        let bytes = pack(Some(model), None, &Exam::parse(rules)?, Progress::Hidden)?.bytes;
        let (bank, mut table, mut covered, mut passages) = (Bank::open(&bytes)?, self.table(), 0, 0);
        for row in 0..examinees {
            let ((theta, scores), mut answers) = (self.examinee(random), Vec::new());
            let (mut session, mut read) =
                (Session::<64, 32, 0>::start(&bank, SittingId(random.random()))?, Vec::new());
            while let Step::Ask(item) = session.step() {
                read.extend(bank.passage_of(item).filter(|passage| !read.contains(passage)));
                let item: usize = bank.name(item).unwrap_or_default().parse()?;
                session.mark(scores[item])?;
                answers.push((item, scores[item]));
            }
            let estimate = session.outcome()?.estimate;
            covered += usize::from((estimate.theta - theta).abs() <= 1.96 * estimate.se);
            passages += read.len();
            answers.sort_unstable();
            table.push(&row.to_string(), answers);
        }
        let [coverage, passages] = [covered, passages].map(|sum| sum as f64 / examinees as f64);
        Ok(Sittings { responses: table.finish(), coverage, passages })
    }
}
