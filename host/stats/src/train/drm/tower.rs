//! One of the two networks: one-hot → tanh → tanh → a scalar.

use std::iter::repeat_n;

use fearless_simd::{Level, dispatch};
use rand::Rng;
use rayon::prelude::*;
use thetabox_numeric::adam::Step;
use thetabox_numeric::random::{Generator, generator, normal};

use super::layers::{Activations, Gradient, Layers, backward, forward, update};
use super::strip::{STRIP, Strip};
use super::weights::{Learned, Weights};

/// The examinee network or the item network. A *member* is one examinee or item.
pub(super) struct Tower {
    level: Level,
    members: usize,
    widths: [usize; 2],
    /// A one-hot input picks one column of the first layer: for each strip of members, each unit's weights.
    pub own: Vec<Learned>,
    pub shared: Weights,
}

impl Tower {
    /// Weights start normal with SD 1/√fan-in and biases at zero, as in the paper's framework.
    pub fn new(level: Level, members: usize, widths: [usize; 2], random: &mut Generator) -> Self {
        let [first, second] = widths;
        let draw =
            |random: &mut Generator, fan_in: usize| normal(random, 0.0, (fan_in as f32).sqrt().recip());
        let mut shared = vec![0.0; first];
        shared.extend((0..first * second).map(|_| draw(random, first)));
        shared.extend(repeat_n(0.0, second));
        shared.extend((0..second).map(|_| draw(random, second)));
        shared.push(0.0);
        let seed = random.next_u64();
        let own = (0..members.div_ceil(STRIP) * first).into_par_iter().map(|stream| {
            let mut random = generator(seed, stream as u64);
            Learned::new(Strip(std::array::from_fn(|_| draw(&mut random, members))))
        });
        Self { level, members, widths, own: own.collect(), shared: Weights::new(shared) }
    }

    pub fn layers(&self) -> Layers<'_> {
        Layers::new(self.shared.values(), self.widths)
    }

    /// Every member's output.
    pub fn outputs(&self) -> Vec<f32> {
        let (layers, strips) = (self.layers(), self.strips_per_task());
        let mut outputs = vec![0.0; self.members];
        let tasks = outputs.par_chunks_mut(strips * STRIP).zip(self.own.par_chunks(strips * self.widths[0]));
        tasks.for_each(|(outputs, own)| {
            let mut work = Activations::new(self.widths);
            for (outputs, own) in outputs.chunks_mut(STRIP).zip(own.chunks(self.widths[0])) {
                let strip = dispatch!(self.level, simd => forward(simd, &layers, own, &mut work));
                outputs.copy_from_slice(&strip.0[..outputs.len()]);
            }
        });
        outputs
    }

    /// One full-batch step, in one pass over the members' weights.
    ///
    /// `loss(tally, first_member, outputs)` gives the loss's gradient at a strip's outputs, with zeros past the last
    /// member. Each task has a tally of its own, and they are returned in order.
    pub fn descend<Tally: Clone + Send + Sync>(
        &mut self,
        step: &Step,
        empty: &Tally,
        loss: &(dyn Fn(&mut Tally, usize, &Strip) -> Strip + Sync),
    ) -> Vec<Tally> {
        let (level, widths, strips) = (self.level, self.widths, self.strips_per_task());
        let layers = Layers::new(self.shared.values(), widths);
        let tasks = self.own.par_chunks_mut(strips * widths[0]).enumerate().map(|(task, own)| {
            let (mut work, mut gradient, mut tally) =
                (Activations::new(widths), Gradient::zero(widths), empty.clone());
            for (strip, own) in (task * strips..).zip(own.chunks_mut(widths[0])) {
                let outputs = dispatch!(level, simd => forward(simd, &layers, own, &mut work));
                let at_outputs = loss(&mut tally, strip * STRIP, &outputs);
                dispatch!(level, simd => {
                    backward(simd, &layers, &at_outputs, &mut work, &mut gradient);
                    update(simd, step, &work, own, &mut gradient);
                });
            }
            (gradient.flatten(), tally)
        });
        let (gradients, tallies): (Vec<Vec<f32>>, Vec<Tally>) = tasks.unzip();
        let mut total = vec![0.0; self.shared.values().len()];
        for gradient in &gradients {
            total.iter_mut().zip(gradient).for_each(|(total, part)| *total += part);
        }
        self.shared.descend(level, step, &total);
        tallies
    }

    /// This depends on the data alone, so sums have one order whatever the number of threads.
    fn strips_per_task(&self) -> usize {
        self.members.div_ceil(16 * STRIP).clamp(4, 64)
    }
}
