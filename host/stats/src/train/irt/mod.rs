//! Marginal maximum likelihood for the 2PL, Rasch, 3PL and partial-credit models, with groups and anchors.

mod ascent;
mod calibration_error;
mod cohort;
mod constraints;
mod curvature;
mod curves;
mod drift;
mod evidence;
mod expansion;
mod expectation;
mod item;
mod missing;
mod observed;
mod posterior_mean;
mod posteriors;
mod prior;
mod problem;
mod quadrature;
mod ragged;
mod specification;
mod standard_errors;
mod sums;
mod term;
#[cfg(test)]
mod tests;

use cohort::Cohort;
use problem::Problem;
use rayon::prelude::*;
pub(super) use specification::{Anchor, Role, Specification};
use thetabox_core::{Curve, ModelKind};
use thetabox_files::Progress;

use crate::Result;
use crate::model::{Fit, Group, Model, ModelItem, Parameters, Population, ScaleError};

/// How a fit ended.
pub(super) enum Calibration {
    /// The model, without flags.
    Fitted(Box<Model>),
    /// The anchors that fit worst. They must be freed before the estimates mean anything.
    Drifted(Vec<usize>),
}

/// Fits the model. The `anchors` are tested for drift, and the error that they share is `inherited` by the other items.
pub(super) fn fit(
    specification: &Specification<'_>,
    roles: &[Role<'_>],
    anchors: &[Anchor],
    inherited: ScaleError,
    progress: Progress,
) -> Result<Calibration> {
    let task = progress.task("Calibrating", None);
    let (responses, design) = (specification.responses, specification.design);
    let cohorts = cohorts(specification, roles);
    let problem = Problem::new(specification, roles, &cohorts);
    let mut solution = ascent::maximise(&problem, &task)?;
    let drifted = drift::worst_drifted(&problem, &solution.evidence, anchors);
    if !drifted.is_empty() {
        return Ok(Calibration::Drifted(drifted));
    }

    let (mean, variance) = problem.pooled(&solution.x, &(0..cohorts.len()).collect::<Vec<_>>());
    let (origin, unit, population) = match (specification.anchored_population, specification.kind) {
        (Some(population), _) => (0.0, 1.0, population.clone()),
        (None, ModelKind::Rasch) => {
            (mean, 1.0, Population::normal(0.0, (variance.sqrt() as f32).clamp(0.05, 4.0)))
        }
        (None, _) => (mean, variance.sqrt(), Population::normal(0.0, 1.0)),
    };
    let errors = standard_errors::of_items(&problem, &mut solution, unit);
    let x = &posterior_mean::with_mean_slopes(&problem, &solution, &errors, unit);
    let fit = Fit {
        examinees: responses.examinees() as u64,
        responses: responses.count() as u64,
        log_likelihood: solution.evidence.log_likelihood,
        iterations: solution.e_steps,
        converged: solution.converged,
    };
    // Without priors this is the textbook method, which takes the items as known when it scores.
    let calibration_errors = if specification.priors {
        let moments = (origin + unit * f64::from(population.mean), unit * f64::from(population.sd));
        calibration_error::of_items(&problem, solution, anchors, inherited, moments)
    } else {
        vec![Default::default(); errors.len()]
    };
    let items = errors.into_iter().enumerate().map(|(item, standard_errors)| ModelItem {
        item: responses.items()[item].clone(),
        parameters: problem.items[item].map(|layout| layout.at(x).parameters(origin, unit)),
        standard_errors,
        answered: specification.score_counts[item].iter().sum(),
        flags: Vec::new(),
        calibration_error: calibration_errors[item],
    });
    let groups = design
        .groups
        .iter()
        .enumerate()
        .filter(|_| cohorts.len() > 1 || specification.anchored_population.is_some());
    let groups = groups.map(|(index, group)| Group {
        name: group.name.clone(),
        examinees: group.rows.len() as u64,
        mean: ((x[problem.mean(index)] - origin) / unit) as f32,
        sd: (x[problem.log_sd(index)].exp() / unit) as f32,
    });
    let model = Model {
        kind: specification.kind,
        items: items.collect(),
        population,
        groups: groups.collect(),
        fit: Some(fit),
        reading: responses.reading().clone(),
        notes: Vec::new(),
        drm: None,
        testlets: Default::default(),
    };
    Ok(Calibration::Fitted(Box::new(model)))
}

/// The mean and SD of ability over all groups, by marginal maximum likelihood, with no test of the anchors.
pub(super) fn ability_moments(
    specification: &Specification<'_>,
    roles: &[Role<'_>],
    progress: Progress,
) -> Result<(f64, f64)> {
    let cohorts = cohorts(specification, roles);
    let problem = Problem::new(specification, roles, &cohorts);
    let solution = ascent::maximise(&problem, &progress.task("Setting the scale", None))?;
    let (mean, variance) = problem.pooled(&solution.x, &Vec::from_iter(0..cohorts.len()));
    Ok((mean, variance.sqrt()))
}

fn cohorts(specification: &Specification<'_>, roles: &[Role<'_>]) -> Vec<Cohort> {
    let included: Vec<bool> = roles.iter().map(|role| *role != Role::LeftOut).collect();
    let groups = specification.design.groups.par_iter();
    groups.map(|group| Cohort::new(specification.responses, group.rows.clone(), &included)).collect()
}

/// Whether estimates are so extreme that only the limits stopped them.
pub(super) fn is_unbounded(parameters: &Parameters) -> bool {
    let far = |difficulty: f32| (difficulty * parameters.discrimination).abs() > 60.0;
    parameters.discrimination.abs() > 0.8 * Curve::MAX_DISCRIMINATION
        || parameters.difficulties.view().iter().any(far)
}
