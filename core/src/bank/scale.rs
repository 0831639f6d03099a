//! From an ability to what is reported: a scale score, its interval and a grade.

use core::fmt;

use super::Bank;
use crate::math::{clamp, logistic_pair};
use crate::{Estimate, Prior};

/// 95% of a normal distribution lies within this many SDs of its mean.
const INTERVAL_SDS: f32 = 1.959_964;

/// A score on the reporting scale, with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScaleScore {
    /// The score.
    pub value: f32,
    /// The low end of the interval.
    pub low: f32,
    /// The high end of the interval.
    pub high: f32,
}

/// The grade that a score earns.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grade<'a> {
    /// Its position in [`Bank::grades`]; 0 is the lowest.
    pub rank: usize,
    /// Its name.
    pub name: &'a str,
    /// The probability that the examinee's true ability earns it too, taking the error as normal.
    pub probability: f32,
}

/// How abilities are reported: a population's mean and SD become these.
#[derive(Debug, Clone, Copy)]
pub struct Scale {
    population: (f32, f32),
    mean: f32,
    sd: f32,
}

impl Scale {
    /// The scale on which the population of `prior` has this mean and SD.
    pub fn new(prior: &Prior<'_>, mean: f32, sd: f32) -> Self {
        Self { population: (prior.mean(), prior.sd()), mean, sd }
    }

    /// See [`Bank::scale_score`].
    pub fn score(&self, Estimate { theta, se }: Estimate) -> ScaleScore {
        let margin = INTERVAL_SDS * se;
        ScaleScore { value: self.at(theta), low: self.at(theta - margin), high: self.at(theta + margin) }
    }

    /// How many of the rising cut scores an ability reaches.
    pub fn rank(&self, theta: f32, cuts: impl Iterator<Item = f32>) -> usize {
        let score = self.at(theta);
        cuts.take_while(|&cut| cut <= score).count()
    }

    fn at(&self, theta: f32) -> f32 {
        self.mean + self.sd * (theta - self.population.0) / self.population.1
    }
}

impl<'a> Bank<'a> {
    /// `mean + sd × (θ − prior mean) / prior SD`; in a form with no model, the marks themselves.
    pub fn scale_score(&self, estimate: Estimate) -> ScaleScore {
        self.scale().score(estimate)
    }

    /// A scale score as an examinee reads it: to about a hundredth of an SD, and rounded down, so that a score just
    /// short of a grade never looks as if it had reached it. Marks are shown as they are.
    pub fn shown_score(&self, score: f32) -> impl fmt::Display + use<> {
        let (mut decimals, mut unit) = (0, 1.0);
        while self.model().is_some() && decimals < 4 && self.rules().scale_sd * unit < 100.0 {
            (decimals, unit) = (decimals + 1, 10.0 * unit);
        }
        let is_marks = super::HAS_PARTS && self.model().is_none();
        fmt::from_fn(move |out| match is_marks {
            true => write!(out, "{score}"),
            false => write!(out, "{:.decimals$}", libm::floorf(score * unit) / unit),
        })
    }

    /// Each grade's name and lowest scale score, lowest first. The first has no lower end.
    pub fn grades(&self) -> impl Iterator<Item = (&'a str, Option<f32>)> + use<'a> {
        let (names, cuts) = (self.layout.grade_names, self.layout.cuts);
        (0..names.ends.len())
            .filter_map(move |rank| Some((names.text(rank)?, cuts.get(rank.wrapping_sub(1)))))
    }

    /// If `grade` is the lowest, the name of the one above it. The bank names the lowest "below" that one in
    /// English, which a page in another language has to word for itself.
    #[doc(hidden)]
    pub fn grade_missed(&self, grade: &str) -> Option<&'a str> {
        let names = self.layout.grade_names;
        names.text(1).filter(|_| names.text(0) == Some(grade))
    }

    /// The grade that `estimate` earns, if the exam has grades.
    pub fn grade(&self, estimate: Estimate) -> Option<Grade<'a>> {
        let (rank, probability) = self.rank(estimate);
        Some(Grade { rank, name: self.layout.grade_names.text(rank)?, probability })
    }

    /// A [`Grade`] without its name.
    pub(crate) fn rank(&self, estimate: Estimate) -> (usize, f32) {
        let cuts = self.layout.cuts;
        let rank = self.scale().rank(estimate.theta, cuts.iter());
        let beyond = |cut| normal_tail((self.to_theta(cut) - estimate.theta).abs() / estimate.se);
        let bounds = [rank.wrapping_sub(1), rank].into_iter().filter_map(|at| cuts.get(at));
        let doubt: f32 = bounds.filter(|_| estimate.se > 0.0).map(beyond).sum();
        (rank, 1.0 - doubt)
    }

    /// The ability at the grade boundary nearest `theta`.
    pub(crate) fn nearest_cut(&self, theta: f32) -> f32 {
        let nearer =
            |one: f32, other: f32| if (other - theta).abs() < (one - theta).abs() { other } else { one };
        self.layout.cuts.iter().map(|cut| self.to_theta(cut)).reduce(nearer).unwrap_or(theta)
    }

    fn scale(&self) -> Scale {
        Scale::new(&self.prior(), self.rules().scale_mean, self.rules().scale_sd)
    }

    fn to_theta(&self, score: f32) -> f32 {
        let (rules, prior) = (self.rules(), self.prior());
        clamp(prior.mean() + prior.sd() * (score - rules.scale_mean) / rules.scale_sd, -1e4, 1e4)
    }
}

/// 1 − Φ(z) within 1.5e-4, as a logistic of a cubic: it reuses the `exp` that every device already holds.
fn normal_tail(z: f32) -> f32 {
    logistic_pair(z * (1.5976 + 0.070_566 * z * z)).1
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_normal_tail_matches_erfc() {
        for z in (0..900).map(|hundredths| hundredths as f32 / 100.0) {
            let exact = 0.5 * libm::erfcf(z / core::f32::consts::SQRT_2);
            assert!((super::normal_tail(z) - exact).abs() < 1.5e-4, "at {z}");
        }
    }
}
