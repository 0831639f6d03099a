//! The priors on items and groups, and how their spreads are learned.

use super::constraints;
use super::item::{ItemLayout, logit};
use super::problem::{Centre, Problem, USUAL_GUESSING};
use super::term::{Rates, Spread, Term};

/// Learned priors are Student's t with these degrees of freedom, so one odd item or group is not dragged in.
const TAILS: f64 = 8.0;

/// As with Stein's estimator, shrinking means towards each other pays only from four on. Fewer groups and
/// forms keep a spread of 1, which leaves their link to the common items.
const GROUPS_TO_LEARN_FROM: usize = 4;

/// For each [`Spread`]: where it starts, its value when the data are silent, and how many observations that
/// value is worth.
const BELIEFS: [(f64, f64, f64); 6] =
    [(0.5, 0.25, 2.0), (1.0, 1.0, 1.0), (0.5, 0.4, 4.0), (0.3, 0.1, 0.2), (1.0, 0.3, 0.2), (0.3, 0.15, 1.0)];

pub(super) struct Priors<'p> {
    problem: &'p Problem<'p>,
    spreads: [f64; 6],
    /// For each item, its responses' share in each group.
    group_shares: Vec<Vec<(usize, f64)>>,
    /// For each item, the κ of the charge `½ ln(1 + κa²)` that integrating out each difficulty leaves: a steeper
    /// slope pins a difficulty more tightly. Without it the joint mode inflates slopes, badly so in a small class.
    pinning: Vec<f64>,
    /// The SD to which the scale's constraints are held. Loose is enough: the result is standardised exactly.
    pub slack: f64,
}

impl<'p> Priors<'p> {
    pub fn new(problem: &'p Problem<'p>) -> Self {
        let mut group_shares = vec![Vec::new(); problem.items.len()];
        for (group, cohort) in problem.cohorts.iter().enumerate() {
            for item in &cohort.items {
                let total: u64 = problem.specification.score_counts[item.item].iter().sum();
                group_shares[item.item].push((group, item.answered as f64 / total as f64));
            }
        }
        let examinees: usize = problem.cohorts.iter().map(|cohort| cohort.rows.len()).sum();
        Self {
            problem,
            spreads: BELIEFS.map(|belief| belief.0),
            group_shares,
            pinning: vec![4.0; problem.items.len()],
            slack: (examinees as f64).powf(-0.5),
        }
    }

    /// The priors' terms, and then the constraints'.
    pub fn terms(&self, x: &[f64]) -> Vec<Term> {
        let mut terms = Vec::with_capacity(x.len());
        for (item, layout) in self.problem.calibrated() {
            self.item_terms(x, item, layout, &mut terms);
        }
        self.group_terms(x, &mut terms);
        terms.extend(constraints::terms(self.problem, x, self.slack));
        terms
    }

    /// The log prior density, up to a constant.
    pub fn log_density(&self, x: &[f64], terms: &[Term]) -> f64 {
        let charges = self.charged(x).map(|(layout, pinned)| 0.5 * layout.steps as f64 * pinned.ln_1p());
        -terms.iter().map(|term| term.penalty).chain(charges).sum::<f64>()
    }

    /// Each item under the learned prior, with its `κa²`.
    fn charged(&self, x: &[f64]) -> impl Iterator<Item = (ItemLayout, f64)> {
        let learned = self.problem.calibrated().filter(|(_, layout)| layout.log_slope);
        learned.map(|(item, layout)| (layout, self.pinning[item] * layout.at(x).slope.powi(2)))
    }

    /// The log posterior's gradient, given the log-likelihood's. It is zero at fixed unknowns.
    pub fn gradient(&self, x: &[f64], likelihood: &[f64], terms: &[Term]) -> Vec<f64> {
        let mut gradient = likelihood.to_vec();
        for term in terms {
            term.rates
                .iter()
                .for_each(|&(unknown, rate)| gradient[unknown] -= term.precision * term.residual * rate);
        }
        for (layout, pinned) in self.charged(x) {
            gradient[layout.start] -= layout.steps as f64 * pinned / (1.0 + pinned);
        }
        gradient
            .iter_mut()
            .zip(&self.problem.fixed)
            .filter(|(_, fixed)| **fixed)
            .for_each(|(rise, _)| *rise = 0.0);
        gradient
    }

    /// Re-estimates each spread by MacKay's evidence rule, and returns the largest relative change.
    pub fn learn(&mut self, x: &[f64], terms: &[Term], determined: &[f64]) -> f64 {
        let mut totals = BELIEFS.map(|(_, usual, worth)| (worth * usual * usual, worth));
        if self.problem.cohorts.len() < GROUPS_TO_LEARN_FROM {
            for spread in [Spread::Form, Spread::GroupMean] {
                totals[spread as usize] = (1e3, 1e3);
            }
        }
        let mut steps = vec![0.0; self.pinning.len()];
        for (term, share) in terms.iter().zip(determined) {
            let Some(spread) = term.spread else { continue };
            let total = &mut totals[spread as usize];
            total.0 += term.precision * (self.spreads[spread as usize] * term.residual).powi(2);
            total.1 += share;
            if let (Spread::Difficulty, Some(item)) = (spread, term.item) {
                steps[item] += share;
            }
        }
        for (item, layout) in self.problem.calibrated().filter(|(_, layout)| layout.log_slope) {
            let share = (steps[item] / layout.steps as f64).min(0.9999);
            self.pinning[item] = share / (1.0 - share) / layout.at(x).slope.powi(2);
        }
        let old =
            std::mem::replace(&mut self.spreads, totals.map(|(squares, count)| (squares / count).sqrt()));
        old.iter().zip(&self.spreads).map(|(old, new)| (new / old).ln().abs()).fold(0.0, f64::max)
    }

