//! The baseline: a 2PL adaptive exam as a textbook has it, with 61 nodes, libm, and a scan of every item.

use libm::expf;
use thetabox_core::{Bank, ItemId};

const NODES: usize = 61;
const MAX_ITEMS: usize = 1000;

pub struct PlainScan {
    /// Each item's a and b, in RAM so that reading them costs the baseline nothing. A used item's a is 0.
    items: [(f32, f32); MAX_ITEMS],
    weights: [f32; NODES],
    theta: f32,
}

fn node(index: usize) -> f32 {
    -6.0 + 0.2 * index as f32
}

fn probability((a, b): (f32, f32), theta: f32) -> f32 {
    1.0 / (1.0 + expf(-a * (theta - b)))
}

impl PlainScan {
    pub const EMPTY: Self = Self { items: [(0.0, 0.0); MAX_ITEMS], weights: [0.0; NODES], theta: 0.0 };

    /// Starts an exam under a standard normal prior.
    pub fn start(&mut self, bank: &Bank<'_>) {
        for (item, curve) in self.items.iter_mut().zip(bank.items().filter_map(|item| bank.curve(item))) {
            *item = (curve.discrimination(), curve.difficulty());
        }
        self.weights = core::array::from_fn(|index| expf(-0.5 * node(index) * node(index)));
        self.theta = 0.0;
    }

    pub fn next_item(&self) -> ItemId {
        let (mut best, mut most) = (0, 0.0);
        for (index, &item) in self.items.iter().enumerate() {
            let p = probability(item, self.theta);
            let information = item.0 * item.0 * p * (1.0 - p);
            if information > most {
                (best, most) = (index, information);
            }
        }
        ItemId(best as u16)
    }

    pub fn mark(&mut self, item: ItemId, score: u8) {
        let item = core::mem::take(&mut self.items[item.index()]);
        let (mut total, mut moment) = (0.0, 0.0);
        for (index, weight) in self.weights.iter_mut().enumerate() {
            let p = probability(item, node(index));
            *weight *= if score == 0 { 1.0 - p } else { p };
            total += *weight;
            moment += *weight * node(index);
        }
        self.theta = moment / total;
    }
}
