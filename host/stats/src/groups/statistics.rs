//! Each group's mean, SD and shares, with their errors.
//!
//! A statistic is the group's average of a function of ability, and its estimate is the average of that function's
//! posterior means. So a school's is always the weighted average of its classes'.

use std::array::from_fn;

use rayon::prelude::*;

use super::cohort::Cohort;
use super::density::{Density, PARAMETERS, Parameters};
use super::fit::Fit;
use super::grid::{NODES, STEP, Values, ability_at, sum_over_nodes};
use super::tally::{Members, Tally};

use crate::model::Population;
use crate::square::{Square, dot};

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
    /// The shares whose answers fit the lowest ability best, and the highest. The exam does not measure them.
    pub at_ends: [f64; 2],
    /// Abilities, with the density at each. Only everyone and the outermost groups have them.
    pub density: Vec<(f64, f64)>,
}

/// A statistic of a group, and the parts of its variance.
#[derive(Clone, Copy, Default)]
struct Parts {
    value: f64,
    /// What the examinees' errors of measurement would leave if every distribution were known.
    own: f64,
    /// What other examinees from the same distributions would change.
    sampling: f64,
    /// How the estimate depends on the groups' parameters.
    estimate: Dependence,
    /// How the figure for the group in general does.
    general: Dependence,
    /// The covariance of those two that is left to the groups within this one.
    shared: f64,
    /// As `general`, before any answer was seen.
    prior: Dependence,
}

#[derive(Clone, Copy, Default)]
struct Dependence {
    /// The gradient by this group's parameters.
    gradient: Parameters,
    /// The variance that is left to the groups within it, once those are known.
    within: f64,
}

#[derive(Clone)]
struct Sums {
    distribution: [f64; NODES],
    at_ends: [f64; 2],
    statistics: Vec<Parts>,
}

/// `cuts` are on the scale of θ, and rise.
pub fn describe(cohort: &Cohort, fit: &Fit, population: &Population, cuts: &[f64]) -> Vec<Group> {
    let (origin, unit) = (f64::from(population.mean), f64::from(population.sd));
    let cuts = cuts.iter().map(|cut| (cut - origin) / unit);
    let limits: Vec<f64> = [f64::NEG_INFINITY].into_iter().chain(cuts).chain([f64::INFINITY]).collect();
    let shares = limits.array_windows().map(|&[low, high]| Values::between(low, high));
    let functions: Vec<Values> = [Values::from_fn(ability_at)].into_iter().chain(shares).collect();

    let nesting = &cohort.nesting;
    let none = Sums {
        distribution: [0.0; NODES],
        at_ends: [0.0; 2],
        statistics: vec![Parts::default(); functions.len()],
    };
    let mut sums = vec![none; nesting.groups.len()];
    let of_leaves: Vec<Sums> =
        nesting.leaves.par_iter().map(|&leaf| of_leaf(cohort, fit, leaf, &functions)).collect();
    nesting.leaves.iter().zip(of_leaves).for_each(|(&leaf, own)| sums[leaf] = own);
    let mut groups = Vec::with_capacity(sums.len());
    while let Some(own) = sums.pop() {
        let (group, node) = (sums.len(), &nesting.groups[sums.len()]);
        let (belief, spreads) = (&fit.beliefs[group], fit.spreads.of(nesting, group));
        let (mut statistics, mut lifted) = (Vec::new(), own.statistics.clone());
        let leaning = belief.leaning(spreads);
        for parts in &mut lifted {
            parts.prior.within += parts
                .prior
                .gradient
                .iter()
                .zip(spreads)
                .map(|(by, variance)| by * by * variance)
                .sum::<f64>();
            statistics.push(parts.statistic(&belief.covariance));
            parts.lift(&belief.given_parent, &leaning);
        }
        if let Some(parent) = node.parent {
            let share = cohort.sizes[group].weight / cohort.sizes[parent].weight;
            sums[parent].add(&Sums { statistics: lifted, ..own }, share);
        }
        let (Parts { value: centre, own: unknown, sampling, .. }, mean) =
            (own.statistics[0], statistics.remove(0));
        let about_centre =
            sum_over_nodes(|node| own.distribution[node] * (ability_at(node) - centre).powi(2));
        groups.push(Group {
            levels: node.levels.clone(),
            examinees: node.members.len(),
            weight: cohort.sizes[group].weight,
            mean: mean.rescaled(origin, unit),
            // The second term does what n − 1 does in a sample's variance.
            sd: unit * (about_centre + (sampling - unknown).max(0.0)).sqrt(),
            shares: statistics,
            at_ends: own.at_ends,
            density: match node.levels.len() {
                0 | 1 => (0..NODES)
                    .map(|at| (origin + unit * ability_at(at), own.distribution[at] / (unit * STEP)))
                    .collect(),
                _ => Vec::new(),
            },
        });
    }
    groups.reverse();
    groups
}

