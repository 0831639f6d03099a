//! Decides from an item's own answers whether it is unrelated to ability.
//!
//! The shared prior would lend such an item the other items' slope. A weak trend alone proves nothing, since in a
//! small class sound items often have one too. So the trend must also be far likelier from noise than from an item
//! like the others.

use statrs::statistics::{Data, OrderStatistics};

use crate::model::{Model, ModelItem};

/// A z under this shows no trend. Noise passes it one time in 25.
const NO_TREND: f64 = 1.75;
/// Below this slope, in units of the ability SD, an item tells examinees apart hardly at all.
pub(super) const FLAT: f64 = 0.2;
/// The odds on noise that take an item out are this over its answers: a small class has few items to spare.
const ODDS_BY_ANSWERS: f64 = 1200.0;
const LEAST_ODDS: f64 = 4.0;
/// The SD of sound items' log slopes is taken to be at least this, as a model with one slope hides it.
const LEAST_SLOPE_SPREAD: f64 = 0.35;
/// A sound item is taken to be known, and not just guessed, by at least this share of its takers.
const LEAST_KNOWN: f64 = 0.15;

/// How an item's scores go with the ability that its takers' other answers show.
pub(super) struct Trend {
    pub answers: f64,
    /// The correlation times √answers, which is standard normal for noise.
    pub z: f64,
    pub mean_score: f64,
    pub score_variance: f64,
    /// The variance of the estimated abilities of those who took the item.
    pub ability_variance: f64,
    /// The variance of such an examinee's true ability about the estimate.
    pub error_variance: f64,
}

impl Trend {
    pub fn is_clear(&self) -> bool {
        self.z >= NO_TREND
    }

    /// The z expected of an item with this `slope` and `guessing`, and these scores.
    fn expected_z(&self, slope: f64, guessing: f64, least_known: f64) -> f64 {
        let known = ((self.mean_score - guessing) / (1.0 - guessing)).max(least_known);
        let variance = if guessing > 0.0 { known * (1.0 - known) } else { self.score_variance };
        // By Stein's lemma the covariance is slope × ability variance × the score's variance at a given ability.
        let explained = slope * slope * (self.ability_variance + self.error_variance) * variance;
        let unexplained = 2.0 * variance / (1.0 + (1.0 + 4.0 * explained).sqrt());
        (1.0 - guessing)
            * slope
            * unexplained
            * (self.answers * self.ability_variance / self.score_variance).sqrt()
    }
}

/// The slopes of a model's sound items, as a log-normal distribution.
pub(super) struct SoundSlopes {
    median: f64,
    spread: f64,
    flat: f64,
}

impl SoundSlopes {
    pub fn of(model: &Model) -> Self {
        /// The quartiles of a normal distribution are this many SDs apart.
        const QUARTILES_APART: f64 = 1.349;
        let slopes = model.items.iter().filter_map(ModelItem::scoring_curve);
        let mut logs =
            Data::new(slopes.map(|curve| f64::from(curve.discrimination()).ln()).collect::<Vec<_>>());
        // Priors draw the estimates together, by as much as they leave in doubt.
        let doubt = |item: &ModelItem| {
            Some(f64::from(
                item.standard_errors.as_ref()?.discrimination? / item.scoring_curve()?.discrimination(),
            ))
        };
        let hidden = Data::new(model.items.iter().filter_map(doubt).collect::<Vec<_>>()).median().max(0.0);
        Self {
            median: logs.median().exp(),
            spread: (logs.interquartile_range() / QUARTILES_APART).hypot(hidden).max(LEAST_SLOPE_SPREAD),
            flat: FLAT / f64::from(model.population.sd),
        }
    }

    /// How far `trend` is below what the median of them would show, as a z.
    pub fn shortfall(&self, trend: &Trend) -> f64 {
        trend.expected_z(self.median, 0.0, 0.0) - trend.z
    }

    /// Whether `trend` is too weak to have come from one of them.
    pub fn rule_out(&self, trend: &Trend, guessing: f64) -> bool {
        // Each step of a partial-credit item adds to its information, so it needs less of a slope.
        let flat = self.flat / (2.0 * trend.score_variance.sqrt()).max(1.0);
        if trend.is_clear() && trend.z >= trend.expected_z(flat, guessing, 0.0) {
            return false;
        }
        let (mut likelihood, mut total) = (0.0, 0.0);
        for sds in (-6..=6).map(|halves| f64::from(halves) / 2.0) {
            let expected = trend.expected_z(self.median * (sds * self.spread).exp(), guessing, LEAST_KNOWN);
            let weight = (-0.5 * sds * sds).exp();
            likelihood += weight * (expected * (trend.z - 0.5 * expected)).exp();
            total += weight;
        }
        total / likelihood > (ODDS_BY_ANSWERS / trend.answers).max(LEAST_ODDS)
    }
}
