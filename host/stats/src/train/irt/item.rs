//! An item's parameters as the optimiser holds them, and its probabilities with their derivatives.
//!
//! The log-odds of each step are `aθ + e`. Intercepts keep the likelihood close to quadratic, which
//! difficulties do not when the slope is flat.

use std::ops::Range;

use thetabox_core::Curve;

use crate::model::Parameters;

const MAX_SCORES: usize = Curve::MAX_STEPS + 1;

/// Where an item's parameters are: the slope, an intercept for each step, then the logit of guessing.
#[derive(Debug, Clone, Copy)]
pub(super) struct ItemLayout {
    pub start: usize,
    pub steps: usize,
    pub guesses: bool,
    /// Whether the slope is held as its logarithm, and so stays positive.
    pub log_slope: bool,
}

impl ItemLayout {
    /// The number of parameters after the slope.
    pub fn offsets(&self) -> usize {
        self.steps + usize::from(self.guesses)
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.start + 1 + self.offsets()
    }

    pub fn intercepts(&self) -> Range<usize> {
        self.start + 1..self.start + 1 + self.steps
    }

    pub fn guessing(&self) -> Option<usize> {
        self.guesses.then_some(self.start + 1 + self.steps)
    }

    /// The item, given all parameters.
    pub fn at<'x>(&self, x: &'x [f64]) -> TrialItem<'x> {
        self.with(&x[self.range()])
    }

    /// The item, given its own parameters.
    pub fn with<'x>(&self, own: &'x [f64]) -> TrialItem<'x> {
        let slope = if self.log_slope { own[0].exp() } else { own[0] };
        TrialItem {
            slope,
            slope_rate: if self.log_slope { slope } else { 1.0 },
            intercepts: &own[1..=self.steps],
            guessing: self.guesses.then(|| 1.0 / (1.0 + (-own[self.steps + 1]).exp())),
        }
    }

    /// The inverse of [`TrialItem::parameters`].
    pub fn encode(&self, parameters: &Parameters) -> impl Iterator<Item = f64> {
        let (slope, guessing) = (f64::from(parameters.discrimination), f64::from(parameters.guessing));
        let intercepts = parameters.difficulties.view().iter().map(move |step| -slope * f64::from(step));
        let first = if self.log_slope { slope.ln() } else { slope };
        [first].into_iter().chain(intercepts).chain(self.guesses.then(|| logit(guessing)))
    }
}

pub(super) fn logit(probability: f64) -> f64 {
    (probability / (1.0 - probability)).ln()
}

/// An item at some trial value of its parameters.
pub(super) struct TrialItem<'x> {
    pub slope: f64,
    /// The slope's derivative by its parameter.
    pub slope_rate: f64,
    pub intercepts: &'x [f64],
    pub guessing: Option<f64>,
}

/// An item at one ability. It is scratch space, reused from node to node.
#[derive(Default)]
pub(super) struct AtNode {
    pub probabilities: [f64; MAX_SCORES],
    /// For each score, the derivative of its log-probability by each parameter after the slope.
    pub by_offset: [[f64; MAX_SCORES]; MAX_SCORES],
    /// For each score, the derivative of its log-probability by `aθ`.
    pub by_logit: [f64; MAX_SCORES],
}

