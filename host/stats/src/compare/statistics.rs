//! The statistics that models are compared by. One that the data leave undefined is NaN.

use statrs::distribution::{ContinuousCDF, Normal};
use statrs::statistics::Statistics;

/// Up to this many differences, the signed-rank test is exact.
const MOST_FOR_EXACT_TEST: usize = 100;

/// `values` with mean 0 and SD 1, as in the paper's equation 21.
pub fn standardised(values: &[f64]) -> Vec<f64> {
    let (mean, sd) = (values.mean(), values.population_std_dev());
    values.iter().map(|value| (value - mean) / sd).collect()
}

/// The root mean square difference.
pub fn rmse(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x - y).quadratic_mean()
}

/// Pearson's correlation.
pub fn pearson(x: &[f64], y: &[f64]) -> f64 {
    standardised(x).iter().zip(standardised(y)).map(|(x, y)| x * y).mean()
}

/// Kendall's τ-b, by Knight's O(n log n) method.
pub fn kendall(x: &[f64], y: &[f64]) -> f64 {
    // Adding zero turns −0 into 0, so that the two sort as the tie they are.
    let mut pairs: Vec<(f64, f64)> = x.iter().zip(y).map(|(x, y)| (x + 0.0, y + 0.0)).collect();
    pairs.sort_unstable_by(|one, other| one.0.total_cmp(&other.0).then(one.1.total_cmp(&other.1)));
    let tied_x = tied_pairs(&pairs, |one, other| one.0 == other.0);
    let tied_both = tied_pairs(&pairs, PartialEq::eq);
    let mut y: Vec<f64> = pairs.iter().map(|pair| pair.1).collect();
    let discordant = sort_counting_swaps(&mut y, &mut Vec::new()) as f64;
    let (tied_y, all) = (tied_pairs(&y, PartialEq::eq), tied_pairs(&y, |_, _| true));
    (all - tied_x - tied_y + tied_both - 2.0 * discordant) / ((all - tied_x) * (all - tied_y)).sqrt()
}

fn tied_pairs<T>(sorted: &[T], tie: impl FnMut(&T, &T) -> bool) -> f64 {
    sorted.chunk_by(tie).map(|run| run.len() as f64 * (run.len() - 1) as f64 / 2.0).sum()
}

