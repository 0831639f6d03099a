//! The whole model, and one epoch of its training.

use fearless_simd::{Level, dispatch};
use thetabox_numeric::adam::Step;
use thetabox_numeric::random::{generator, normal};
use thetabox_numeric::simd::LANES;

use super::Settings;
use super::loss::{self, Answers, Head, Loss};
use super::strip::Strip;
use super::tower::Tower;
use super::weights::Weights;

pub(super) struct Trainer<'a> {
    level: Level,
    answers: &'a Answers,
    pub examinees: Tower,
    pub items: Tower,
    /// The softmax's weights for wrong and right, then its biases for wrong and right.
    pub softmax: Weights,
}

impl<'a> Trainer<'a> {
    pub fn new(level: Level, answers: &'a Answers, settings: &Settings, seed: u64) -> Self {
        // Simulations count their streams up from zero, and must not share one with the weights.
        let random = &mut generator(seed, u64::MAX);
        Self {
            level,
            answers,
            examinees: Tower::new(level, answers.rows.len(), settings.examinee_widths, random),
            items: Tower::new(level, answers.item_counts.len(), settings.item_widths, random),
            softmax: Weights::new(vec![normal(random, 0.0, 1.0), normal(random, 0.0, 1.0), 0.0, 0.0]),
        }
    }

    pub fn head(&self) -> Head {
        let softmax = self.softmax.values();
        Head { slope: softmax[1] - softmax[0], offset: softmax[3] - softmax[2] }
    }

    /// Updates every weight at once, from the gradient over all responses.
    pub fn epoch(&mut self, step: &Step) {
        let (level, head, difficulties) = (self.level, self.head(), self.items.outputs());
        let loss = Loss::new(self.answers, head, &difficulties);
        let parts = self.examinees.descend(step, &loss.no_residuals(), &|residuals, first, abilities| {
            dispatch!(level, simd => loss::gradient(simd, &loss, first, abilities, residuals))
        });

        let mut by_item = vec![0.0; difficulties.len()];
        for part in &parts {
            for (totals, lanes) in by_item.chunks_mut(LANES).zip(&part.by_item) {
                totals.iter_mut().zip(lanes.0).for_each(|(total, part)| *total += f64::from(part));
            }
        }
        self.items.descend(step, &(), &|(), first, _| {
            let mut gradient = Strip::ZERO;
            for (gradient, &residual) in gradient.0.iter_mut().zip(&by_item[first..]) {
                *gradient = -head.slope * residual as f32;
            }
            gradient
        });

        let times_ability: f64 = parts.iter().map(|part| part.times_ability).sum();
        let times_difficulty: f64 =
            by_item.iter().zip(difficulties).map(|(sum, beta)| sum * f64::from(beta)).sum();
        let (at_slope, at_offset) =
            ((times_ability - times_difficulty) as f32, by_item.iter().sum::<f64>() as f32);
        self.softmax.descend(level, step, &[-at_slope, at_slope, -at_offset, at_offset]);
    }
}
