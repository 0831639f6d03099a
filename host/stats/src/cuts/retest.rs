//! Examinees whose true ability is known, each with the scores of two sittings.

use rayon::prelude::*;
use thetabox_core::{Curve, Method};
use thetabox_files::Progress;

use crate::Result;
use crate::groups::{Sample, Summary};
use crate::model::Model;
use crate::responses::{Item, Responses, ResponsesBuilder};
use crate::score::score;
use crate::synthetic::{PassageEffects, draw_score, generator};

/// With so many, the standard error of a share is under a quarter of a point.
pub const SIMULATED_EXAMINEES: usize = 40_000;

/// One examinee, on the scale of θ or any that rises with it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Retest {
    /// Their ability.
    pub truth: f32,
    /// Their score.
    pub first: f32,
    /// Their score at another sitting.
    pub second: f32,
}

/// An item that counts in scores.
struct Scored<'m> {
    curve: Curve<'m>,
    /// The testlet variance and the item's passage, if there are both.
    testlet: Option<(f32, usize)>,
}

impl Retest {
    /// Examinees of these `abilities`, who twice answer all of the model's `items` at these positions.
    pub fn of_form(
        model: &Model,
        items: &[usize],
        abilities: &[f32],
        method: Method,
        progress: Progress<'_>,
    ) -> Result<Vec<Self>> {
        let exam = Exam::new(model, items, method, progress);
        let sit = |seed| exam.sit(abilities, |_| (0..items.len()).collect(), seed);
        let sittings = abilities.iter().zip(sit(1)?).zip(sit(2)?);
        Ok(sittings
            .filter_map(|((&truth, first), second)| Some(Self { truth, first: first?, second: second? }))
            .collect())
    }

    /// Real examinees with at least `least_answers`, each the same number of times. The first score is their own, the
    /// ability is a plausible value, and the second score is from simulated answers to their items.
    /// Also returns how many they are.
    pub fn of_responses(
        model: &Model,
        responses: &Responses,
        least_answers: usize,
        method: Method,
        progress: Progress<'_>,
    ) -> Result<(Vec<Self>, usize)> {
        let scores = score(model, responses, method, progress)?;
        let graded = scores.iter().enumerate().filter(|(_, score)| score.answered >= least_answers);
        let (rows, firsts): (Vec<usize>, Vec<f32>) =
            graded.filter_map(|(row, score)| Some((row, score.estimate?.theta))).unzip();
        let exam = Exam::new(model, &model.positions_of(responses)?, method, progress);
        if rows.is_empty() {
            return Ok((Vec::new(), 0));
        }
        let mut weights = vec![0.0; scores.len()];
        rows.iter().for_each(|&row| weights[row] = 1.0);
        let group =
            Summary::estimate(Sample { model, responses, by: &[], weights: Some(&weights) }, &[], progress)?;
        let draws = 0..SIMULATED_EXAMINEES.div_ceil(rows.len()) as u32;
        let draw = |draw| group.plausible_values(3, draw).into_iter().flatten();
        let abilities: Vec<f32> = draws.into_par_iter().flat_map_iter(draw).collect();
        let given = |number: usize| {
            let row = rows[number % rows.len()];
            let mut given =
                Vec::from_iter(responses.row(row).iter().map(|it| it.0).chain(responses.forfeited(row)));
            given.sort_unstable();
            given.dedup();
            given
        };
        let retest = |(number, second): (usize, Option<f32>)| {
            Some(Self { truth: abilities[number], first: firsts[number % rows.len()], second: second? })
        };
        Ok((exam.sit(&abilities, given, 4)?.into_iter().enumerate().filter_map(retest).collect(), rows.len()))
    }
}

struct Exam<'e> {
    model: &'e Model,
    headings: Vec<Item>,
    items: Vec<Option<Scored<'e>>>,
    method: Method,
    progress: Progress<'e>,
}

impl<'e> Exam<'e> {
    /// Of the model's items at these `positions`.
    fn new(model: &'e Model, positions: &[usize], method: Method, progress: Progress<'e>) -> Self {
        let (passages, variance) = (model.testlets.by_item(), model.testlets.variance.filter(|&it| it > 0.0));
        let item = |&position: &usize| {
            let known = &model.items[position];
            let testlet = variance.zip(passages.get(&*known.item.name).copied());
            (known.item.clone(), known.scoring_curve().map(|curve| Scored { curve, testlet }))
        };
        let (headings, items) = positions.iter().map(item).unzip();
        Self { model, headings, items, method, progress }
    }

    /// The score of each ability's simulated answers to the items that it is `given`.
    fn sit(
        &self,
        abilities: &[f32],
        given: impl Fn(usize) -> Vec<usize>,
        seed: u64,
    ) -> Result<Vec<Option<f32>>> {
        let mut builder = ResponsesBuilder::new(self.headings.clone());
        let random = &mut generator(seed, 0);
        for (number, &theta) in abilities.iter().enumerate() {
            let mut effects = PassageEffects::default();
            let answer = |item: usize| {
                let Scored { curve, testlet } = self.items[item].as_ref()?;
                let theta = effects.apparent(*testlet, curve, theta, random);
                Some((item, draw_score(random, curve, theta)))
            };
            builder.push("", given(number).into_iter().filter_map(answer));
        }
        let scores = score(self.model, &builder.finish(), self.method, self.progress)?;
        Ok(scores.into_iter().map(|score| score.estimate.map(|estimate| estimate.theta)).collect())
    }
}
