//! Whether a topic is a strength or a weakness. Only the examinee's own answers decide.
//!
//! The other topics predict the marks on this one, as if abilities were even. The tails of that prediction are summed
//! exactly, since a normal approximation makes too many remarks on topics of a few questions.

use super::evidence::{Answer, Evidence};
use super::grid::{Values, ZEROS, add, at_nodes, dot, log_normal, weights, zip};

/// The most examinees with even abilities who get any remark. Topics divide it by their numbers of answers.
const FALSE_REMARKS: f64 = 0.05;
/// The prior is this much wider than the population, or it would find weaknesses in everyone who is weak.
const PRIOR_SD: f64 = 2.0;
/// Marks are weighted by their item's slope, in whole units. A topic's mean slope is this many.
const UNITS: f32 = 4.0;

/// What the evidence says of a topic, against the same examinee's other topics.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remark {
    /// They did better on it than chance explains.
    Strength,
    /// They did worse on it than chance explains.
    Weakness,
}

impl Remark {
    /// Its name in tables.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Strength => "strength",
            Self::Weakness => "weakness",
        }
    }

    /// The remark on one topic, which is among `all` of an examinee's.
    pub(super) fn on(own: &Evidence<'_>, all: &[Evidence<'_>]) -> Option<Self> {
        let others = all.iter().filter(|other| other.topic != own.topic);
        let ability = weights(&others.map(|it| &it.log_likelihood).fold(log_normal(0.0, PRIOR_SD), add));
        let slopes: f32 = own.answers.iter().map(|(item, _)| item.curve.discrimination()).sum();
        let unit = slopes / own.answers.len() as f32 / UNITS;
        let worth = |(item, _): &Answer<'_>| ((item.curve.discrimination() / unit).round() as usize).max(1);

        let certain = || vec![at_nodes(|_| 1.0)];
        let mut totals = certain();
        for (answers, shift) in own.testlets() {
            let mut marks =
                answers.iter().fold(certain(), |sum, it| convolve(&sum, &it.0.chances, worth(it)));
            if let Some(shift) = shift {
                marks.iter_mut().for_each(|chances| *chances = shift.average(chances));
            }
            totals = convolve(&totals, &marks, 1);
        }
        let earned: usize = own.answers.iter().map(|answer| worth(answer) * usize::from(answer.1)).sum();
        let answers: usize = all.iter().filter(|it| it.topic.is_some()).map(|it| it.answers.len()).sum();
        let level = FALSE_REMARKS / 2.0 * own.answers.len() as f64 / answers as f64;
        let is_rare = |tail: &[Values]| dot(&ability, &tail.iter().fold(ZEROS, add)) <= level;
        [(Self::Strength, &totals[earned..]), (Self::Weakness, &totals[..=earned])]
            .into_iter()
            .find_map(|(remark, tail)| is_rare(tail).then_some(remark))
    }
}

/// The chance of each total, once `marks` that are each `worth` so much join `totals`.
fn convolve(totals: &[Values], marks: &[Values], worth: usize) -> Vec<Values> {
    // Smaller chances would slow the arithmetic by underflowing.
    const LEAST: f64 = 1e-100;
    let mut sums = vec![ZEROS; totals.len() + worth * (marks.len() - 1)];
    for (mark, chances) in marks.iter().enumerate().filter(|(_, chances)| **chances != ZEROS) {
        for (sum, total) in sums[worth * mark..].iter_mut().zip(totals) {
            *sum = add(
                *sum,
                &zip(total, chances, |total, chance| if total < LEAST { 0.0 } else { total * chance }),
            );
        }
    }
    sums
}
