//! Draws abilities from a bank's population, and sorts them into bands.

use rand::RngExt;
use thetabox_core::Prior;
use thetabox_numeric::random::Generator;

/// The number of bands of ability.
pub const BANDS: usize = 6;
/// The edges between bands, in SDs from the population's mean.
pub(super) const EDGES: [f32; BANDS - 1] = [-2.0, -1.0, 0.0, 1.0, 2.0];
/// The distribution is taken as flat within cells of 1/`CELLS_PER_SD`, out to `REACH` SDs.
const CELLS_PER_SD: usize = 64;
const REACH: usize = 5;

pub(crate) struct Abilities {
    mean: f32,
    sd: f32,
    /// The share of the population below each cell's edge.
    below: Vec<f32>,
}

impl Abilities {
    pub fn of(prior: Prior<'_>) -> Self {
        let mut abilities = Self { mean: prior.mean(), sd: prior.sd(), below: vec![0.0] };
        let log_densities: Vec<f32> = (0..2 * REACH * CELLS_PER_SD)
            .map(|cell| prior.log_density(abilities.at(cell as f32 + 0.5)))
            .collect();
        let peak = log_densities.iter().copied().fold(f32::MIN, f32::max);
        let mut total = 0.0;
        for log_density in log_densities {
            total += (log_density - peak).exp();
            abilities.below.push(total);
        }
        abilities.below.iter_mut().for_each(|share| *share /= total);
        abilities
    }

    fn at(&self, cells: f32) -> f32 {
        self.mean + self.sd * (cells / CELLS_PER_SD as f32 - REACH as f32)
    }

    /// The share of the population below each band, and then 1.
    fn edges(&self) -> [f32; BANDS + 1] {
        std::array::from_fn(|edge| match EDGES.get(edge.wrapping_sub(1)) {
            Some(sds) => self.below[(sds + REACH as f32) as usize * CELLS_PER_SD],
            None => f32::from(edge > 0),
        })
    }

    pub fn band_shares(&self) -> [f32; BANDS] {
        let edges = self.edges();
        std::array::from_fn(|band| edges[band + 1] - edges[band])
    }

    pub fn band_of(&self, theta: f32) -> usize {
        EDGES.partition_point(|sds| self.mean + sds * self.sd <= theta)
    }

    /// An ability from one band, or from the whole population.
    pub fn draw(&self, band: Option<usize>, generator: &mut Generator) -> f32 {
        let (low, high) = band.map_or((0.0, 1.0), |band| (self.edges()[band], self.edges()[band + 1]));
        self.quantile(low + (high - low) * generator.random::<f32>())
    }

    /// The ability that this share of the population is below.
    pub fn quantile(&self, share: f32) -> f32 {
        let share = share.min(1.0_f32.next_down());
        let cell = self.below.partition_point(|&below| below <= share) - 1;
        self.at(cell as f32 + (share - self.below[cell]) / (self.below[cell + 1] - self.below[cell]))
    }
}
