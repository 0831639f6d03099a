//! An item's observed curve against the model's, along the ability scale.

use super::ChiSquared;
use super::posterior::{Counts, NODES, Posteriors};
use super::sample::SampleItem;
use super::statistics::FEWEST_EXAMINEES;

/// The curve's level, slope and bend.
const TERMS: usize = 3;
/// The total variance of scores below which a normal approximation is poor, like a count of 5 in a table.
const LEAST_VARIANCE: f64 = 5.0;
const EXAMINEES_PER_BAND: usize = 25;
const MOST_BANDS: usize = 10;

#[derive(Default)]
pub(super) struct CurveFit {
    pub test: Option<ChiSquared>,
    pub rmsd: Option<f64>,
    pub observed: Vec<(f64, f64)>,
}

pub(super) fn of(
    item: &SampleItem<'_>,
    counts: &Counts<'_>,
    position: usize,
    posteriors: &Posteriors<'_>,
) -> CurveFit {
    if item.answered == 0 {
        return CurveFit::default();
    }
    let (counts, nodes) = (counts.of(position), posteriors.nodes.map(f64::from));
    let observed = bands(item, &counts, &nodes);
    let Some(curve) = item.usable else { return CurveFit { observed, ..CurveFit::default() } };

    let expected = posteriors.nodes.map(|theta| item.expect(&curve, theta));
    let residuals: [f64; NODES] =
        std::array::from_fn(|node| counts[node].1 - counts[node].0 * f64::from(expected[node].mean));
    let variances: [f64; NODES] =
        std::array::from_fn(|node| counts[node].0 * f64::from(expected[node].variance));
    let squares: f64 =
        residuals.iter().zip(&counts).map(|(residual, (count, _))| residual * residual / count).sum();
    let testable = item.answered >= FEWEST_EXAMINEES && variances.iter().sum::<f64>() >= LEAST_VARIANCE;
    CurveFit {
        test: ChiSquared::new(score_statistic(&residuals, &variances, &nodes), TERMS).filter(|_| testable),
        rmsd: Some((squares / item.answered as f64).sqrt() / item.steps() as f64),
        observed,
    }
}

/// The score test for adding a polynomial in θ to the item's log-odds.
///
/// The variances are those of known abilities, an upper bound, so the test errs towards passing an item.
fn score_statistic(residuals: &[f64; NODES], variances: &[f64; NODES], nodes: &[f64; NODES]) -> f64 {
    let inner =
        |x: &[f64; NODES], y: &[f64; NODES]| (0..NODES).map(|q| x[q] * y[q] * variances[q]).sum::<f64>();
    let mut basis: Vec<[f64; NODES]> = Vec::new();
    for _ in 0..TERMS {
        let mut term = basis.last().map_or([1.0; NODES], |last| std::array::from_fn(|q| last[q] * nodes[q]));
        for earlier in &basis {
            let overlap = inner(&term, earlier);
            term.iter_mut().zip(earlier).for_each(|(value, earlier)| *value -= overlap * earlier);
        }
        let length = inner(&term, &term).sqrt();
        basis.push(term.map(|value| value / length));
    }
    basis.iter().map(|term| term.iter().zip(residuals).map(|(x, y)| x * y).sum::<f64>().powi(2)).sum()
}

/// Joins neighbouring abilities into bands of about equally many examinees.
fn bands(item: &SampleItem<'_>, counts: &[(f64, f64); NODES], nodes: &[f64; NODES]) -> Vec<(f64, f64)> {
    let number = (item.answered / EXAMINEES_PER_BAND).clamp(2, MOST_BANDS);
    let mut bands = vec![[0.0; 3]; number];
    let mut below = 0.0;
    for (&(count, points), theta) in counts.iter().zip(nodes) {
        let band = ((below + 0.5 * count) / item.answered as f64 * number as f64) as usize;
        let band = &mut bands[band.min(number - 1)];
        *band = [band[0] + count, band[1] + count * theta, band[2] + points];
        below += count;
    }
    bands.retain(|&[count, ..]| count > 0.1);
    bands.iter().map(|[count, theta, points]| (theta / count, points / count / item.steps() as f64)).collect()
}
