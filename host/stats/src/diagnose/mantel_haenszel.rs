//! The Mantel-Haenszel comparison of two groups' scores within strata of matched examinees.

use super::ChiSquared;
use super::statistics::Difference;

/// Sums over strata. With partial credit they give Liu and Agresti's cumulative odds ratio and Mantel's test.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct MantelHaenszel {
    /// The numerator and denominator of the common odds ratio.
    ratio: [f64; 2],
    /// The coefficients of 1, ψ and ψ² in Robins, Breslow and Greenland's variance of log ψ, the odds ratio.
    variance: [f64; 3],
    /// The reference group's total score less its expectation, and the variance of that.
    excess: [f64; 2],
    /// The reference and the focal examinees in strata that have both.
    pub matched: [f64; 2],
}

impl MantelHaenszel {
    /// Adds a stratum: the number in each group who got each score.
    pub fn add(&mut self, reference: &[u32], focal: &[u32]) {
        let sum = |counts: &[u32], power: i32| -> f64 {
            counts
                .iter()
                .zip(0_u8..)
                .map(|(&count, score)| f64::from(count) * f64::from(score).powi(power))
                .sum()
        };
        let (in_reference, in_focal) = (sum(reference, 0), sum(focal, 0));
        if in_reference == 0.0 || in_focal == 0.0 {
            return;
        }
        let all = in_reference + in_focal;
        self.matched = [self.matched[0] + in_reference, self.matched[1] + in_focal];
        let [points, squares] = [1, 2].map(|power| sum(reference, power) + sum(focal, power));
        self.excess[0] += sum(reference, 1) - in_reference * points / all;
        self.excess[1] +=
            in_reference * in_focal * (all * squares - points * points) / (all * all * (all - 1.0));

        // Each cut between scores makes a 2 × 2 table: a and c are at or above it, b and d below.
        let (mut ad, mut bc, mut a_plus_d, mut b_plus_c) = (0.0, 0.0, 0.0, 0.0);
        for cut in 1..reference.len() {
            let (a, c) = (sum(&reference[cut..], 0), sum(&focal[cut..], 0));
            let (b, d) = (in_reference - a, in_focal - c);
            (ad, bc) = (ad + a * d, bc + b * c);
            (a_plus_d, b_plus_c) = (a_plus_d + a + d, b_plus_c + b + c);
        }
        self.ratio = [self.ratio[0] + ad / all, self.ratio[1] + bc / all];
        let terms = [ad * a_plus_d, ad * b_plus_c + bc * a_plus_d, bc * b_plus_c];
        self.variance.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term / (all * all));
    }

    /// The comparison, unless no stratum has both groups and two different scores.
    pub fn difference(&self, right_wrong: bool) -> Option<Difference> {
        let [excess, excess_variance] = self.excess;
        // The continuity correction, which like R's is left out where it would overshoot.
        let correction = if right_wrong && excess.abs() >= 0.5 { 0.5 } else { 0.0 };
        let test = ChiSquared::new((excess.abs() - correction).powi(2) / excess_variance, 1)?;
        let [above, below] = self.ratio;
        let (ratio, variance) = if above == 0.0 || below == 0.0 {
            // Half an examinee on each side keeps a one-sided table's ratio finite.
            ((above + 0.5) / (below + 0.5), (above + 0.5).recip() + (below + 0.5).recip())
        } else if right_wrong {
            let (ratio, [constant, linear, square]) = (above / below, self.variance);
            (ratio, (constant + ratio * (linear + ratio * square)) / (2.0 * above * above))
        } else {
            // The delta method on `above − below`, which is the excess.
            (above / below, excess_variance / (above * below))
        };
        Some(Difference { log_odds_ratio: ratio.ln(), se: variance.sqrt(), p: test.p })
    }
}
