//! An item's probabilities and their derivatives, in rows over all nodes so that each loop becomes vector code.

use thetabox_numeric::elementary::exp;

use super::item::TrialItem;

/// Logits stop here, where no probability has yet rounded to zero.
const MOST_LOGIT: f64 = 300.0;

/// One item at a list of abilities. It is scratch space, reused from item to item.
#[derive(Default)]
pub(super) struct Curves {
    /// For each score, a row over the abilities.
    pub probabilities: Vec<f64>,
    /// The log-probabilities' derivatives, each laid out like `probabilities`: by each parameter after the slope, and
    /// last by `aθ`.
    pub rates: Vec<f64>,
    spare: Vec<f64>,
}

impl Curves {
    #[inline(always)]
    pub fn set_probabilities(&mut self, item: &TrialItem<'_>, abilities: &[f64]) {
        self.probabilities.resize((item.intercepts.len() + 1) * abilities.len(), 0.0);
        let &[intercept] = item.intercepts else { return self.set_partial_credit(item, abilities) };
        let guessing = item.guessing.unwrap_or(0.0);
        let (wrong, right) = self.probabilities.split_at_mut(abilities.len());
        for ((wrong, right), theta) in wrong.iter_mut().zip(right).zip(abilities) {
            let odds = exp((item.slope * theta + intercept).clamp(-MOST_LOGIT, MOST_LOGIT));
            *wrong = (1.0 - guessing) / (1.0 + odds);
            *right = guessing + odds * *wrong;
        }
    }

    #[inline(always)]
    fn set_partial_credit(&mut self, item: &TrialItem<'_>, abilities: &[f64]) {
        let (largest, totals) = zeros(&mut self.spare, 2 * abilities.len()).split_at_mut(abilities.len());
        for (score, logits) in self.probabilities.chunks_exact_mut(abilities.len()).enumerate() {
            let (slope, intercept) =
                (score as f64 * item.slope, item.intercepts[..score].iter().sum::<f64>());
            for ((logit, largest), theta) in logits.iter_mut().zip(&mut *largest).zip(abilities) {
                *logit = slope * theta + intercept;
                *largest = largest.max(*logit);
            }
        }
        for row in self.probabilities.chunks_exact_mut(abilities.len()) {
            for ((value, total), largest) in row.iter_mut().zip(&mut *totals).zip(&*largest) {
                *value = exp((*value - largest).max(-MOST_LOGIT));
                *total += *value;
            }
        }
        for row in self.probabilities.chunks_exact_mut(abilities.len()) {
            row.iter_mut().zip(&*totals).for_each(|(value, total)| *value /= total);
        }
    }

    /// Sets the probabilities and their `rates`.
    #[inline(always)]
    pub fn set(&mut self, item: &TrialItem<'_>, abilities: &[f64]) {
        self.set_probabilities(item, abilities);
        match item.guessing {
            Some(guessing) => self.set_guessing_rates(guessing),
            None => self.set_step_rates(abilities.len()),
        }
    }

    #[inline(always)]
    fn set_guessing_rates(&mut self, guessing: f64) {
        let size = self.probabilities.len();
        let (wrong, right) = self.probabilities.split_at(size / 2);
        let (by_intercept, by_guessing) = zeros(&mut self.rates, 2 * size).split_at_mut(size);
        let (if_wrong, if_right) = by_intercept.split_at_mut(size / 2);
        by_guessing.fill(-guessing);
        let rates = if_wrong.iter_mut().zip(if_right).zip(&mut by_guessing[size / 2..]);
        let scale = (1.0 - guessing).recip();
        for (((if_wrong, if_right), by_guessing), (wrong, right)) in rates.zip(wrong.iter().zip(right)) {
            let (knows, against) = ((right - guessing) * scale, wrong / right);
            (*if_wrong, *if_right, *by_guessing) = (-knows, knows * against, guessing * against);
        }
        self.rates.extend_from_within(..size);
    }

    /// A step's rate is whether the score passes it, less the chance of that. The logit's is the sum of the steps'.
    #[inline(always)]
    fn set_step_rates(&mut self, nodes: usize) {
        let size = self.probabilities.len();
        let steps = size / nodes - 1;
        let (by_steps, by_logit) = zeros(&mut self.rates, (steps + 1) * size).split_at_mut(steps * size);
        let passes = zeros(&mut self.spare, nodes);
        for (step, by_step) in by_steps.chunks_exact_mut(size).enumerate().rev() {
            let above = &self.probabilities[(step + 1) * nodes..];
            passes.iter_mut().zip(above).for_each(|(passes, above)| *passes += above);
            for (score, rates) in by_step.chunks_exact_mut(nodes).enumerate() {
                let passed = f64::from(u8::from(score > step));
                rates.iter_mut().zip(&*passes).for_each(|(rate, passes)| *rate = passed - passes);
            }
            by_logit.iter_mut().zip(by_step).for_each(|(sum, rate)| *sum += *rate);
        }
    }

    /// The rates by one parameter after the slope, or after the last of them by `aθ`.
    #[inline(always)]
    pub fn rates_by(&self, offset: usize) -> &[f64] {
        &self.rates[offset * self.probabilities.len()..][..self.probabilities.len()]
    }
}

#[inline(always)]
pub(super) fn zeros(values: &mut Vec<f64>, length: usize) -> &mut [f64] {
    values.clear();
    values.resize(length, 0.0);
    values
}

#[cfg(test)]
mod tests {
    use super::super::item::ItemLayout;
    use super::*;

    const ABILITIES: [f64; 3] = [-3.0, 0.8, 4.0];

    fn cases() -> [(ItemLayout, Vec<f64>); 3] {
        let layout = |steps, guesses| ItemLayout { start: 0, steps, guesses, log_slope: true };
        [
            (layout(1, false), vec![0.4, -0.7]),
            (layout(1, true), vec![0.9, 0.5, -1.2]),
            (layout(3, false), vec![-0.3, 1.0, -0.4, 0.2]),
        ]
    }

    fn curves(layout: ItemLayout, own: &[f64]) -> Curves {
        let mut curves = Curves::default();
        curves.set(&layout.with(own), &ABILITIES);
        curves
    }

    #[test]
    fn probabilities_are_the_cores() {
        for (layout, own) in cases() {
            let parameters = layout.with(&own).parameters(0.0, 1.0);
            assert!(layout.encode(&parameters).zip(&own).all(|(back, value)| (back - value).abs() < 1e-6));
            for (at, found) in curves(layout, &own).probabilities.into_iter().enumerate() {
                let expected =
                    parameters.curve().unwrap().probability(ABILITIES[at % 3] as f32, at as u8 / 3);
                assert!((found - f64::from(expected)).abs() < 1e-6);
            }
        }
    }

    #[test]
    fn derivatives_match_finite_differences() {
        for (layout, own) in cases() {
            let before = curves(layout, &own);
            for parameter in 0..own.len() {
                let mut moved = own.clone();
                moved[parameter] += 1e-7;
                for (at, after) in curves(layout, &moved).probabilities.into_iter().enumerate() {
                    let rise = (after / before.probabilities[at]).ln() / 1e-7;
                    let by_logit = before.rates_by(layout.offsets())[at];
                    let claimed = match parameter {
                        0 => by_logit * ABILITIES[at % 3] * layout.with(&own).slope_rate,
                        _ => before.rates_by(parameter - 1)[at],
                    };
                    assert!((rise - claimed).abs() < 1e-5, "parameter {parameter}, entry {at}");
                }
            }
        }
    }
}