impl Parts {
    /// The variances of `estimate` and `general`, and their covariance, if the group's parameters have this `covariance`.
    fn variances(&self, covariance: &Square) -> [f64; 3] {
        let Self { estimate, general, shared, .. } = self;
        let [by_estimate, by_general] = [estimate, general].map(|it| covariance.times(&it.gradient));
        [
            estimate.within + dot(&estimate.gradient, &by_estimate),
            general.within + dot(&general.gradient, &by_general),
            shared + dot(&estimate.gradient, &by_general),
        ]
    }

    fn statistic(&self, covariance: &Square) -> Statistic {
        let [estimate, general, shared] = self.variances(covariance);
        let measurement = (self.own + estimate).max(0.0);
        // An estimate that leans on other groups follows the luck of its own sample less, by `measurement − shared`.
        let variance = (measurement + self.sampling - 2.0 * (measurement - shared)).max(general);
        let borrowed = (measurement / (self.sampling + self.prior.within).max(f64::MIN_POSITIVE)).min(1.0);
        Statistic { value: self.value, se: variance.sqrt(), se_measurement: measurement.sqrt(), borrowed }
    }

    /// Restates the gradients by the parent's parameters.
    fn lift(&mut self, given_parent: &Square, leaning: &Square) {
        [self.estimate.within, self.general.within, self.shared] = self.variances(given_parent);
        for gradient in [&mut self.estimate.gradient, &mut self.general.gradient] {
            *gradient = from_fn(|to| (0..PARAMETERS).map(|from| gradient[from] * leaning[(from, to)]).sum());
        }
    }
}

fn of_leaf(cohort: &Cohort, fit: &Fit, leaf: usize, statistics: &[Values]) -> Sums {
    let Density { mass, derivatives } = Density::new(&fit.parameters[leaf]);
    let (members, size) = (cohort.members(leaf), cohort.sizes[leaf].effective());
    let functions = [&derivatives, statistics].concat();
    let tally = Tally::of(members, &mass, &functions);
    let squares: Vec<f64> = members.weights.iter().map(|weight| weight * weight).collect();
    let by_squares = Tally::of(Members { weights: &squares, ..members }, &mass, statistics);
    let parts = |(index, function): (usize, &Values)| {
        let with = |other: &Values| sum_over_nodes(|node| mass.at(node) * function.at(node) * other.at(node));
        let expected = sum_over_nodes(|node| mass.at(node) * function.at(node));
        // Within a node's cell an examinee is on one side of a cut or the other, so a share is its own square.
        let square = if index == 0 { &Values::from_fn(|node| ability_at(node).powi(2)) } else { function };
        let gradient =
            from_fn(|parameter| tally.covariance(&functions, PARAMETERS + index, parameter) / size);
        let general =
            Dependence { gradient: from_fn(|parameter| with(&derivatives[parameter])), within: 0.0 };
        Parts {
            value: tally.total(function) / size,
            own: (by_squares.total(square) - by_squares.products[(index, index)]) / (size * size),
            sampling: (sum_over_nodes(|node| mass.at(node) * square.at(node)) - expected * expected).max(0.0)
                / size,
            estimate: Dependence { gradient, within: 0.0 },
            general,
            shared: 0.0,
            prior: general,
        }
    };
    let share_at = |node: usize| {
        let peaks_there =
            members.likelihoods.iter().zip(members.weights).filter(|(it, _)| it.at(node) > 0.999);
        peaks_there.map(|(_, weight)| weight).sum::<f64>() / size
    };
    Sums {
        at_ends: [0, NODES - 1].map(share_at),
        distribution: tally.counts.map(|count| count / size),
        statistics: statistics.iter().enumerate().map(parts).collect(),
    }
}

impl Sums {
    /// Adds a group that has this `share` of the weight.
    fn add(&mut self, Self { distribution, at_ends, statistics }: &Self, share: f64) {
        self.at_ends.iter_mut().zip(at_ends).for_each(|(sum, own)| *sum += share * own);
        self.distribution.iter_mut().zip(distribution).for_each(|(sum, own)| *sum += share * own);
        for (sum, own) in self.statistics.iter_mut().zip(statistics) {
            sum.value += share * own.value;
            sum.own += share * share * own.own;
            sum.sampling += share * share * own.sampling;
            sum.shared += share * share * own.shared;
            for (sum, own) in [
                (&mut sum.estimate, own.estimate),
                (&mut sum.general, own.general),
                (&mut sum.prior, own.prior),
            ] {
                sum.gradient = from_fn(|parameter| sum.gradient[parameter] + share * own.gradient[parameter]);
                sum.within += share * share * own.within;
            }
        }
    }
}