impl TrialItem<'_> {
    #[inline]
    pub fn evaluate(&self, theta: f64, node: &mut AtNode) {
        let &[intercept] = self.intercepts else { return self.evaluate_partial_credit(theta, node) };
        let odds = (self.slope * theta + intercept).clamp(-300.0, 300.0).exp();
        let does_not = 1.0 / (1.0 + odds);
        let (knows, guessing) = (odds * does_not, self.guessing.unwrap_or(0.0));
        let (wrong, right) = ((1.0 - guessing) * does_not, guessing + (1.0 - guessing) * knows);
        let against = wrong / right;
        node.probabilities[..2].copy_from_slice(&[wrong, right]);
        node.by_logit[..2].copy_from_slice(&[-knows, knows * against]);
        node.by_offset[0][..2].copy_from_slice(&[-knows, -guessing]);
        node.by_offset[1][..2].copy_from_slice(&[knows * against, guessing * against]);
    }

    fn evaluate_partial_credit(&self, theta: f64, node: &mut AtNode) {
        let steps = self.intercepts.len();
        let probabilities = &mut node.probabilities[..=steps];
        probabilities[0] = 0.0;
        for (step, intercept) in self.intercepts.iter().enumerate() {
            probabilities[step + 1] = probabilities[step] + self.slope * theta + intercept;
        }
        let largest = probabilities.iter().copied().fold(0.0, f64::max);
        probabilities.iter_mut().for_each(|value| *value = (*value - largest).max(-300.0).exp());
        let scale = 1.0 / probabilities.iter().sum::<f64>();
        probabilities.iter_mut().for_each(|value| *value *= scale);

        let (mut passes, mut mean) = (0.0, 0.0);
        for step in (0..steps).rev() {
            passes += probabilities[step + 1];
            mean += passes;
            for score in 0..=steps {
                node.by_offset[score][step] = f64::from(u8::from(score > step)) - passes;
            }
        }
        (0..=steps).for_each(|score| node.by_logit[score] = score as f64 - mean);
    }

    pub fn difficulty(&self, step: usize) -> f64 {
        -self.intercepts[step] / self.slope
    }

    /// The derivatives of a step's difficulty by the slope's parameter and by its intercept.
    pub fn difficulty_rates(&self, step: usize) -> [f64; 2] {
        [-self.difficulty(step) * self.slope_rate / self.slope, -1.0 / self.slope]
    }

    /// The item on the scale `(θ − origin) / unit`, within the core's limits.
    pub fn parameters(&self, origin: f64, unit: f64) -> Parameters {
        let within = |value: f64, limit: f32| (value as f32).clamp(-limit, limit);
        let difficulty = |step| within((self.difficulty(step) - origin) / unit, Curve::MAX_DIFFICULTY);
        Parameters {
            discrimination: within(self.slope * unit, Curve::MAX_DISCRIMINATION),
            difficulties: (0..self.intercepts.len()).map(difficulty).collect(),
            guessing: self.guessing.map_or(0.0, |guessing| (guessing as f32).min(0.99)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cases() -> [(ItemLayout, Vec<f64>); 3] {
        let layout = |steps, guesses| ItemLayout { start: 0, steps, guesses, log_slope: true };
        [
            (layout(1, false), vec![0.4, -0.7]),
            (layout(1, true), vec![0.9, 0.5, -1.2]),
            (layout(3, false), vec![-0.3, 1.0, -0.4, 0.2]),
        ]
    }

    fn at(layout: ItemLayout, own: &[f64], theta: f64) -> AtNode {
        let mut node = AtNode::default();
        layout.with(own).evaluate(theta, &mut node);
        node
    }

    #[test]
    fn probabilities_are_the_cores() {
        for (layout, own) in cases() {
            let parameters = layout.with(&own).parameters(0.0, 1.0);
            assert!(layout.encode(&parameters).zip(&own).all(|(back, value)| (back - value).abs() < 1e-6));
            for (theta, score) in
                [-3.0, 0.2, 4.0].into_iter().flat_map(|t| (0..=layout.steps).map(move |s| (t, s)))
            {
                let expected = parameters.curve().unwrap().probability(theta as f32, score as u8);
                assert!((at(layout, &own, theta).probabilities[score] - f64::from(expected)).abs() < 1e-6);
            }
        }
    }

    #[test]
    fn derivatives_match_finite_differences() {
        for (layout, own) in cases() {
            let node = at(layout, &own, 0.8);
            for (parameter, score) in (0..own.len()).flat_map(|p| (0..=layout.steps).map(move |s| (p, s))) {
                let mut moved = own.clone();
                moved[parameter] += 1e-7;
                let rise =
                    (at(layout, &moved, 0.8).probabilities[score] / node.probabilities[score]).ln() / 1e-7;
                let claimed = match parameter {
                    0 => node.by_logit[score] * 0.8 * layout.with(&own).slope_rate,
                    _ => node.by_offset[score][parameter - 1],
                };
                assert!((rise - claimed).abs() < 1e-5, "parameter {parameter}, score {score}");
            }
        }
    }
}
