//! What a model expects of each answer, given the pupil's other answers. An adaptive exam keeps everyone near half marks,
//! so only this tells a hard question or topic from a hard choice of questions.

use thetabox_core::{Bank, Curve};

use crate::collect::catalogue::{Response, Status};

/// A smaller gap, as a share of the marks, is not worth a lesson however sure it is.
const MATERIAL_GAP: f64 = 0.05;
/// With less variance the normal approximation fails.
const LEAST_VARIANCE: f64 = 1.0;
/// An ability is sought within so many SDs, to an eighth of one. What is left over is shared among the answers.
const REACH: f32 = 8.0;
const HALVINGS: usize = 6;

/// Shares of the marks over some answers: those earned, and those expected.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Comparison {
    pub answers: usize,
    pub earned: f64,
    pub expected: f64,
    pub variance: f64,
}

impl Comparison {
    pub fn add(&mut self, other: Self) {
        self.answers += other.answers;
        self.earned += other.earned;
        self.expected += other.expected;
        self.variance += other.variance;
    }

    /// Takes out of a pupil's answers what their total already fixes, where that total has the variance `whole`.
    pub fn given_total(self, whole: f64) -> Self {
        Self { variance: self.variance * (1.0 - self.variance / whole.max(f64::MIN_POSITIVE)), ..self }
    }

    pub fn expected_share(self) -> Option<f64> {
        (self.answers > 0).then(|| self.expected / self.answers as f64)
    }

    /// How many standard errors more was earned than expected, if that is material and beyond `bound`.
    pub fn surprise(self, bound: f64) -> Option<f64> {
        let gap = self.earned - self.expected;
        let is_material = self.variance >= LEAST_VARIANCE && gap.abs() >= MATERIAL_GAP * self.answers as f64;
        Some(gap / self.variance.sqrt()).filter(|z| is_material && z.abs() > bound)
    }
}

/// The mean and variance of the share of a question's points at an ability.
pub(super) fn moments(curve: &Curve<'_>, theta: f32) -> (f64, f64) {
    let (highest, mut mean, mut square) = (curve.highest_score(), 0.0, 0.0);
    for score in 1..=highest {
        let (share, chance) =
            (f64::from(score) / f64::from(highest), f64::from(curve.probability(theta, score)));
        mean += chance * share;
        square += chance * share * share;
    }
    (mean, (square - mean * mean).max(0.0))
}

/// A comparison for each of one pupil's responses, which is empty unless it is a scored answer.
///
/// The expected total is made the earned one. At the pupil's score it would not be: that leans towards the population's
/// mean and counts what was not reached, so a weak or a slow class would stand out on every question.
pub(super) fn compare(bank: &Bank<'_>, responses: &[Response<'_>]) -> Vec<Comparison> {
    let curve = |response: &Response<'_>| {
        bank.curve(response.item)
            .filter(|_| response.status != Status::NotReached && bank.is_scored(response.item))
    };
    let curves = Vec::from_iter(responses.iter().map(curve));
    let (mut theta, mut step) = (bank.prior().mean(), REACH * bank.prior().sd());
    for _ in 0..HALVINGS {
        let gaps = curves
            .iter()
            .zip(responses)
            .filter_map(|(curve, it)| Some(it.share - moments(curve.as_ref()?, theta).0));
        step /= 2.0;
        theta += step.copysign(gaps.sum::<f64>() as f32);
    }
    let of_response = |(curve, response): (&Option<Curve<'_>>, &Response<'_>)| {
        let (expected, variance) = moments(curve.as_ref()?, theta);
        Some(Comparison { answers: 1, earned: response.share, expected, variance })
    };
    let mut each = Vec::from_iter(curves.iter().zip(responses).map(|it| of_response(it).unwrap_or_default()));
    let mut all = Comparison::default();
    each.iter().for_each(|&one| all.add(one));
    let shift = (all.earned - all.expected) / all.variance.max(f64::MIN_POSITIVE);
    for one in each.iter_mut().filter(|one| one.variance > 0.0) {
        one.expected = (one.expected + shift * one.variance).clamp(0.0, 1.0);
    }
    each
}
