//! An item's response curve: the probability of each score, and the information in it.

use crate::Error;
use crate::encoding::Table;
use crate::math::{at_least, exp, logistic_pair};

/// How the probability of each score on one item depends on ability θ.
///
/// Right/wrong items follow `P = c + (1 − c) / (1 + exp(−a(θ − b)))`, with no factor of 1.7. On partial-credit
/// items the log-odds of score k against k − 1 are `a(θ − bₖ)`.
///
/// ```
/// let curve = thetabox_core::Curve::two_pl(2.0, 0.5)?;
/// assert_eq!(curve.probability(0.5, 1), 0.5);
/// assert_eq!(curve.information(0.5), 1.0);
/// # Ok::<(), thetabox_core::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Curve<'a> {
    pub(crate) discrimination: f32,
    pub(crate) shape: Shape<'a>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Shape<'a> {
    RightWrong { difficulty: f32, guessing: f32 },
    PartialCredit { steps: Table<'a, f32> },
}

/// What one response adds to the estimating equations at some θ.
pub(crate) struct Derivatives {
    /// The slope of the log-likelihood.
    pub gradient: f32,
    pub information: f32,
    /// Warm's J, the sum of P′P″/P over scores.
    pub skew: f32,
}

impl<'a> Curve<'a> {
    /// The largest magnitude of a discrimination.
    pub const MAX_DISCRIMINATION: f32 = 25.0;
    /// The largest magnitude of a difficulty.
    pub const MAX_DIFFICULTY: f32 = 1000.0;
    /// The highest score on a partial-credit item.
    pub const MAX_STEPS: usize = 15;

    /// A right/wrong item without guessing: 2PL, Rasch and DRM items.
    pub fn two_pl(discrimination: f32, difficulty: f32) -> Result<Self, Error> {
        Self::three_pl(discrimination, difficulty, 0.0)
    }

    /// A right/wrong item that the weakest answer rightly with probability `guessing`.
    pub fn three_pl(discrimination: f32, difficulty: f32, guessing: f32) -> Result<Self, Error> {
        Self { discrimination, shape: Shape::RightWrong { difficulty, guessing } }.checked()
    }

    /// An item scored from 0 to the number of `steps`, which are the difficulties of each further point.
    pub fn partial_credit(discrimination: f32, steps: Table<'a, f32>) -> Result<Self, Error> {
        Self { discrimination, shape: Shape::PartialCredit { steps } }.checked()
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        let require = |holds, rule| if holds { Ok(()) } else { Err(Error::Parameter(rule)) };
        let in_range = |b: f32| require(b.abs() <= Self::MAX_DIFFICULTY, "a difficulty must be within ±1000");
        require(
            self.discrimination.abs() <= Self::MAX_DISCRIMINATION,
            "a discrimination must be within ±25",
        )?;
        match self.shape {
            Shape::RightWrong { difficulty, guessing } => {
                in_range(difficulty)?;
                require((0.0..=0.99).contains(&guessing), "guessing must be from 0 to 0.99")?;
            }
            Shape::PartialCredit { steps } => {
                require((1..=Self::MAX_STEPS).contains(&steps.len()), "an item must have 1 to 15 steps")?;
                steps.iter().try_for_each(in_range)?;
            }
        }
        Ok(self)
    }

    /// The slope, a.
    pub fn discrimination(&self) -> f32 {
        self.discrimination
    }

    /// The difficulty b, or the mean of a partial-credit item's steps.
    pub fn difficulty(&self) -> f32 {
        match self.shape {
            Shape::RightWrong { difficulty, .. } => difficulty,
            Shape::PartialCredit { steps } => steps.iter().sum::<f32>() / steps.len() as f32,
        }
    }

    /// The highest score: 1 for a right/wrong item.
    pub fn highest_score(&self) -> u8 {
        match self.shape {
            Shape::RightWrong { .. } => 1,
            Shape::PartialCredit { steps } => steps.len() as u8,
        }
    }

    /// The probability of `score` at ability `theta`.
    pub fn probability(&self, theta: f32, score: u8) -> f32 {
        match self.shape {
            Shape::RightWrong { difficulty, guessing } => {
                let (knows, does_not) = logistic_pair(self.discrimination * (theta - difficulty));
                match score {
                    0 => (1.0 - guessing) * does_not,
                    1 => guessing + (1.0 - guessing) * knows,
                    _ => 0.0,
                }
            }
            Shape::PartialCredit { steps } => {
                self.score_distribution(steps, theta).get(usize::from(score)).copied().unwrap_or(0.0)
            }
        }
    }

    /// Fisher information at ability `theta`.
    #[inline]
    pub fn information(&self, theta: f32) -> f32 {
        self.derivatives(theta, 0).information
    }

    #[inline(always)]
    pub(crate) fn derivatives(&self, theta: f32, score: u8) -> Derivatives {
        let a = self.discrimination;
        match self.shape {
            Shape::RightWrong { difficulty, guessing } => {
                let (knows, does_not) = logistic_pair(a * (theta - difficulty));
                // The share of right answers that are not guesses. Comparing bits avoids a call into software floats.
                let earned = match guessing.to_bits() {
                    0 => 1.0,
                    _ => (1.0 - guessing) * knows / (guessing + (1.0 - guessing) * knows),
                };
                let information = a * a * knows * does_not * earned;
                Derivatives {
                    gradient: if score == 0 { -a * knows } else { a * does_not * earned },
                    information,
                    skew: information * a * (does_not - knows),
                }
            }
            Shape::PartialCredit { steps } => self.partial_credit_derivatives(steps, theta, score),
        }
    }

    #[inline(never)]
    fn partial_credit_derivatives(&self, steps: Table<'_, f32>, theta: f32, score: u8) -> Derivatives {
        let a = self.discrimination;
        let distribution = self.score_distribution(steps, theta);
        // Counting from the likeliest score keeps the moments precise where that score is all but certain.
        let likeliest = distribution.iter().position(|&p| p > 0.5).unwrap_or(0) as f32;
        let scores = || (0..=steps.len() as u8).map(|k| f32::from(k) - likeliest).zip(distribution);
        let mean: f32 = scores().map(|(k, p)| k * p).sum();
        let (variance, third) = scores().fold((0.0, 0.0), |(variance, third), (k, p)| {
            let square = (k - mean) * (k - mean) * p;
            (variance + square, third + square * (k - mean))
        });
        Derivatives {
            gradient: a * (f32::from(score) - likeliest - mean),
            information: a * a * variance,
            skew: a * a * a * third,
        }
    }

    fn score_distribution(&self, steps: Table<'_, f32>, theta: f32) -> [f32; Curve::MAX_STEPS + 1] {
        let mut values = [0.0; Curve::MAX_STEPS + 1];
        let (mut logit, mut largest) = (0.0_f32, 0.0_f32);
        for (value, step) in values.iter_mut().skip(1).zip(steps.iter()) {
            logit += self.discrimination * (theta - step);
            largest = at_least(logit, largest);
            *value = logit;
        }
        let mut total = 0.0;
        for value in values.iter_mut().take(steps.len() + 1) {
            *value = exp(at_least(*value - largest, -60.0));
            total += *value;
        }
        values.iter_mut().take(steps.len() + 1).for_each(|value| *value /= total);
        values
    }
}
