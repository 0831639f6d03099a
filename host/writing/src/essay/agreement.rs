//! How well a model's scores agree with a marker's.

use serde::Serialize;

use crate::math::levels;

/// A scale with more scores than this is shown in bands.
const MOST_ROWS: usize = 16;
const BANDS: usize = 10;

/// The agreement of pairs of scores.
///
/// ```
/// let agreement = thetabox_writing::essay::Agreement::of(&[(1.0, 1.0), (2.0, 3.0), (3.0, 3.0), (1.0, 3.0)]);
/// assert_eq!((agreement.exact, agreement.adjacent), (0.5, 0.75));
/// ```
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Agreement {
    /// The number of pairs.
    pub essays: usize,
    /// Quadratic weighted kappa: 1 is perfect, and 0 is chance.
    pub qwk: f64,
    /// The share of pairs that are equal.
    pub exact: f64,
    /// The share that are at most one step apart.
    pub adjacent: f64,
    /// The smallest gap between two scores.
    pub step: f64,
    /// The scores, or bands of them, that head the rows and columns of `confusion`.
    pub labels: Vec<String>,
    /// Counts, with a row for each of the marker's scores and a column for each of the model's.
    pub confusion: Vec<Vec<usize>>,
}

impl Agreement {
    /// Compares pairs of a marker's score and a model's.
    pub fn of(pairs: &[(f64, f64)]) -> Self {
        let levels = levels(pairs.iter().flat_map(|pair| [pair.0, pair.1]));
        let step = levels.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min).unwrap_or(1.0);
        let within = |steps: f64| {
            let near = pairs.iter().filter(|pair| (pair.0 - pair.1).abs() <= (steps + 1e-6) * step);
            near.count() as f64 / pairs.len() as f64
        };
        let band_size = if levels.len() > MOST_ROWS { levels.len().div_ceil(BANDS) } else { 1 };
        let label = |band: &[f64]| match band {
            [lowest, .., highest] => format!("{lowest}–{highest}"),
            _ => band[0].to_string(),
        };
        let labels: Vec<String> = levels.chunks(band_size).map(label).collect();
        let band = |score: f64| levels.partition_point(|&level| level < score) / band_size;
        let mut confusion = vec![vec![0; labels.len()]; labels.len()];
        pairs.iter().for_each(|pair| confusion[band(pair.0)][band(pair.1)] += 1);
        let (qwk, step) = (kappa(pairs.iter().copied()), (step * 1e6).round() / 1e6);
        Self { essays: pairs.len(), qwk, exact: within(0.0), adjacent: within(1.0), step, labels, confusion }
    }
}

/// Quadratic weighted kappa. The weights are the squared differences of the scores themselves, so a score that nobody
/// was given still stands between its neighbours. It is NaN if every score is the same.
pub(super) fn kappa(pairs: impl Iterator<Item = (f64, f64)>) -> f64 {
    let [count, first, second, squares, errors] = pairs.fold([0.0; 5], |sums, (first, second)| {
        let terms = [1.0, first, second, first * first + second * second, (first - second).powi(2)];
        std::array::from_fn(|at| sums[at] + terms[at])
    });
    1.0 - errors / (squares - 2.0 * first * second / count)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From scikit-learn: `cohen_kappa_score(2 * marker, 2 * model, labels=range(2, 11), weights="quadratic")`.
    #[test]
    fn kappa_matches_scikit_learn_on_half_steps_with_a_gap() {
        let marker = [1.0, 1.5, 2.0, 2.0, 3.5, 4.0, 5.0, 3.5, 2.0, 1.0];
        let model = [1.5, 1.5, 2.0, 3.5, 3.5, 3.5, 4.0, 5.0, 1.0, 1.0];
        let agreement = Agreement::of(&marker.into_iter().zip(model).collect::<Vec<_>>());
        assert!((agreement.qwk - 0.7991391678622668).abs() < 1e-12, "{}", agreement.qwk);
        assert_eq!((agreement.exact, agreement.adjacent, agreement.step), (0.4, 0.6, 0.5));
        assert_eq!(agreement.confusion[2], [1, 0, 1, 1, 0, 0]);
    }

    #[test]
    fn a_long_scale_is_shown_in_bands() {
        let agreement =
            Agreement::of(&(0..100).map(|score| (score.into(), score.into())).collect::<Vec<_>>());
        assert_eq!((&*agreement.labels[1], agreement.confusion[1][1], agreement.qwk), ("10–19", 10, 1.0));
    }
}
