//! Lays every unknown out in one vector: the items, then each group's mean and log SD, then the priors' centres.

use thetabox_core::ModelKind;

use super::cohort::Cohort;
use super::item::{ItemLayout, logit};
use super::{Role, Specification};

/// The centres of the learned priors, in the order that they follow the groups.
#[derive(Debug, Clone, Copy)]
pub(super) enum Centre {
    LogSlope,
    Difficulty,
    Guessing,
    GroupMean,
    GroupLogSd,
}

const CENTRES: usize = Centre::GroupLogSd as usize + 1;
/// One option in five.
pub(super) const USUAL_GUESSING: f64 = 0.2;

pub(super) struct Problem<'a> {
    pub specification: &'a Specification<'a>,
    /// The items, by position in the responses. One that is left out is `None`.
    pub items: Vec<Option<ItemLayout>>,
    pub cohorts: &'a [Cohort],
    /// The number of item parameters.
    pub first_shared: usize,
    /// Which unknowns stay at their starting values.
    pub fixed: Vec<bool>,
    pub start: Vec<f64>,
    /// For each unknown, how many before it are free.
    free_before: Vec<usize>,
}

impl<'a> Problem<'a> {
    pub fn new(specification: &'a Specification<'a>, roles: &[Role<'_>], cohorts: &'a [Cohort]) -> Self {
        let (mut items, mut start, mut fixed) = (Vec::new(), Vec::new(), Vec::new());
        for (role, counts) in roles.iter().zip(specification.score_counts) {
            let steps = counts.len() - 1;
            let guesses = match role {
                Role::Anchor(parameters) => parameters.guessing > 0.0,
                _ => specification.kind == ModelKind::ThreePl && steps == 1,
            };
            let log_slope = specification.priors && *role != Role::Outlier;
            let layout = ItemLayout { start: start.len(), steps, guesses, log_slope };
            let common_slope = specification.common_slope.filter(|_| *role != Role::Outlier);
            match role {
                Role::LeftOut => {}
                Role::Anchor(parameters) => start.extend(layout.encode(parameters)),
                Role::Ordinary | Role::Outlier => {
                    start.extend(first_guess(layout, common_slope.unwrap_or(1.0), counts))
                }
            }
            let held =
                |index| matches!(role, Role::Anchor(_)) || (common_slope.is_some() && index == layout.start);
            fixed.extend((layout.start..start.len()).map(held));
            items.push((!matches!(role, Role::LeftOut)).then_some(layout));
        }
        let first_shared = start.len();
        start.resize(first_shared + 3 * cohorts.len() + CENTRES, 0.0);
        fixed.resize(start.len(), false);
        let mut problem =
            Self { specification, items, cohorts, first_shared, fixed, start, free_before: Vec::new() };
        problem.set_up_shared();
        let count =
            |free: &mut usize, fixed: &bool| Some(std::mem::replace(free, *free + usize::from(!fixed)));
        problem.free_before = problem.fixed.iter().scan(0, count).collect();
        problem
    }

    fn set_up_shared(&mut self) {
        let (anchored, alone) = (self.specification.anchored_population, self.cohorts.len() == 1);
        let (mean, log_sd, guessing) = (self.mean(0), self.log_sd(0), self.centre(Centre::Guessing));
        self.fixed[mean] = alone && anchored.is_none();
        self.fixed[log_sd] = alone && anchored.is_none() && self.specification.common_slope.is_none();
        self.start[guessing] = logit(USUAL_GUESSING);
        if let Some(population) = anchored {
            for group in 0..self.cohorts.len() {
                let (mean, log_sd) = (self.mean(group), self.log_sd(group));
                self.start[mean] = population.mean.into();
                self.start[log_sd] = f64::from(population.sd).ln();
            }
        }
        let unused_from = match (self.specification.priors, alone) {
            (false, _) => self.centre(Centre::LogSlope),
            (true, true) => self.centre(Centre::GroupMean),
            (true, false) => self.fixed.len(),
        };
        self.fixed[unused_from..].fill(true);
    }

    /// An unknown's position among those that are not fixed.
    pub fn among_free(&self, unknown: usize) -> Option<usize> {
        (!self.fixed[unknown]).then(|| self.free_before[unknown])
    }

    pub fn mean(&self, group: usize) -> usize {
        self.first_shared + 2 * group
    }

    pub fn log_sd(&self, group: usize) -> usize {
        self.mean(group) + 1
    }

    pub fn centre(&self, centre: Centre) -> usize {
        self.mean(self.cohorts.len()) + centre as usize
    }

    /// How much harder than the rest the items that a group was given tend to be.
    pub fn form_effect(&self, group: usize) -> usize {
        self.mean(self.cohorts.len()) + CENTRES + group
    }

    pub fn calibrated(&self) -> impl Iterator<Item = (usize, ItemLayout)> {
        self.items.iter().enumerate().filter_map(|(item, layout)| Some((item, (*layout)?)))
    }

    /// The layout of an item that a cohort lists.
    pub fn layout(&self, item: usize) -> ItemLayout {
        self.items[item].expect("cohorts list only calibrated items")
    }

    /// The mean and variance of ability over `groups` together.
    pub fn pooled(&self, x: &[f64], groups: &[usize]) -> (f64, f64) {
        let mean: f64 = self.shares(groups).map(|(group, share)| share * x[self.mean(group)]).sum();
        let second = |group| (2.0 * x[self.log_sd(group)]).exp() + (x[self.mean(group)] - mean).powi(2);
        (mean, self.shares(groups).map(|(group, share)| share * second(group)).sum())
    }

    /// Each of `groups` with its share of their examinees.
    pub fn shares(&self, groups: &[usize]) -> impl Iterator<Item = (usize, f64)> {
        let size = |group: usize| self.cohorts[group].rows.len() as f64;
        let total: f64 = groups.iter().copied().map(size).sum();
        groups.iter().map(move |&group| (group, size(group) / total))
    }
}

/// This `slope`, and intercepts that give about the observed score counts under a slope of 1.
fn first_guess(layout: ItemLayout, slope: f64, counts: &[u64]) -> impl Iterator<Item = f64> {
    // Averaging over N(0, 1) flattens a logistic curve of slope 1 by this factor.
    const FLATTENING: f64 = 1.2;
    let guessing = if layout.guesses { USUAL_GUESSING } else { 0.0 };
    let intercepts = counts.windows(2).map(move |pair| {
        let passes = (pair[1] as f64 + 0.5) / ((pair[0] + pair[1]) as f64 + 1.0);
        FLATTENING * logit(((passes - guessing) / (1.0 - guessing)).max(passes / 4.0))
    });
    let slope = if layout.log_slope { slope.ln() } else { slope };
    [slope].into_iter().chain(intercepts).chain(layout.guesses.then(|| logit(guessing)))
}
