//! The responses beside the model's items, and the fixed forms among them.

use thetabox_core::{Curve, ModelKind};

use crate::Result;
use crate::model::{Model, ModelItem};
use crate::responses::Responses;

/// Totals are compared among those who were given just the same items, if they are this many or a fifth of all.
const FORM_EXAMINEES: usize = 20;
/// Keeps logarithms and standardised residuals finite.
const LEAST_PROBABILITY: f32 = 1e-7;

pub(super) struct Sample<'a> {
    pub model: &'a Model,
    pub responses: &'a Responses,
    /// In the order of the responses.
    pub items: Vec<SampleItem<'a>>,
    /// The examinees of each of the responses' sets of items, however rare.
    pub rows_by_set: Vec<Vec<usize>>,
    /// The most taken first; none unless they cover half the examinees.
    pub forms: Vec<Form>,
    /// For each set of items, its position in `forms`.
    form_of_set: Vec<Option<usize>>,
}

pub(super) struct SampleItem<'a> {
    pub known: &'a ModelItem,
    pub position_in_model: usize,
    /// Its curve, if it may appear in exams. Only such items count in totals and residuals.
    pub usable: Option<Curve<'a>>,
    pub answered: usize,
    guessing: f32,
    points: usize,
}

pub(super) struct Form {
    /// Which of the responses' sets of items it is.
    pub set: usize,
    pub rows: Vec<usize>,
    /// The usable items, each with its place in a row.
    pub counted: Vec<(usize, usize)>,
    /// Each row's total on those.
    pub totals: Vec<usize>,
}

impl<'a> Sample<'a> {
    pub fn new(model: &'a Model, responses: &'a Responses) -> Result<Self> {
        let item = |position_in_model: usize| {
            let known = &model.items[position_in_model];
            let guessing = known.parameters.as_ref().map_or(0.0, |parameters| parameters.guessing);
            let usable = known.usable_curve();
            SampleItem { known, position_in_model, usable, answered: 0, guessing, points: 0 }
        };
        let mut items: Vec<_> = model.positions_of(responses)?.into_iter().map(item).collect();
        let mut rows_by_set = vec![Vec::new(); responses.item_sets()];
        for (row, answers) in responses.rows().enumerate() {
            rows_by_set[responses.item_set_of(row)].push(row);
            for (item, score) in answers.iter() {
                items[item].answered += 1;
                items[item].points += usize::from(score);
            }
        }
        let form_of_set = vec![None; responses.item_sets()];
        let mut sample = Self { model, responses, items, rows_by_set, forms: Vec::new(), form_of_set };
        for set in sample.common_sets() {
            sample.form_of_set[set] = Some(sample.forms.len());
            sample.forms.push(sample.form(set));
        }
        Ok(sample)
    }

    fn common_sets(&self) -> Vec<usize> {
        let (design, size) = (self.responses.design(), |set: &usize| self.rows_by_set[*set].len());
        let mut sets: Vec<usize> =
            (0..self.responses.item_sets()).filter(|&set| self.counted(set).next().is_some()).collect();
        let examinees: usize = sets.iter().map(size).sum();
        let is_on_form = |set: usize| self.rows_by_set[set].iter().any(|&row| design.of_row[row] > 0);
        sets.retain(|set| size(set) >= (examinees / 5).clamp(2, FORM_EXAMINEES) && is_on_form(*set));
        sets.sort_by_key(|set| std::cmp::Reverse(size(set)));
        if 2 * sets.iter().map(size).sum::<usize>() >= examinees { sets } else { Vec::new() }
    }

    /// The usable items of a set, each with its place in a row.
    pub fn counted(&self, set: usize) -> impl Iterator<Item = (usize, usize)> {
        let placed = self.responses.item_set(set).iter().map(|&item| usize::from(item)).zip(0..);
        placed.filter(|&(item, _)| self.items[item].usable.is_some())
    }

    fn form(&self, set: usize) -> Form {
        let (rows, counted) = (self.rows_by_set[set].clone(), Vec::from_iter(self.counted(set)));
        let total = |&row: &usize| {
            let scores = self.responses.row(row).scores;
            counted.iter().map(|&(_, place)| usize::from(scores[place])).sum()
        };
        Form { set, totals: rows.iter().map(total).collect(), rows, counted }
    }

    /// The fixed form that an examinee sat.
    pub fn form_of(&self, row: usize) -> Option<usize> {
        self.form_of_set[self.responses.item_set_of(row)]
    }

    pub fn name(&self, item: usize) -> String {
        self.items[item].known.item.name.clone()
    }

    /// The parameters that an item took from these very responses. Like mirt, a Rasch item counts the variance.
    pub fn fitted_parameters(&self, item: usize) -> usize {
        let item = &self.items[item];
        let trained_here = self.model.fit.is_some() && item.known.answered == item.answered as u64;
        let guessing = self.model.kind == ModelKind::ThreePl && item.steps() == 1;
        if trained_here { item.steps() + 1 + usize::from(guessing) } else { 0 }
    }
}

/// The mean and variance of an item's score at one ability.
#[derive(Debug, Clone, Copy)]
pub(super) struct Expectation {
    pub mean: f32,
    pub variance: f32,
    /// The log-likelihood's gradient for each point of score above the mean.
    pub slope: f32,
}

impl SampleItem<'_> {
    pub fn steps(&self) -> usize {
        self.known.item.highest_score().into()
    }

    pub fn proportion_right(&self) -> Option<f64> {
        (self.answered > 0).then(|| self.points as f64 / (self.answered * self.steps()) as f64)
    }

    /// The expectation at `theta` under the item's `curve`. `visit` sees each score with its probability.
    #[inline]
    pub fn expect_with(&self, curve: &Curve<'_>, theta: f32, mut visit: impl FnMut(u8, f32)) -> Expectation {
        let slope = curve.discrimination();
        if curve.highest_score() == 1 {
            let right = curve.probability(theta, 1).clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY);
            visit(0, 1.0 - right);
            visit(1, right);
            let earned = (right - self.guessing).max(0.0) / ((1.0 - self.guessing) * right);
            return Expectation { mean: right, variance: right * (1.0 - right), slope: slope * earned };
        }
        let (mut mean, mut square) = (0.0, 0.0);
        for score in 0..=curve.highest_score() {
            let probability = curve.probability(theta, score).max(LEAST_PROBABILITY);
            visit(score, probability);
            mean += probability * f32::from(score);
            square += probability * f32::from(score * score);
        }
        Expectation { mean, variance: (square - mean * mean).max(LEAST_PROBABILITY), slope }
    }

    #[inline]
    pub fn expect(&self, curve: &Curve<'_>, theta: f32) -> Expectation {
        self.expect_with(curve, theta, |_, _| ())
    }
}
