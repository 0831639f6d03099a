//! From what an answer seems to deserve, and the marks of all its copies, to the chance that one mark is a slip.

use crate::math::sigmoid;

/// No grade is ruled out by wording alone.
const LEAST_CHANCE: f64 = 1e-4;
/// Even an answer that looks plain is now and then disputed.
const LEAST_DOUBT: f64 = 0.05;
/// With this many marks and no more than this share against, the markers agree, however the wording looks.
const SETTLED_MARKS: u32 = 5;
const SETTLED_DISSENT: f64 = 0.21;

/// How the table's markers go wrong.
#[derive(Clone, Copy)]
pub struct Rates {
    /// The share of marks that are slips. A slip gives any other grade.
    pub slip: f64,
    /// The share of wholly doubtful answers that markers judge differently, so that their marks are as good as random.
    pub dispute: f64,
}

/// The chance of each grade, from the chances of reaching each grade above the lowest.
pub fn grade_chances(reaching: &[f64]) -> Vec<f64> {
    let bounds: Vec<_> = [1.0].iter().chain(reaching).chain(&[0.0]).collect();
    // Each grade's chance of being reached is fitted separately, so a higher grade's can be the greater.
    let between = |pair: &[&f64]| (pair[0] - pair[1]).max(0.5 * pair[0] * (1.0 - pair[1])) + LEAST_CHANCE;
    normalised(bounds.windows(2).map(between).collect())
}

fn normalised(mut weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}

/// What a group's own marks add to its `prior`.
pub struct Posterior {
    /// The chance that each grade is the one deserved, if the answer is not disputed.
    pub chances: Vec<f64>,
    /// How open to dispute its wording is, from 0 to 1. It takes two marks to show a dispute.
    pub doubt: f64,
    /// The chance that it is disputed.
    pub disputed: f64,
}

impl Posterior {
    pub fn new(prior: &[f64], votes: &[u32], rates: Rates) -> Self {
        let (total, others) = (votes.iter().sum::<u32>(), votes.len() as u32 - 1);
        let (kept, slipped) = ((1.0 - rates.slip).ln(), (rates.slip / f64::from(others)).ln());
        let likelihood = |count: u32| f64::from(count) * kept + f64::from(total - count) * slipped;
        let largest = votes.iter().map(|&count| likelihood(count)).fold(f64::NEG_INFINITY, f64::max);
        let weight = |(prior, &count): (&f64, &u32)| prior * (likelihood(count) - largest).exp();
        let weights: Vec<_> = prior.iter().zip(votes).map(weight).collect();
        if total < 2 {
            return Self { chances: normalised(weights), doubt: 0.0, disputed: 0.0 };
        }
        let doubt =
            (2.0 - 2.0 * prior.iter().map(|chance| chance * chance).sum::<f64>()).clamp(LEAST_DOUBT, 1.0);
        // The log likelihood of the marks in a dispute, under a flat Dirichlet prior on the grades' shares.
        let at_random = votes.iter().copied().map(ln_factorial).sum::<f64>() + ln_factorial(others)
            - ln_factorial(total + others);
        let (chance, agreed) = (rates.dispute * doubt, largest + weights.iter().sum::<f64>().ln());
        let dissent = 1.0 - f64::from(votes.iter().copied().max().unwrap_or(total)) / f64::from(total);
        let is_settled = total >= SETTLED_MARKS && dissent <= SETTLED_DISSENT;
        let disputed =
            if is_settled { 0.0 } else { sigmoid((chance / (1.0 - chance)).ln() + at_random - agreed) };
        Self { chances: normalised(weights), doubt, disputed }
    }

    /// The chance that a mark of `grade` is a slip.
    pub fn slip(&self, grade: usize) -> f64 {
        (1.0 - self.disputed) * (1.0 - self.chances[grade])
    }
}

fn ln_factorial(count: u32) -> f64 {
    (2..=count).map(|factor| f64::from(factor).ln()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATES: Rates = Rates { slip: 0.01, dispute: 0.05 };

    #[test]
    fn one_mark_follows_bayes_rule() {
        // By hand: 0.01 × 0.9 / (0.01 × 0.9 + 0.99 × 0.1) = 1/12.
        assert!((Posterior::new(&[0.1, 0.9], &[1, 0], RATES).slip(0) - 1.0 / 12.0).abs() < 1e-12);
    }

    #[test]
    fn copies_outvote_a_slip_but_a_split_is_a_dispute() {
        assert!(Posterior::new(&[0.5, 0.5], &[1, 50], RATES).slip(0) > 0.99);
        assert!(Posterior::new(&[0.5, 0.5], &[9, 11], RATES).disputed > 0.99);
    }
}
