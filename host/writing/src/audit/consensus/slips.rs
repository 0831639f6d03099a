//! From what an answer seems to deserve, and the marks of all its copies, to the chance that one mark is a slip.

/// No grade is ruled out by wording alone.
const LEAST_CHANCE: f64 = 1e-4;
/// The prior chance that markers really differ over an answer, so that its marks fall anyhow.
const CONTESTED: f64 = 0.003;

/// The chance of each grade, from the chances of reaching each grade above the lowest.
pub fn grade_chances(reaching: &[f64]) -> Vec<f64> {
    let bounds: Vec<_> = [1.0].iter().chain(reaching).chain(&[0.0]).collect();
    // The cuts are fitted apart, so they can cross.
    let between = |pair: &[&f64]| (pair[0] - pair[1]).max(0.5 * pair[0] * (1.0 - pair[1])) + LEAST_CHANCE;
    normalised(bounds.windows(2).map(between).collect())
}

fn normalised(mut weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}

/// The chance that each grade is the one deserved, once `votes` are seen. A slip gives any other grade.
pub fn posterior(prior: &[f64], votes: &[u32], slip_rate: f64) -> Vec<f64> {
    let (total, others) = (votes.iter().sum::<u32>(), votes.len() as u32 - 1);
    let (kept, slipped) = ((1.0 - slip_rate).ln(), (slip_rate / f64::from(others)).ln());
    let likelihood = |count: u32| f64::from(count) * kept + f64::from(total - count) * slipped;
    // A flat Dirichlet over the grades' shares.
    let contested =
        CONTESTED.ln() + votes.iter().copied().map(ln_factorial).sum::<f64>() + ln_factorial(others)
            - ln_factorial(total + others);
    let largest = votes.iter().map(|&count| likelihood(count)).fold(contested, f64::max);
    let contested = if total > 1 { (contested - largest).exp() / f64::from(total) } else { 0.0 };
    let weight = |(prior, &count): (&f64, &u32)| {
        prior * (likelihood(count) - largest).exp() + contested * f64::from(count)
    };
    normalised(prior.iter().zip(votes).map(weight).collect())
}

fn ln_factorial(count: u32) -> f64 {
    (2..=count).map(|factor| f64::from(factor).ln()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_mark_follows_bayes_rule() {
        // By hand: 0.01 × 0.9 / (0.01 × 0.9 + 0.99 × 0.1) = 1/12.
        assert!((posterior(&[0.1, 0.9], &[1, 0], 0.01)[1] - 1.0 / 12.0).abs() < 1e-12);
    }

    #[test]
    fn copies_outvote_a_slip_but_a_split_is_not_a_run_of_slips() {
        assert!(posterior(&[0.99, 0.01], &[1, 5000], 0.01)[1] > 0.999);
        assert!((posterior(&[0.5, 0.5], &[9, 11], 0.01)[1] - 0.55).abs() < 0.01);
    }
}
