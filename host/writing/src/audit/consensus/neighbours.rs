//! Predicts an answer's mark from those of similar answers, by a Gaussian process with closed-form leave-one-out.
//! Also measures how much of a right answer each answer contains.

use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, Side};

use crate::audit::features::Features;

/// The kernel is exp(SHARPNESS × (cosine − 1)) + OFFSET.
const SHARPNESS: f32 = 1.2;
const OFFSET: f32 = 0.3;
/// The variance of a mark about the process, on a scale from −1 to 1.
const NOISE: f64 = 0.1;
/// An answer's cover is a mean over this many of the right answers closest to it.
const COVERED: usize = 3;

pub struct Neighbours {
    /// The inverse of the marks' covariance.
    precision: Mat<f64>,
    /// The rarity of the words that each pair of answers shares, as the rows of a lower triangle.
    shared: Vec<Vec<f32>>,
}

impl Neighbours {
    pub fn new(texts: &[&str], terms: &[&[u32]]) -> Self {
        let words = Features::negated_words(terms);
        let kinds = [&words, &Features::pairs(terms), &Features::letters(texts)];
        let mut covariance = Mat::<f64>::zeros(texts.len(), texts.len());
        for features in kinds {
            let scale = |row| ((kinds.len() * features.row(row).len().max(1)) as f32).sqrt().recip();
            let scales: Vec<_> = (0..texts.len()).map(scale).collect();
            features.overlaps(
                |_| 1.0,
                |row, shared| {
                    let cosines = covariance.col_as_slice_mut(row).iter_mut().zip(shared).zip(&scales);
                    cosines
                        .for_each(|((sum, shared), scale)| *sum += f64::from(shared * scale * scales[row]));
                },
            );
        }
        for row in 0..texts.len() {
            let kernel = |cosine: f64| f64::from((SHARPNESS * (cosine as f32 - 1.0)).exp() + OFFSET);
            let column = covariance.col_as_slice_mut(row);
            column[..row].iter_mut().for_each(|entry| *entry = kernel(*entry));
            column[row] = kernel(1.0) + NOISE;
        }
        let factor = covariance.llt(Side::Upper).expect("a kernel with noise is positive definite");
        let (rarities, mut shared) = (words.rarities(), Vec::new());
        words.overlaps(|word| rarities[word], |_, row| shared.push(row.to_vec()));
        Self { precision: factor.inverse(), shared }
    }

    /// What the other answers predict for this one, from about −1 to 1, stretched where they are sure
    /// (Rasmussen and Williams, eq. 5.12).
    pub fn prediction(&self, answer: usize, targets: &[f32]) -> f32 {
        let (precisions, sign) =
            (self.precision.col_as_slice(answer), |target: f32| f64::from(2.0 * target - 1.0));
        let weight: f64 =
            precisions.iter().zip(targets).map(|(precision, &target)| precision * sign(target)).sum();
        ((sign(targets[answer]) - weight / precisions[answer]) * precisions[answer].powf(0.25)) as f32
    }

    /// The share of the closest right answers' words that this answer has too.
    pub fn cover(&self, answer: usize, targets: &[f32]) -> f32 {
        let (mut best, mut found) = ([0.0; COVERED], 0);
        for other in (0..targets.len()).filter(|&other| other != answer && targets[other] > 0.5) {
            let mut share = self.shared[answer.max(other)][answer.min(other)] / self.shared[other][other];
            for kept in &mut best {
                (*kept, share) = (share.max(*kept), share.min(*kept));
            }
            found += 1;
        }
        best.iter().sum::<f32>() / found.clamp(1, COVERED) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::words::terms;

    #[test]
    fn a_prediction_follows_like_answers_and_ignores_the_answers_own_mark() {
        let texts = ["it is hot", "it is very hot", "it is not hot", "it is not very hot", "it is so hot"];
        let terms = terms(&texts);
        let neighbours = Neighbours::new(&texts, &terms.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let [wrong, right] = [0.0, 1.0].map(|own| neighbours.prediction(4, &[1.0, 1.0, 0.0, 0.0, own]));
        assert!(right > 0.2 && (right - wrong).abs() < 1e-5, "{wrong} and {right}");
    }
}
