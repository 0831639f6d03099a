//! What answers on one passage, which lean on each other, add to the error of a score.

use super::Estimate;
use crate::Curve;
use crate::math::{clamp, sqrt};

/// Information is summed in fixed point, so that the order of the answers changes no bit.
const UNIT: f32 = 4096.0;

/// The part of a score's error that comes from its passages, by the testlet model.
///
/// In that model an examinee's ability on each passage is off their own by a normal amount, whose variance is the
/// testlet variance. If each answer has the share w of a score, that adds the variance times the sum of w·w′ over the
/// ordered pairs of answers on one passage. An answer alone adds nothing, as its curve was fitted with that error in it.
///
/// ```
/// use thetabox_core::format::Dependence;
/// use thetabox_core::{Curve, Estimate};
///
/// // Four answers, each with an information of 1, and so a share of a quarter, make twelve pairs.
/// let mut dependence = Dependence::of(Estimate { theta: 0.0, se: 0.5 });
/// dependence.add_passage([Curve::two_pl(2.0, 0.0)?; 4]);
/// assert_eq!(dependence.widened(1.0).se, 1.0);
/// # Ok::<(), thetabox_core::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Dependence {
    estimate: Estimate,
    information: u64,
    /// The sum of the products of information, over the unordered pairs.
    pairs: u64,
}

impl Dependence {
    /// Starts from an estimate that took the answers as independent.
    pub fn of(estimate: Estimate) -> Self {
        Self { estimate, information: 0, pairs: 0 }
    }

    /// Takes the items that were answered on one passage, or one item that has no passage.
    pub fn add_passage<'c>(&mut self, curves: impl IntoIterator<Item = Curve<'c>>) {
        let mut earlier = 0_u64;
        for curve in curves {
            let information = u64::from((curve.information(self.estimate.theta) * UNIT + 0.5) as u32);
            self.pairs = self.pairs.saturating_add(earlier.saturating_mul(information));
            earlier += information;
        }
        self.information += earlier;
    }

    /// The estimate, with a standard error that allows for this `testlet_variance`.
    pub fn widened(&self, testlet_variance: f32) -> Estimate {
        if self.pairs == 0 {
            return self.estimate;
        }
        let Estimate { theta, se } = self.estimate;
        // An answer's share is its information times the error variance, but the shares never add up to over 1.
        let share = clamp(se * se / UNIT, 0.0, 1.0 / self.information as f32);
        Estimate { theta, se: sqrt(se * se + 2.0 * testlet_variance * share * share * self.pairs as f32) }
    }
}
