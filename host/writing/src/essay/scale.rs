//! From a regression's output to the scores that markers give.

use serde::{Deserialize, Serialize};

use super::agreement::kappa;
use crate::math::moments;

/// Moving the cut points from where theory puts them costs this × the squared move ÷ the number of essays, in QWK.
const MOVE_PENALTY: f64 = 150.0;

/// Outputs that vary less than this are noise, and stretching them would deal out scores at random.
const LEAST_WIDTH: f64 = 0.15;

/// The scores of one trait, and the cut points between them.
///
/// Regression shrinks towards the mean, and so seldom gives the ends of a scale. The rule with the highest QWK stretches the
/// expected score about its mean and takes the nearest score. With more essays, the cuts lean towards those that give
/// each score as often as the markers did, which reaches both ends even where outputs are skewed. Then they are tuned
/// together, by one stretch and one shift: a rare score has too few essays to tune its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Scale {
    /// The question that it belongs to; empty if the table names none.
    pub question: String,
    /// The scores that markers gave, rising.
    levels: Vec<f64>,
    /// The outputs at which each score gives way to the next.
    cuts: Vec<f64>,
    /// About how many points a unit of output is worth.
    pub slope: f64,
}

impl Scale {
    /// Tunes the cut points on pairs of a marker's score and an output for an essay that was held out. Also gives
    /// their QWK before tuning, since the QWK after it would be too high.
    pub fn tune(question: String, levels: Vec<f64>, pairs: &[(f64, f32)]) -> (Self, f64) {
        let (mean, spread) = moments(pairs.iter().map(|pair| pair.0));
        let (centre, width) = moments(pairs.iter().map(|pair| pair.1.into()));
        let (slope, count) = (spread.max(1e-9) / width.max(LEAST_WIDTH), pairs.len() as f64);
        let lean = if width > LEAST_WIDTH { 0.75 * count / (count + 100.0) } else { 0.0 };
        let mut outputs: Vec<f64> = pairs.iter().map(|pair| pair.1.into()).collect();
        outputs.sort_unstable_by(f64::total_cmp);
        let start = levels.windows(2).map(|scores| {
            let nearest = centre + (scores[0].midpoint(scores[1]) - mean) / slope;
            let below = pairs.iter().filter(|pair| pair.0 <= scores[0]).count().min(pairs.len() - 1);
            nearest + lean * (outputs[below.saturating_sub(1)].midpoint(outputs[below]) - nearest)
        });
        let start = Self { cuts: start.collect(), question, levels, slope };
        let agreement = |scale: &Self| kappa(pairs.iter().map(|pair| (pair.0, scale.score(pair.1))));
        let untuned = agreement(&start);
        let mut best = (untuned, start.clone());
        for (stretch, shift) in (-4..=4).flat_map(|stretch| (-3..=3).map(move |shift| (stretch, shift))) {
            let (stretch, shift) = (0.05 * f64::from(stretch), 0.05 * f64::from(shift));
            let cuts = start.cuts.iter().map(|cut| centre + (cut - centre + shift * width) / (1.0 + stretch));
            let trial = Self { cuts: cuts.collect(), slope: slope * (1.0 + stretch), ..start.clone() };
            let merit = agreement(&trial) - MOVE_PENALTY * (stretch * stretch + shift * shift) / count;
            if merit > best.0 {
                best = (merit, trial);
            }
        }
        (best.1, untuned)
    }

    pub fn is_consistent(&self) -> bool {
        self.levels.len() == self.cuts.len() + 1
    }

    pub fn score(&self, output: f32) -> f64 {
        self.levels[self.cuts.partition_point(|&cut| cut <= output.into())]
    }

    pub fn range(&self) -> (f64, f64) {
        (self.levels[0], self.levels[self.levels.len() - 1])
    }
}

#[cfg(test)]
mod tests {
    use thetabox_numeric::random::{generator, normal};

    use super::*;

    #[test]
    fn shrunken_outputs_reach_both_ends_and_skip_gaps() {
        let (levels, generator) = (vec![0.0, 1.0, 2.0, 3.0, 5.0], &mut generator(1, 0));
        let scores = levels.iter().cycle().take(500);
        let pairs: Vec<_> =
            scores.map(|&score| (score, normal(generator, 0.2 * score as f32, 0.15))).collect();
        let (scale, kappa) = Scale::tune(String::new(), levels.clone(), &pairs);
        assert_eq!(crate::math::levels(pairs.iter().map(|pair| scale.score(pair.1))), levels);
        assert!(kappa > 0.88, "{kappa}");
        let scores: Vec<_> = (-100..100).map(|output| scale.score(output as f32 / 50.0)).collect();
        assert!(scores.is_sorted());
    }
}
