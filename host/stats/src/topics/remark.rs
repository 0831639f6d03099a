//! Whether a topic is a strength or a weakness. Only the examinee's own answers decide.
//!
//! The other topics predict the marks on this one, as if abilities were even. The tails of that prediction are summed
//! exactly, since a normal approximation makes too many remarks on topics of a few questions.

use std::array::from_fn;
use std::borrow::Cow;

use super::evidence::{Answer, Evidence};
use super::grid::{NODES, Values, add, log_normal, weights};

/// The most examinees with even abilities who get any remark. Topics divide it by their numbers of answers.
const FALSE_REMARKS: f64 = 0.05;
/// The prior is this much wider than the population, or it would find weaknesses in everyone who is weak.
const PRIOR_SD: f64 = 2.0;
/// Marks are weighted by their item's slope, in whole units. A topic's mean slope is this many.
const UNITS: f32 = 4.0;
/// An ability with less weight than this cannot change a remark.
const WEIGHTLESS: f64 = 1e-9;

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

        let testlets = Vec::from_iter(own.testlets().map(|(answers, shift)| {
            let mut items = Vec::from_iter(answers.iter().map(|it| (Cow::from(&it.0.chances), worth(it))));
            let Some(shift) = shift else { return items.remove(0) };
            let by_node: [_; NODES] = from_fn(|node| chances_of_totals(&items, node));
            let shifted = |total: usize| shift.average(&from_fn(|node| by_node[node][total]));
            ((0..by_node[0].len()).map(shifted).collect(), 1)
        }));
        let earned: usize = own.answers.iter().map(|answer| worth(answer) * usize::from(answer.1)).sum();
        let answers: usize = all.iter().filter(|it| it.topic.is_some()).map(|it| it.answers.len()).sum();
        let level = FALSE_REMARKS / 2.0 * own.answers.len() as f64 / answers as f64;
        let (mut as_many, mut as_few) = (0.0, 0.0);
        for (node, weight) in ability.into_iter().enumerate().filter(|&(_, weight)| weight > WEIGHTLESS) {
            // A long topic has many totals, and most are plainly no rarity before every node is summed.
            if as_many > level && as_few > level {
                return None;
            }
            let totals = chances_of_totals(&testlets, node);
            as_many += weight * totals[earned..].iter().sum::<f64>();
            as_few += weight * totals[..=earned].iter().sum::<f64>();
        }
        [(Self::Strength, as_many), (Self::Weakness, as_few)]
            .into_iter()
            .find_map(|(remark, tail)| (tail <= level).then_some(remark))
    }
}

/// The chance of each total at one node, from the chance of each mark on independent `parts`, and what a mark is worth.
fn chances_of_totals(parts: &[(Cow<'_, [Values]>, usize)], node: usize) -> Vec<f64> {
    // Smaller chances would slow the arithmetic by underflowing.
    const LEAST: f64 = 1e-100;
    let (mut totals, mut sums) = (vec![1.0], Vec::new());
    for (marks, worth) in parts {
        sums.resize(totals.len() + worth * (marks.len() - 1), 0.0);
        for (mark, chances) in marks.iter().enumerate() {
            for (sum, &total) in sums[worth * mark..].iter_mut().zip(&totals) {
                *sum += if total < LEAST { 0.0 } else { total * chances[node] };
            }
        }
        std::mem::swap(&mut totals, &mut sums);
        sums.clear();
    }
    totals
}
