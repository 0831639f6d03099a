//! How an examinee's ability varies from passage to passage, so that a simulation has the dependence that scores allow for.

use thetabox_core::Curve;
use thetabox_numeric::random::{Generator, normal};

/// A logistic curve of slope 1 is close to a normal one with this variance.
const LOGISTIC_VARIANCE: f32 = 1.7 * 1.7;
/// A curve that is too steep to have come from such a variance is made this many times as steep.
const MOST_STEEPENING: f32 = 3.0;

/// The effect of each passage so far.
#[derive(Default)]
pub struct PassageEffects(Vec<(usize, f32)>);

impl PassageEffects {
    /// The ability at which an item's `curve` gives the chances of someone whose ability is `theta`. `testlet` is
    /// the testlet variance and the item's passage, if there are both.
    ///
    /// That curve is an average over the passage's effects, so the curve for any one effect is steeper.
    pub fn apparent(
        &mut self,
        testlet: Option<(f32, usize)>,
        curve: &Curve<'_>,
        theta: f32,
        generator: &mut Generator,
    ) -> f32 {
        let Some((variance, passage)) = testlet else {
            return theta;
        };
        let effect =
            self.0.iter().find(|known| known.0 == passage).map(|known| known.1).unwrap_or_else(|| {
                let effect = normal(generator, 0.0, variance.sqrt());
                self.0.push((passage, effect));
                effect
            });
        // An item with partial credit acts as a right/wrong item of the same peak information.
        let squared_slope = curve.discrimination().powi(2).max(4.0 * curve.information(curve.difficulty()));
        let flattening =
            (1.0 - variance * squared_slope / LOGISTIC_VARIANCE).max(MOST_STEEPENING.powi(-2)).sqrt();
        curve.difficulty() + (theta + effect - curve.difficulty()) / flattening
    }
}
