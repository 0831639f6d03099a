//! How much each clue counts: set by a question's size, then adjusted to the table, then to the question.

use std::array::from_fn;

use super::evidence::{CLUES, Clue};
use crate::math::sigmoid;

pub type Weights = [f64; CLUES];

/// For each [`Clue`]: its weight in a small question and in a large one, and the SD of its adjustment to a table.
/// Rounded from fits to every other Beetle question and to the generator's development questions.
const PRIORS: [(f64, f64, f64); CLUES] = [
    (-0.9, -0.4, 0.5),
    (1.6, 2.3, 0.4),
    (1.6, 0.5, 0.4),
    (0.2, 0.3, 0.1),
    (0.08, 0.35, 0.1),
    (0.15, 0.5, 0.15),
    (0.15, 0.5, 0.2),
    (0.45, 0.9, 0.15),
    (1.0, 0.5, 0.5),
    (1.5, 1.5, 1.5),
    (1.5, 1.5, 0.5),
];
/// The distinct answers in what [`PRIORS`] calls a small question and a large one.
const SIZES: (f64, f64) = (100.0, 700.0);
/// The prior SD of a question's own adjustment, as a share of that of the whole table's.
pub const QUESTION_SPREAD: f64 = 0.6;
const SCORING_STEPS: usize = 5;
const DESCENT_SWEEPS: usize = 30;

/// Weights before any mark is seen.
pub fn for_size(distinct: usize) -> Weights {
    let largeness = ((distinct as f64 / SIZES.0).ln() / (SIZES.1 / SIZES.0).ln()).clamp(0.0, 1.0);
    PRIORS.map(|(small, large, _)| small + largeness * (large - small))
}

pub fn sum(a: &Weights, b: &Weights) -> Weights {
    from_fn(|clue| a[clue] + b[clue])
}

pub fn logit(weights: &Weights, clues: &[f32; CLUES]) -> f64 {
    weights.iter().zip(clues).map(|(weight, &clue)| weight * f64::from(clue)).sum()
}

/// A group's clues, the weights so far, and what its marks say.
pub struct Case<'a> {
    pub clues: &'a [f32; CLUES],
    pub weights: &'a Weights,
    pub target: f32,
}

/// The likeliest change to the cases' weights if `slip_rate` of their targets are flipped, by Fisher scoring.
///
/// No weight goes under zero. Leaving a mark out pushes a prediction a little the other way, and a negative
/// weight would read the mark back from that.
pub fn adjustment(cases: &[Case<'_>], spread: f64, slip_rate: f64) -> Weights {
    let mut least = [f64::NEG_INFINITY; CLUES];
    cases.iter().for_each(|case| least = from_fn(|clue| least[clue].max(-case.weights[clue])));
    least[Clue::Constant as usize] = f64::NEG_INFINITY;
    let precisions = PRIORS.map(|(.., sd)| (spread * sd).powi(-2));
    let (mut change, kept) = ([0.0; CLUES], 1.0 - 2.0 * slip_rate);
    for _ in 0..SCORING_STEPS {
        let mut gradient: Weights = from_fn(|clue| -precisions[clue] * change[clue]);
        let mut information = [[0.0; CLUES]; CLUES];
        (0..CLUES).for_each(|clue| information[clue][clue] = precisions[clue]);
        for case in cases {
            let true_chance = sigmoid(logit(&sum(case.weights, &change), case.clues));
            let (chance, slope) = (slip_rate + kept * true_chance, kept * true_chance * (1.0 - true_chance));
            let (pull, clues) = (slope / (chance * (1.0 - chance)), case.clues.map(f64::from));
            for clue in 0..CLUES {
                gradient[clue] += (f64::from(case.target) - chance) * pull * clues[clue];
                information[clue] =
                    sum(&information[clue], &clues.map(|other| pull * slope * clues[clue] * other));
            }
        }
        for clue in (0..DESCENT_SWEEPS).flat_map(|_| 0..CLUES) {
            let step = (gradient[clue] / information[clue][clue]).max(least[clue] - change[clue]);
            change[clue] += step;
            gradient = from_fn(|other| gradient[other] - step * information[clue][other]);
        }
    }
    change
}