    fn learned(&self, item: Option<usize>, residual: f64, rates: Rates, spread: Spread) -> Term {
        let scale = TAILS * self.spreads[spread as usize].powi(2);
        let precision = (TAILS + 1.0) / (scale + residual * residual);
        let penalty = 0.5 * (TAILS + 1.0) * (residual * residual / scale).ln_1p();
        Term { item, rates, precision, residual, penalty, spread: Some(spread) }
    }

    fn near_centre(
        &self,
        item: Option<usize>,
        x: &[f64],
        unknown: usize,
        centre: Centre,
        spread: Spread,
    ) -> Term {
        let centre = self.problem.centre(centre);
        self.learned(
            item,
            x[unknown] - x[centre],
            Rates::from_slice(&[(unknown, 1.0), (centre, -1.0)]),
            spread,
        )
    }

    fn item_terms(&self, x: &[f64], item: usize, layout: ItemLayout, terms: &mut Vec<Term>) {
        let (problem, own) = (self.problem, Some(item));
        let specification = problem.specification;
        if let Some(unknown) = layout.guessing() {
            terms.push(match specification.guessing_prior {
                Some(prior) => Term::around(own, x, unknown, logit(prior.centre), prior.sd),
                None if specification.priors => {
                    self.near_centre(own, x, unknown, Centre::Guessing, Spread::Guessing)
                }
                None => Term::around(own, x, unknown, logit(USUAL_GUESSING), 30.0),
            });
        }
        if !layout.log_slope {
            // Without priors this only stops a runaway item short of overflow; it moves a sound one by 1e-4.
            let sd = if specification.priors { 3.0 } else { 200.0 };
            return terms.extend(
                (layout.start..layout.intercepts().end).map(|unknown| Term::around(own, x, unknown, 0.0, sd)),
            );
        }
        if specification.common_slope.is_none() {
            terms.push(self.near_centre(own, x, layout.start, Centre::LogSlope, Spread::LogSlope));
        }
        let effects =
            self.group_shares[item].iter().map(|&(group, share)| (problem.form_effect(group), -share));
        let centre: Rates = effects.chain([(problem.centre(Centre::Difficulty), -1.0)]).collect();
        let minus_centre: f64 = centre.iter().map(|&(unknown, rate)| rate * x[unknown]).sum();
        let trial = layout.at(x);
        for (step, intercept) in layout.intercepts().enumerate() {
            let rates = [layout.start, intercept]
                .into_iter()
                .zip(trial.difficulty_rates(step))
                .chain(centre.iter().copied());
            terms.push(self.learned(
                own,
                trial.difficulty(step) + minus_centre,
                rates.collect(),
                Spread::Difficulty,
            ));
        }
    }

    fn group_terms(&self, x: &[f64], terms: &mut Vec<Term>) {
        let problem = self.problem;
        let groups = 0..problem.cohorts.len();
        let from_start = |unknown: usize, sd| Term::around(None, x, unknown, problem.start[unknown], sd);
        if !problem.specification.priors {
            return terms.extend(groups.flat_map(|group| {
                [from_start(problem.mean(group), 100.0), from_start(problem.log_sd(group), 30.0)]
            }));
        }
        let centres = [(Centre::LogSlope, 1.0), (Centre::Difficulty, 3.0), (Centre::Guessing, 0.5)];
        terms.extend(centres.map(|(centre, sd)| from_start(problem.centre(centre), sd)));
        if groups.len() == 1 {
            return terms.extend([from_start(problem.mean(0), 5.0), from_start(problem.log_sd(0), 0.7)]);
        }
        terms.push(Term::around(
            None,
            x,
            problem.centre(Centre::GroupMean),
            problem.start[problem.mean(0)],
            5.0,
        ));
        terms.push(Term::around(
            None,
            x,
            problem.centre(Centre::GroupLogSd),
            problem.start[problem.log_sd(0)],
            2.0,
        ));
        for group in groups {
            let effect = problem.form_effect(group);
            terms.push(self.near_centre(None, x, problem.mean(group), Centre::GroupMean, Spread::GroupMean));
            terms.push(self.near_centre(
                None,
                x,
                problem.log_sd(group),
                Centre::GroupLogSd,
                Spread::GroupLogSd,
            ));
            terms.push(self.learned(None, x[effect], Rates::from_slice(&[(effect, 1.0)]), Spread::Form));
        }
    }
}
