//! The constraints that give the scale an origin and a unit, and tie unlinked parts together.

use super::problem::Problem;
use super::term::{Rates, Term};
use crate::train::Assumption;

/// The constraints, each held to an SD of about `slack`. One group needs none: its mean and SD are fixed unknowns.
pub(super) fn terms(problem: &Problem<'_>, x: &[f64], slack: f64) -> Vec<Term> {
    let (specification, mut terms) = (problem.specification, Vec::new());
    if problem.cohorts.len() == 1 {
        return terms;
    }
    let moments = |groups: &[usize]| moments(problem, x, groups, slack);
    if specification.anchored_population.is_none() {
        let [mean, log_sd] = moments(&Vec::from_iter(0..problem.cohorts.len()));
        terms.push(mean);
        // A Rasch model takes its unit from its slopes.
        terms.extend(specification.common_slope.is_none().then_some(log_sd));
    }
    let parts = &specification.design.parts;
    match specification.assume {
        Some(Assumption::EquivalentGroups) => {
            for part in &parts[1..] {
                for (mut own, first) in moments(part).into_iter().zip(moments(&parts[0])) {
                    own.rates.extend(first.rates.iter().map(|&(unknown, rate)| (unknown, -rate)));
                    terms.push(Term::normal(None, own.residual - first.residual, own.rates, 0.2 * slack));
                }
            }
        }
        Some(Assumption::EquivalentForms) if parts.len() > 1 => {
            for part in parts {
                let rates: Rates = part.iter().map(|&group| (problem.form_effect(group), 1.0)).collect();
                terms.push(Term::normal(None, rates.iter().map(|rate| x[rate.0]).sum(), rates, 1e-3));
            }
        }
        _ => {}
    }
    terms
}

/// Terms that hold the mean and the log SD of `groups`, taken together, at zero.
fn moments(problem: &Problem<'_>, x: &[f64], groups: &[usize], slack: f64) -> [Term; 2] {
    let (mean, variance) = problem.pooled(x, groups);
    let of_mean = problem.shares(groups).map(|(group, share)| (problem.mean(group), share));
    let of_log_sd = problem.shares(groups).flat_map(|(group, share)| {
        let (own_mean, log_sd) = (problem.mean(group), problem.log_sd(group));
        [
            (own_mean, share * (x[own_mean] - mean) / variance),
            (log_sd, share * (2.0 * x[log_sd]).exp() / variance),
        ]
    });
    [
        Term::normal(None, mean, of_mean.collect(), slack),
        Term::normal(None, 0.5 * variance.ln(), of_log_sd.collect(), slack),
    ]
}
