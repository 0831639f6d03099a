//! From a regression's output to the scores that markers give.

use serde::{Deserialize, Serialize};

use super::agreement::kappa;

/// How many essays' worth of evidence it takes to move the cut points from where theory puts them.
const CAUTION: f64 = 5.0;

/// The scores of one trait, and the cut points between them.
///
/// Regression shrinks towards the mean, and so spares the ends of a scale. The rule with the highest QWK stretches the
/// expected score about its mean and takes the nearest score. So all cut points are tuned together, by one stretch and
/// one shift: rare scores would have too few essays to tune their own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Scale {
    /// The question that it belongs to, or nothing.
    pub question: String,
    /// The scores that markers gave, rising.
    pub levels: Vec<f64>,
    offset: f64,
    /// Points for each unit of the regression's output.
    pub slope: f64,
}

/// The distinct values, rising.
pub(super) fn levels(scores: impl Iterator<Item = f64>) -> Vec<f64> {
    // Adding zero turns −0 into 0.
    let mut levels: Vec<f64> = scores.map(|score| score + 0.0).collect();
    levels.sort_unstable_by(f64::total_cmp);
    levels.dedup();
    levels
}

/// The mean and the standard deviation.
pub(super) fn moments(values: impl ExactSizeIterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.clone().sum::<f64>() / count;
    (mean, (values.map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt())
}

impl Scale {
    /// Tunes the cut points on pairs of a marker's score and an output for an essay that was held out. Returns their QWK.
    pub fn tune(question: String, levels: Vec<f64>, pairs: &[(f64, f32)]) -> (Self, f64) {
        let (mean, spread) = moments(pairs.iter().map(|pair| pair.0));
        let (centre, width) = moments(pairs.iter().map(|pair| pair.1.into()));
        // Outputs that hardly vary are noise, and stretching them would deal out scores at random.
        let matching = spread / width.max(0.15);
        let mut scale = Self { question, levels, offset: mean, slope: 0.0 };
        let mut best = (f64::NEG_INFINITY, 0.0, mean, 0.0);
        for (stretch, shift) in (-4..=4).flat_map(|stretch| (-3..=3).map(move |shift| (stretch, shift))) {
            let (stretch, shift) = (0.05 * f64::from(stretch), 0.05 * f64::from(shift));
            scale.slope = matching * (1.0 + stretch);
            scale.offset = mean + shift * spread - scale.slope * centre;
            let kappa = kappa(pairs.iter().map(|pair| (pair.0, scale.score(pair.1))));
            let merit = kappa - 10.0 * CAUTION * (stretch * stretch + shift * shift) / pairs.len() as f64;
            if merit > best.0 {
                best = (merit, kappa, scale.offset, scale.slope);
            }
        }
        (Self { offset: best.2, slope: best.3, ..scale }, best.1)
    }

    pub fn score(&self, output: f32) -> f64 {
        let position = self.offset + self.slope * f64::from(output);
        let above = self.levels.partition_point(|&level| level < position).min(self.levels.len() - 1);
        let (lower, upper) = (self.levels[above.saturating_sub(1)], self.levels[above]);
        if position - lower < upper - position { lower } else { upper }
    }

    pub fn range(&self) -> (f64, f64) {
        (self.levels[0], self.levels[self.levels.len() - 1])
    }
}

#[cfg(test)]
mod tests {
    use thetabox::synthetic::{generator, normal};

    use super::*;

    #[test]
    fn shrunken_outputs_reach_both_ends_and_skip_gaps() {
        let (levels, generator) = (vec![0.0, 1.0, 2.0, 3.0, 5.0], &mut generator(1, 0));
        let scores = levels.iter().cycle().take(500);
        let pairs: Vec<_> =
            scores.map(|&score| (score, normal(generator, 0.2 * score as f32, 0.15))).collect();
        let (scale, kappa) = Scale::tune(String::new(), levels.clone(), &pairs);
        assert_eq!(super::levels(pairs.iter().map(|pair| scale.score(pair.1))), levels);
        assert!(kappa > 0.88, "{kappa}");
        let scores: Vec<_> = (-100..100).map(|output| scale.score(output as f32 / 50.0)).collect();
        assert!(scores.is_sorted());
    }
}