fn sort_counting_swaps(values: &mut [f64], spare: &mut Vec<f64>) -> u64 {
    if values.len() < 2 {
        return 0;
    }
    let middle = values.len() / 2;
    let mut swaps =
        sort_counting_swaps(&mut values[..middle], spare) + sort_counting_swaps(&mut values[middle..], spare);
    spare.clear();
    spare.extend_from_slice(&values[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        let merged = left + right - middle;
        if right < values.len() && values[right] < spare[left] {
            values[merged] = values[right];
            swaps += (middle - left) as u64;
            right += 1;
        } else {
            values[merged] = spare[left];
            left += 1;
        }
    }
    swaps
}

/// Each value's rank, from 1. Ties share their mean rank.
fn ranks(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut order: Vec<(f64, usize)> = values.zip(0..).collect();
    order.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
    let (mut ranks, mut below) = (vec![0.0; order.len()], 0);
    for tie in order.chunk_by(|one, other| one.0 == other.0) {
        tie.iter().for_each(|&(_, position)| ranks[position] = below as f64 + (tie.len() + 1) as f64 / 2.0);
        below += tie.len();
    }
    ranks
}

/// The area under the ROC curve, from each prediction and whether the event happened. Ties count half.
pub fn auc(predictions: &[(f64, bool)]) -> f64 {
    let ranks = ranks(predictions.iter().map(|&(prediction, _)| prediction));
    let of_events =
        || ranks.iter().zip(predictions).filter(|(_, (_, happened))| *happened).map(|(rank, _)| rank);
    let events = of_events().count() as f64;
    (of_events().sum::<f64>() - events * (events + 1.0) / 2.0)
        / (events * (predictions.len() as f64 - events))
}

/// The F value of each class, weighted by how often it occurs, from pairs of predicted and actual class.
pub fn weighted_f(outcomes: impl IntoIterator<Item = (u8, u8)>) -> f64 {
    let [mut predictions, mut occurrences, mut hits] = [[0.0; 256]; 3];
    for (predicted, actual) in outcomes {
        predictions[usize::from(predicted)] += 1.0;
        occurrences[usize::from(actual)] += 1.0;
        hits[usize::from(actual)] += f64::from(predicted == actual);
    }
    let classes = predictions.iter().zip(occurrences).zip(hits).filter(|&((_, occurred), _)| occurred > 0.0);
    let total: f64 =
        classes.map(|((predicted, occurred), hits)| occurred * 2.0 * hits / (predicted + occurred)).sum();
    total / occurrences.iter().sum::<f64>()
}

/// The two-sided p-value of Wilcoxon's signed-rank test on paired values. Equal and undefined pairs are dropped.
pub fn wilcoxon(x: &[f64], y: &[f64]) -> f64 {
    let differences: Vec<f64> = x.iter().zip(y).map(|(x, y)| x - y).filter(|gap| gap.abs() > 0.0).collect();
    let ranks = ranks(differences.iter().map(|gap| gap.abs()));
    let total: f64 = ranks.iter().sum();
    let positive: f64 =
        ranks.iter().zip(&differences).filter(|&(_, &gap)| gap > 0.0).map(|(rank, _)| rank).sum();
    let smaller = positive.min(total - positive);
    if ranks.len() > MOST_FOR_EXACT_TEST {
        let sd = ranks.iter().map(|rank| rank * rank).sum::<f64>().sqrt() / 2.0;
        return 2.0 * Normal::standard().cdf((smaller - total / 2.0) / sd);
    }
    // The chance of each sum up to the observed one under random signs. Doubled, tied ranks are whole numbers too.
    let mut chances = vec![0.0; (2.0 * smaller) as usize + 1];
    chances[0] = 1.0;
    for doubled in ranks.iter().map(|rank| (2.0 * rank) as usize) {
        for sum in (0..chances.len()).rev() {
            chances[sum] = (chances[sum] + sum.checked_sub(doubled).map_or(0.0, |rest| chances[rest])) / 2.0;
        }
    }
    (2.0 * chances.iter().sum::<f64>()).min(1.0)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use thetabox_numeric::random::generator;

    #[track_caller]
    fn assert_close(found: f64, expected: f64) {
        assert!((found - expected).abs() < 1e-9, "{found}, not {expected}");
    }

    /// Expected values are SciPy 1.17's `kendalltau`, `pearsonr`, `mannwhitneyu` and `wilcoxon`.
    #[test]
    fn statistics_match_scipy_with_many_ties() {
        let x: Vec<f64> = (0..200).map(|i| f64::from(i * 37 % 101 / 7)).collect();
        let y: Vec<f64> = (0..200).zip(&x).map(|(i, x)| f64::from(i * 53 % 89 / 5) + x).collect();
        assert_close(kendall(&x, &y), 0.4824903873712176);
        assert_close(pearson(&x, &y), 0.6506114100177576);
        let events: Vec<_> = (0..200).map(|i| (y[i], (i * 29 % 13) as f64 + x[i] > 12.0)).collect();
        assert_close(auc(&events), 0.7193474126714043);
        assert_close(wilcoxon(&x.iter().map(|x| x + 8.0).collect::<Vec<_>>(), &y), 0.20541429154668622);
        assert_close(
            wilcoxon(&[1.5, -0.5, 2.5, 3.0, 4.5, -1.0, 6.0, 7.0, -3.5, 8.0], &[0.0; 10]),
            0.064453125,
        );
        assert_close(
            wilcoxon(&[1.0, -1.0, 2.0, 2.0, 0.0, -3.0, 3.0, 3.0, 4.0, 5.0, 5.0], &[0.0; 11]),
            0.04296875,
        );
        assert_close(wilcoxon(&x, &x), 1.0);
    }

    #[test]
    fn kendall_matches_its_definition() {
        let random = &mut generator(1, 0);
        for count in 8..60 {
            let [x, y] = [(); 2]
                .map(|()| Vec::from_iter((0..count).map(|_| random.random_range(-2.0..2.0_f64).round())));
            let sum = |one: &[f64], other: &[f64]| {
                let sign = |values: &[f64], pair: usize| {
                    (values[pair / count] - values[pair % count]).clamp(-1.0, 1.0)
                };
                (0..count * count).map(|pair| sign(one, pair) * sign(other, pair)).sum::<f64>()
            };
            assert_close(kendall(&x, &y), sum(&x, &y) / (sum(&x, &x) * sum(&y, &y)).sqrt());
        }
    }

    #[test]
    fn the_f_value_weights_each_class_by_its_size() {
        // Right: precision 3/4 and recall 3/5, so F = 2/3. Wrong: 2/4 and 2/3, so F = 4/7.
        let outcomes = [(1, 1), (1, 1), (1, 1), (0, 1), (0, 1), (0, 0), (0, 0), (1, 0)];
        assert_close(weighted_f(outcomes), (5.0 * 2.0 / 3.0 + 3.0 * 4.0 / 7.0) / 8.0);
    }
}
