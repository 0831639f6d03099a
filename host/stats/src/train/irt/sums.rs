//! One item's scores and Fisher information in one cohort, summed over the expected counts.

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use thetabox_numeric::simd::{LANES, Lanes};

use super::cohort::CohortItem;
use super::curves::{Curves, zeros};
use super::item::TrialItem;
use super::quadrature::Nodes;
use crate::square::{Short, Square};

/// The coordinates are the parameters after the slope, then `aθ`, then `aθ` weighted by z. Slope, shift and
/// stretch are all combinations of the last two.
pub(super) struct Sums {
    score: Short<f64>,
    information: Square,
    /// How each of the item's parameters, the shift and the stretch moves the coordinates.
    directions: Short<[(usize, f64); 2]>,
}

/// Rows laid out like an item's probabilities, reused from item to item.
#[derive(Default)]
pub(super) struct Scratch {
    curves: Curves,
    counts: Vec<f64>,
    /// The counts that the item's curves predict from the examinees at each node.
    fitted: Vec<f64>,
    weighted: Vec<f64>,
}

/// `counts` has each cell's expected counts, for each column of nodes.
#[simd]
pub(super) fn of<S: Simd>(
    _: S,
    trial: &TrialItem<'_>,
    item: &CohortItem,
    counts: &[Vec<Lanes>],
    nodes: &Nodes<'_>,
    scratch: &mut Scratch,
) -> Sums {
    let (curves, z) = (&mut scratch.curves, &nodes.quadrature.nodes);
    curves.set(trial, &nodes.abilities);
    let size = curves.probabilities.len();
    curves.rates.extend_from_within(curves.rates.len() - size..);
    for by_z in curves.rates.rchunks_exact_mut(z.len()).take(item.scores) {
        by_z.iter_mut().zip(z).for_each(|(rate, z)| *rate *= z);
    }

    let (own, fitted) = (zeros(&mut scratch.counts, size), zeros(&mut scratch.fitted, size));
    let examinees = zeros(&mut scratch.weighted, size);
    for (cell, own) in (item.first_cell..).zip(own.chunks_exact_mut(z.len())) {
        for (own, column) in own.as_chunks_mut::<LANES>().0.iter_mut().zip(counts) {
            own.iter_mut().zip(column[cell].0).for_each(|(own, count)| *own = count.into());
        }
        examinees.iter_mut().zip(own).for_each(|(sum, count)| *sum += *count);
    }
    for (fitted, chances) in fitted.chunks_exact_mut(z.len()).zip(curves.probabilities.chunks_exact(z.len()))
    {
        multiply(fitted, chances, examinees);
    }

    let coordinates = curves.rates.len() / size;
    let (mut score, mut information) = (Short::new(), Square::zero(coordinates));
    for row in 0..coordinates {
        score.push(dot(own, curves.rates_by(row)));
        multiply(&mut scratch.weighted, fitted, curves.rates_by(row));
        for column in 0..=row {
            let sum = dot(&scratch.weighted, curves.rates_by(column));
            (information[(row, column)], information[(column, row)]) = (sum, sum);
        }
    }
    Sums { score, information, directions: directions(coordinates - 2, trial, nodes) }
}

#[inline(always)]
fn multiply(products: &mut [f64], one: &[f64], other: &[f64]) {
    for ((product, one), other) in products.iter_mut().zip(one).zip(other) {
        *product = one * other;
    }
}

/// Rows are whole columns of nodes, and a sum for each lane lets the loop become vector code.
#[inline(always)]
fn dot(one: &[f64], other: &[f64]) -> f64 {
    let mut sums = [0.0; LANES];
    for (one, other) in one.as_chunks::<LANES>().0.iter().zip(other.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += one[lane] * other[lane];
        }
    }
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            sums[lane] += sums[lane + half];
        }
    }
    sums[0]
}

fn directions(offsets: usize, trial: &TrialItem<'_>, nodes: &Nodes<'_>) -> Short<[(usize, f64); 2]> {
    let logit = |plain_rate, z_rate| [(offsets, plain_rate), (offsets + 1, z_rate)];
    let slope = logit(trial.slope_rate * nodes.mean, trial.slope_rate * nodes.sd);
    let offsets = (0..offsets).map(|offset| [(offset, 1.0), (offset, 0.0)]);
    let group = [logit(trial.slope, 0.0), logit(0.0, trial.slope * nodes.sd)];
    [slope].into_iter().chain(offsets).chain(group).collect()
}

impl Sums {
    /// The log-likelihood's gradient by the item's parameters, the group's mean and its log SD.
    pub fn gradient(&self) -> Short<f64> {
        let along =
            |direction: &[(usize, f64); 2]| direction.iter().map(|&(at, rate)| rate * self.score[at]).sum();
        self.directions.iter().map(along).collect()
    }

    /// The information about the item's parameters, and then about a shift and a stretch of the cohort's abilities.
    pub fn information(mut self, posterior_variance: f64) -> Square {
        self.discount_uncertain_spread(posterior_variance);
        let directions = &self.directions[..];
        Square::from_fn(directions.len(), |row, column| {
            self.information.between(&directions[row], &directions[column])
        })
    }

    /// Expected counts treat abilities as known. The part of their spread that is only posterior uncertainty
    /// says nothing of a slope, and counting it is what makes plain EM slow.
    fn discount_uncertain_spread(&mut self, posterior_variance: f64) {
        let (plain, by_z) = (self.score.len() - 2, self.score.len() - 1);
        let ridge = 1e-9 * self.information[(plain, plain)] + 1e-30;
        let offsets = Square::from_fn(plain, |row, column| {
            self.information[(row, column)] + if row == column { ridge } else { 0.0 }
        });
        let overlap: Short<_> = (0..plain).map(|offset| (offset, self.information[(offset, by_z)])).collect();
        let own = (self.information[(by_z, by_z)] - offsets.inverse().between(&overlap, &overlap)).max(0.0);
        let spread = own / (self.information[(plain, plain)] + ridge);
        let noise = posterior_variance / (1.0 - posterior_variance).max(0.05);
        self.information[(by_z, by_z)] -= own * (noise / (spread + noise)).min(0.9);
    }
}
