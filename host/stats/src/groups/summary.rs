//! From a sample to its groups' figures and plausible values.

use thetabox_files::Progress;

use super::cohort::{Cohort, Sample};
use super::fit::{self, Fit};
use super::posteriors;
use super::statistics::{self, Group};
use crate::Result;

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
    pub(super) cohort: Cohort,
    pub(super) fit: Fit,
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
    pub(super) fn by_row<T: Clone>(&self, values: impl IntoIterator<Item = T>) -> Vec<Option<T>> {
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
