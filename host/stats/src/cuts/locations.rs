//! The abilities that a page of a booklet and a sum of Angoff ratings stand for.

use std::ops::RangeInclusive;

use thetabox_core::Curve;

/// The ability at which the chance of `score` or more on an item is `probability`. A lucky guess counts, so there is
/// none if guessing alone gives that chance.
///
/// ```
/// let curve = thetabox_core::Curve::two_pl(1.0, 0.5)?;
/// let location = thetabox_stats::cuts::bookmark_location(&curve, 1, 2.0 / 3.0).unwrap();
/// assert!((location - 0.5 - 2_f64.ln()).abs() < 1e-5);
/// # Ok::<(), thetabox_core::Error>(())
/// ```
pub fn bookmark_location(curve: &Curve<'_>, score: u8, probability: f64) -> Option<f64> {
    let chance = |theta: f64| {
        (score..=curve.highest_score()).map(|score| f64::from(curve.probability(theta as f32, score))).sum()
    };
    let reach = 2.0 * f64::from(Curve::MAX_DIFFICULTY);
    solve(chance, probability, -reach..=reach)
}

/// The marks that someone of each ability can expect on some items.
#[derive(Debug, Clone, Default)]
pub struct CharacteristicCurve<'m> {
    /// Each item, with the marks for each of its scores from 0.
    pub items: Vec<(Curve<'m>, Vec<f64>)>,
}

impl CharacteristicCurve<'_> {
    /// The expected marks.
    pub fn at(&self, theta: f64) -> f64 {
        let expected = |(curve, marks): &(Curve<'_>, Vec<f64>)| -> f64 {
            let chance = |score| f64::from(curve.probability(theta as f32, score));
            marks.iter().zip(0..).map(|(marks, score)| marks * chance(score)).sum()
        };
        self.items.iter().map(expected).sum()
    }

    /// The marks that one more unit of ability adds.
    pub fn slope(&self, theta: f64) -> f64 {
        const STEP: f64 = 0.01;
        (self.at(theta + STEP) - self.at(theta - STEP)) / (2.0 * STEP)
    }

    /// The ability at which `marks` are expected, if it is `within` these.
    pub fn ability(&self, marks: f64, within: RangeInclusive<f64>) -> Option<f64> {
        solve(|theta| self.at(theta), marks, within)
    }
}

fn solve(rising: impl Fn(f64) -> f64, target: f64, within: RangeInclusive<f64>) -> Option<f64> {
    let (mut low, mut high) = within.into_inner();
    // A curve is held in 32 bits, so a target this near its floor is on it.
    (rising(low) + 1e-6 < target && target < rising(high)).then(|| {
        while high - low > 1e-7 {
            let middle = low.midpoint(high);
            *(if rising(middle) < target { &mut low } else { &mut high }) = middle;
        }
        low.midpoint(high)
    })
}
