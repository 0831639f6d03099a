//! What groups of examinees can do, estimated from their likelihoods.
//!
//! Scores lean towards the population's mean, so their averages understate every difference between groups. Here each
//! group has a distribution of its own instead. A `cohort` holds each `likelihood`; `fit` finds each group's `density`,
//! with `borrowing` along the `nesting`; and `statistics`, `growth` and `posteriors` follow from those.

mod borrowing;
mod cohort;
mod density;
mod fit;
mod grid;
mod growth;
mod likelihood;
mod nesting;
mod posteriors;
mod statistics;
mod tally;

use cohort::Cohort;
use fit::Fit;
pub use growth::Growth;
use thetabox_files::Progress;

use crate::Result;
use crate::model::Model;
use crate::responses::{Attribute, Responses};

/// Whom to summarise.
#[derive(Debug, Clone, Copy)]
pub struct Sample<'a> {
    /// The model of the items.
    pub model: &'a Model,
    /// The answers. An examinee with none is left out.
    pub responses: &'a Responses,
    /// The columns that divide the examinees, the outermost first.
    pub by: &'a [Attribute],
    /// How many people each examinee stands for. One whose weight is not above zero is left out.
    pub weights: Option<&'a [f64]>,
}

/// A figure for a group.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Statistic {
    /// The estimate.
    pub value: f64,
    /// Its standard error as a figure for the group in general, had it had other examinees of the same kind.
    pub se: f64,
    /// Its standard error as a figure for these very examinees.
    pub se_measurement: f64,
    /// The share of the estimate that comes from the groups around this one, and not from its own answers.
    pub borrowed: f64,
}

impl Statistic {
    /// The figure on a scale that puts 0 at `origin`, and has `unit` points for each of this one's.
    pub fn rescaled(self, origin: f64, unit: f64) -> Self {
        Self {
            value: origin + unit * self.value,
            se: unit * self.se,
            se_measurement: unit * self.se_measurement,
            ..self
        }
    }
}

/// One group's figures, on the scale of θ.
#[derive(Debug, Clone, PartialEq)]
pub struct Group {
    /// Its level of each of the first few columns. Everyone together has none.
    pub levels: Vec<u32>,
    /// The number of its examinees who count.
    pub examinees: usize,
    /// The sum of their weights.
    pub weight: f64,
    /// Their mean ability.
    pub mean: Statistic,
    /// The standard deviation of their abilities.
    pub sd: f64,
    /// The share below the first cut, and from each cut to the next.
    pub shares: Vec<Statistic>,
    /// Abilities, with the density at each. Only everyone and the outermost groups have them.
    pub density: Vec<(f64, f64)>,
}

/// The groups' distributions.
///
/// ```
/// use thetabox_stats::groups::{Sample, Summary};
/// use thetabox_stats::responses::Attribute;
/// # let (model, responses) = thetabox_stats::synthetic::sample();
///
/// let by = [Attribute::of_values("school", (0..500).map(|row| ["North", "South"][row % 2]))];
/// let sample = Sample { model: &model, responses: &responses, by: &by, weights: None };
/// let summary = Summary::estimate(sample, &[0.0], thetabox_stats::Progress::Hidden)?;
/// let [everyone, north, _south] = summary.groups() else { unreachable!() };
/// assert_eq!((everyone.examinees, north.examinees), (500, 250));
/// assert!((north.shares[1].value - 0.5).abs() < 3.0 * north.shares[1].se);
/// # Ok::<(), thetabox_stats::Error>(())
/// ```
pub struct Summary {
    groups: Vec<Group>,
    cohort: Cohort,
    fit: Fit,
    rows: usize,
    population: (f64, f64),
}

impl Summary {
    /// Estimates every group at every level. `cuts` are on the scale of θ, and rise.
    ///
    /// # Panics
    /// If a column or the weights have fewer rows than the responses.
    pub fn estimate(sample: Sample<'_>, cuts: &[f64], progress: Progress<'_>) -> Result<Self> {
        let (cohort, population) = (Cohort::new(sample)?, &sample.model.population);
        let fit = fit::fit(&cohort, progress)?;
        let groups = statistics::describe(&cohort, &fit, population, cuts);
        let population = (population.mean.into(), population.sd.into());
        Ok(Self { groups, cohort, fit, rows: sample.responses.examinees(), population })
    }

    /// Everyone first, and each group before those within it, in the order of their levels.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// A plausible value of θ for each row of the responses that counts. Each `draw` is independent of the others.
    pub fn plausible_values(&self, seed: u64, draw: u32) -> Vec<Option<f32>> {
        let (mean, sd) = self.population;
        let values = posteriors::draw(&self.cohort, &self.fit, seed, draw);
        self.by_row(values.into_iter().map(|value| (mean + sd * value) as f32))
    }

    /// Puts values that are in the order of the nesting into that of the responses.
    fn by_row<T: Clone>(&self, values: impl IntoIterator<Item = T>) -> Vec<Option<T>> {
        let mut by_row = vec![None; self.rows];
        self.cohort
            .nesting
            .rows
            .iter()
            .zip(values)
            .for_each(|(&row, value)| by_row[row as usize] = Some(value));
        by_row
    }
}
