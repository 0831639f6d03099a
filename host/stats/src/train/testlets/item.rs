//! An item's curve given the passage's effect, and the grid that it is held on.

use rayon::prelude::*;
use thetabox_core::Curve;

/// Abilities and passage effects, both standard normal, at equally spaced nodes.
pub(super) const ABILITIES: Nodes = Nodes { count: 25, step: 0.35 };
pub(super) const EFFECTS: Nodes = Nodes { count: 11, step: 0.7 };
/// A value for each ability and, within that, each effect.
pub(super) type Grid = [f64; ABILITIES.count * EFFECTS.count];

/// How far an item is expected to move apart from the others: the SD of its log slope, and of its shift.
const PRIOR_SDS: [f64; 2] = [0.3, 0.5];
/// Keeps one unlikely answer from emptying a posterior.
const LEAST_PROBABILITY: f32 = 1e-6;

pub(super) struct Nodes {
    pub count: usize,
    step: f64,
}

impl Nodes {
    pub fn values(&self) -> impl Iterator<Item = f64> + Clone {
        (0..self.count).map(|node| (node as f64 - (self.count / 2) as f64) * self.step)
    }

    pub fn weights(&self) -> Vec<f64> {
        let densities = self.values().map(|value| (-0.5 * value * value).exp());
        let total: f64 = densities.clone().sum();
        densities.map(|density| density / total).collect()
    }
}

/// The model's curve, made steeper about its difficulty and shifted. Positions are in SDs of ability.
pub(super) struct TestletItem<'m> {
    curve: Curve<'m>,
    pub passage: Option<usize>,
    difficulty: f64,
    ability_sd: f64,
    log_slope: f64,
    shift: f64,
}

impl<'m> TestletItem<'m> {
    pub fn new(curve: Curve<'m>, passage: Option<usize>, (mean, ability_sd): (f64, f64)) -> Self {
        let difficulty = (f64::from(curve.difficulty()) - mean) / ability_sd;
        Self { curve, passage, difficulty, ability_sd, log_slope: 0.0, shift: 0.0 }
    }

    /// The chance of each score.
    pub fn probabilities(&self, variance: f64) -> Vec<Grid> {
        let distances = self.distances(variance);
        let of_score = |score| distances.map(|distance| self.probability(distance, score));
        (0..=self.curve.highest_score()).map(of_score).collect()
    }

    /// How far each node lies above the difficulty, on the steeper scale.
    fn distances(&self, variance: f64) -> Grid {
        let (slope, spread) = (self.log_slope.exp(), self.passage.map_or(0.0, |_| variance.sqrt()));
        let mut nodes =
            ABILITIES.values().flat_map(|ability| EFFECTS.values().map(move |it| ability + spread * it));
        std::array::from_fn(|_| slope * (nodes.next().unwrap_or_default() - self.difficulty))
    }

    fn theta(&self, distance: f64) -> f32 {
        self.curve.difficulty() + (self.ability_sd * (distance + self.shift)) as f32
    }

    fn probability(&self, distance: f64, score: u8) -> f64 {
        self.curve.probability(self.theta(distance), score).max(LEAST_PROBABILITY).into()
    }

    /// One step of Fisher scoring on the expected `counts` of each score, under a prior about `centre`.
    fn step(&mut self, counts: &[Grid], variance: f64, centre: [f64; 2]) {
        const HALF_WIDTH: f64 = 0.01;
        let [mut slope_slope, mut shift_shift] = PRIOR_SDS.map(|sd| sd.powi(-2));
        let (mut by_slope, mut by_shift) =
            ((centre[0] - self.log_slope) * slope_slope, (centre[1] - self.shift) * shift_shift);
        let mut slope_shift = 0.0;
        for (node, distance) in self.distances(variance).into_iter().enumerate() {
            let (mut gradient, mut answers) = (0.0, 0.0);
            for (score, counts) in (0..).zip(counts) {
                let ratio = self.probability(distance + HALF_WIDTH, score)
                    / self.probability(distance - HALF_WIDTH, score);
                gradient += counts[node] * ratio.ln() / (2.0 * HALF_WIDTH);
                answers += counts[node];
            }
            let information =
                answers * self.ability_sd.powi(2) * f64::from(self.curve.information(self.theta(distance)));
            (by_slope, by_shift) = (by_slope + gradient * distance, by_shift + gradient);
            slope_slope += information * distance * distance;
            slope_shift += information * distance;
            shift_shift += information;
        }
        let determinant = slope_slope * shift_shift - slope_shift * slope_shift;
        self.log_slope += ((shift_shift * by_slope - slope_shift * by_shift) / determinant).clamp(-0.3, 0.3);
        self.shift += ((slope_slope * by_shift - slope_shift * by_slope) / determinant).clamp(-0.5, 0.5);
    }
}

/// The M-step. The examinees' `mean` and `sd` are then folded into the items, which speeds EM up.
pub(super) fn refit(
    items: &mut [Option<TestletItem<'_>>],
    counts: &[Vec<Grid>],
    variance: f64,
    (mean, sd): (f64, f64),
) {
    let average = |value: fn(&TestletItem<'_>) -> f64| {
        items.iter().flatten().map(value).sum::<f64>() / items.iter().flatten().count() as f64
    };
    let centre = [average(|item| item.log_slope), average(|item| item.shift)];
    items.par_iter_mut().zip(counts).for_each(|(item, counts)| {
        let Some(item) = item else { return };
        item.step(counts, variance, centre);
        item.log_slope += sd.ln();
        item.difficulty = (item.difficulty - mean) / sd;
    });
}
