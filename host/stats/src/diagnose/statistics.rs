//! Small pieces of statistics that several diagnostics share.

use statrs::distribution::{self, ContinuousCDF};

use super::ChiSquared;

/// The chance of any false flag in one family of tests, which Bonferroni's rule shares among them.
pub(super) const FAMILY_ERROR: f64 = 0.05;
/// Fewer examinees than this support no test.
pub(super) const FEWEST_EXAMINEES: usize = 30;

impl ChiSquared {
    pub(super) fn new(statistic: f64, df: usize) -> Option<Self> {
        let null = distribution::ChiSquared::new(df as f64).ok().filter(|_| statistic.is_finite())?;
        Some(Self { statistic, df, p: null.sf(statistic) })
    }
}

/// How much better the reference group does than the focal group.
#[derive(Debug, Clone, Copy)]
pub(super) struct Difference {
    pub log_odds_ratio: f64,
    pub se: f64,
    pub p: f64,
}

/// The chance that a standard normal value exceeds `z`.
pub(super) fn upper_tail(z: f64) -> f64 {
    0.5 * statrs::function::erf::erfc(z / std::f64::consts::SQRT_2)
}

/// Fisher's z for the excess of a correlation among `examinees` over `null`.
pub(super) fn correlation_z(correlation: f64, null: f64, examinees: usize) -> f64 {
    let transformed = |r: f64| r.clamp(-0.999_999, 0.999_999).atanh();
    (transformed(correlation) - transformed(null)) * (examinees.saturating_sub(3) as f64).sqrt()
}

/// The running count, sum and sum of squares of some values.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Moments {
    pub count: f64,
    pub sum: f64,
    pub squares: f64,
}

impl Moments {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut moments = Self::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments
    }

    pub fn add(&mut self, value: f64) {
        self.merge(&Self { count: 1.0, sum: value, squares: value * value });
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares;
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }

    pub fn variance(&self) -> Option<f64> {
        (self.count > 1.0).then(|| self.scatter() / (self.count - 1.0))
    }

    /// The sum of squared deviations from the mean.
    pub fn scatter(&self) -> f64 {
        (self.squares - self.sum * self.sum / self.count).max(0.0)
    }

    /// The correlation with the paired values of `other`, given the sum of their `products`.
    pub fn correlation(&self, other: &Self, products: f64) -> Option<f64> {
        correlation(products - self.sum * other.sum / self.count, self.scatter(), other.scatter())
    }
}

/// A correlation from sums of products of deviations, unless either side is constant.
pub(super) fn correlation(cross: f64, scatter: f64, other_scatter: f64) -> Option<f64> {
    (scatter > 1e-9 && other_scatter > 1e-9).then(|| cross / (scatter * other_scatter).sqrt())
}

/// A dot product in a fixed order that the compiler can vectorise.
pub(super) fn dot(left: &[f32], right: &[f32]) -> f64 {
    const LANES: usize = 8;
    // Short runs in single precision lose nothing that shows.
    const RUN: usize = 1024;
    let run = |(left, right): (&[f32], &[f32])| {
        let ((left, left_rest), (right, right_rest)) =
            (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
        let mut lanes = [0.0_f32; LANES];
        for (left, right) in left.iter().zip(right) {
            (0..LANES).for_each(|lane| lanes[lane] += left[lane] * right[lane]);
        }
        let rest: f32 = left_rest.iter().zip(right_rest).map(|(x, y)| x * y).sum();
        f64::from(lanes.iter().sum::<f32>() + rest)
    };
    match (left, right) {
        // Adaptive data has millions of these.
        ([left], [right]) => f64::from(left * right),
        _ => left.chunks(RUN).zip(right.chunks(RUN)).map(run).sum(),
    }
}
