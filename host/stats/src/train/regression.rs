//! What a score says of ability within one group.
//!
//! Scores come from the whole population's prior. In a class of nearly equal ability their differences are mostly
//! error, so even a sound item shows no trend against them.

use statrs::statistics::Statistics;
use thetabox_core::Estimate;

use crate::model::Group;

/// Keeps some spread, so that a trend can still be computed.
const LEAST_SLOPE: f64 = 0.05;

/// The regression of true ability on the posterior mean.
#[derive(Clone, Copy)]
pub(super) struct Regression {
    pub slope: f64,
    mean_score: f64,
    mean_ability: f64,
}

impl Regression {
    /// The group's true spread is the lesser of what its `estimates` leave after their errors and what was `fitted`.
    pub fn of(
        estimates: impl Iterator<Item = Estimate> + Clone,
        fitted: Option<&Group>,
        population_sd: f32,
    ) -> Self {
        let thetas = estimates.clone().map(|estimate| f64::from(estimate.theta));
        let (mean_score, variance) = (thetas.clone().mean(), thetas.variance());
        let error = estimates.map(|estimate| f64::from(estimate.se).powi(2)).mean();
        let reliability = 1.0 - error / f64::from(population_sd).powi(2);
        let by_moments = variance / reliability - error;
        let covariance =
            fitted.map_or(by_moments, |group| by_moments.min(reliability * f64::from(group.sd).powi(2)));
        let slope = covariance / variance;
        Self {
            slope: if slope > LEAST_SLOPE { slope.min(1.0) } else { LEAST_SLOPE },
            mean_score,
            mean_ability: fitted.map_or(mean_score, |group| group.mean.into()),
        }
    }

    pub fn ability(&self, score: f32) -> f64 {
        self.mean_ability + self.slope * (f64::from(score) - self.mean_score)
    }
}
