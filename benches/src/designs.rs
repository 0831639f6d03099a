//! The simulations of Kinoshita and Ueno's §4: a chain of forms, each sharing items with its neighbours.

use anyhow::Result;
use thetabox::Progress;
use thetabox::compare::statistics::{rmse, standardised};
use thetabox::model::{Model, Parameters};
use thetabox::score::score;
use thetabox::synthetic::{self, generator, normal};
use thetabox::tables::Responses;
use thetabox_core::{Curve, Method, ModelKind};

/// Where item parameters come from. The slope is 1.7a, up to the steepest that a curve can have.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ItemGenerator {
    /// The paper's equation 23: log a ~ N(0, 1) and b ~ N(1, 0.4).
    Stated,
    /// The two exchanged: log a ~ N(1, 0.4) and b ~ N(0, 1).
    Swapped,
}

/// Who sits which form.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Assignment {
    /// Standard normal abilities on ten forms, at random.
    Random,
    /// Standard normal abilities on ten forms, the weakest tenth on the first.
    ByAbility,
    /// Two forms, with abilities from N(−mean, variance) and N(mean, variance).
    TwoPopulations { mean: f32, variance: f32 },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Design {
    pub generator: ItemGenerator,
    pub assignment: Assignment,
    /// Items on each form.
    pub items: usize,
    /// Items that a form shares with the next.
    pub common: usize,
    /// Examinees on each form.
    pub form_size: usize,
}

/// One draw of a design. Rows go form by form.
pub struct Sample {
    pub responses: Responses,
    pub abilities: Vec<f64>,
    /// The true items, with a standard normal population.
    pub truth: Model,
}

impl Design {
    pub fn draw(&self, seed: u64) -> Result<Sample> {
        let forms = if matches!(self.assignment, Assignment::TwoPopulations { .. }) { 2 } else { 10 };
        let stride = self.items - self.common;
        let random = &mut generator(seed, 0);
        let parameters = (0..forms * stride + self.common).map(|_| {
            let (wide, narrow) = (normal(random, 0.0, 1.0), normal(random, 1.0, 0.4));
            let (log_a, b) =
                if self.generator == ItemGenerator::Stated { (wide, narrow) } else { (narrow, wide) };
            Parameters::two_pl((1.7 * log_a.exp()).min(Curve::MAX_DISCRIMINATION), b)
        });
        let truth = synthetic::model(ModelKind::TwoPl, parameters);

        let ability = |row| match self.assignment {
            Assignment::TwoPopulations { mean, variance } => {
                normal(random, if row < self.form_size { -mean } else { mean }, variance.sqrt())
            }
            _ => normal(random, 0.0, 1.0),
        };
        let mut abilities: Vec<f32> = (0..forms * self.form_size).map(ability).collect();
        if self.assignment == Assignment::ByAbility {
            abilities.sort_by(f32::total_cmp);
        }
        let given = |row: usize| (row / self.form_size * stride..).take(self.items);
        let responses = synthetic::responses(&truth, &abilities, given, random)?;
        Ok(Sample { responses, abilities: abilities.into_iter().map(f64::from).collect(), truth })
    }
}

impl Sample {
    /// The paper's measure: the RMSE of standardised estimates against the true abilities.
    pub fn rmse(&self, estimates: &[f64]) -> f64 {
        rmse(&standardised(estimates), &self.abilities)
    }

    /// Each examinee's score under `model`. One with no usable answer gets the population's mean.
    pub fn scores(&self, model: &Model, method: Method) -> Result<Vec<f64>> {
        let scores = score(model, &self.responses, method, Progress::Hidden)?;
        let thetas =
            scores.iter().map(|score| score.estimate.map_or(model.population.mean, |found| found.theta));
        Ok(thetas.map(f64::from).collect())
    }
}

/// A DRM's raw outputs for the examinees that trained it.
pub fn trained_abilities(model: &Model) -> Vec<f64> {
    model
        .drm
        .iter()
        .flat_map(|drm| &drm.abilities)
        .map(|trained| trained.theta.unwrap_or(0.0).into())
        .collect()
}
