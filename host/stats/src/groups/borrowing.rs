//! How groups borrow strength: each group's parameters are its parent's, plus a normal departure.
//!
//! The variances of the departures are estimated for each depth, so groups borrow only as far as they prove to be alike.

use std::array::from_fn;

use super::density::{FIRST_SHAPE, PARAMETERS, Parameters};
use super::nesting::Nesting;
use crate::square::Square;

/// How far everyone together may be from the standard normal. These SDs are fixed, as one group cannot estimate them.
const SDS_OF_EVERYONE: Parameters = [3.0, 0.5, 0.4, 0.1, 0.25, 0.15];
/// How far a group is expected to be from its parent. Each SD counts as one more group in its own estimate.
const USUAL_SDS: Parameters = [0.5, 0.15, 0.1, 0.03, 0.1, 0.05];
const MOST_SDS: Parameters = [3.0, 1.0, 0.5, 0.15, 0.5, 0.3];

/// What the examinees say of a group's parameters, as a normal likelihood.
#[derive(Clone)]
pub struct Evidence {
    pub information: Square,
    /// The information times the likeliest parameters.
    pub pull: Parameters,
}

/// What is known of one group's parameters.
pub struct Belief {
    pub mean: Parameters,
    pub covariance: Square,
    /// Their covariance if the parent's were known.
    pub given_parent: Square,
    departure_variance: Parameters,
}

/// For each depth, the variance of each parameter's departures. Everyone together departs from the standard normal.
pub struct Spreads(Vec<Parameters>);

impl Spreads {
    pub fn usual(nesting: &Nesting) -> Self {
        let usual = |depth| if depth == 0 { SDS_OF_EVERYONE } else { USUAL_SDS }.map(|sd| sd * sd);
        Self((0..=nesting.depth()).map(usual).collect())
    }

    /// These spreads, with every group held to the normal shape.
    pub fn without_shapes(mut self) -> Self {
        self.0.iter_mut().for_each(|variances| variances[FIRST_SHAPE..].fill(1e-10));
        self
    }

    pub fn of(&self, nesting: &Nesting, group: usize) -> &Parameters {
        &self.0[nesting.groups[group].levels.len()]
    }

    /// The log prior of all groups' parameters, up to a constant.
    pub fn log_prior(&self, nesting: &Nesting, parameters: &[Parameters]) -> f64 {
        let of_group = |group: usize| {
            let departure = departure(nesting, group, |group| &parameters[group]);
            departure
                .iter()
                .zip(self.of(nesting, group))
                .map(|(by, variance)| by * by / variance)
                .sum::<f64>()
        };
        -(0..parameters.len()).map(of_group).sum::<f64>() / 2.0
    }

    /// MacKay's update: the departures' squares, over the number of them that the data determine.
    pub fn update(&mut self, nesting: &Nesting, beliefs: &[Belief]) {
        let mut sums = vec![[(0.0, 0.0); PARAMETERS]; self.0.len()];
        for (group, belief) in beliefs.iter().enumerate() {
            let depth = nesting.groups[group].levels.len();
            let departure = departure(nesting, group, |group| &beliefs[group].mean);
            for (parameter, (squares, determined)) in sums[depth].iter_mut().enumerate() {
                *squares += departure[parameter].powi(2);
                *determined += 1.0 - belief.departure_variance[parameter] / self.0[depth][parameter];
            }
        }
        for (depth, sums) in sums.into_iter().enumerate().skip(1) {
            self.0[depth] = from_fn(|parameter| {
                let (squares, determined) = sums[parameter];
                ((squares + USUAL_SDS[parameter].powi(2)) / (determined + 1.0))
                    .min(MOST_SDS[parameter].powi(2))
            });
        }
    }

    /// Passes the evidence of the leaves up to everyone, and what is then known back down.
    pub fn beliefs(&self, nesting: &Nesting, of_leaves: &[Evidence]) -> Vec<Belief> {
        let none = Evidence { information: Square::zero(PARAMETERS), pull: Parameters::default() };
        let mut evidence = vec![none; nesting.groups.len()];
        nesting.leaves.iter().zip(of_leaves).for_each(|(&leaf, own)| evidence[leaf].clone_from(own));
        let mut upwards = Vec::with_capacity(evidence.len());
        while let Some(Evidence { mut information, pull }) = evidence.pop() {
            let group = evidence.len();
            let precision = self.of(nesting, group).map(f64::recip);
            (0..PARAMETERS).for_each(|index| information[(index, index)] += precision[index]);
            let given_parent = information.inverse();
            let own = given_parent.times(&pull);
            if let Some(parent) = nesting.groups[group].parent.map(|parent| &mut evidence[parent]) {
                for row in 0..PARAMETERS {
                    parent.pull[row] += precision[row] * own[row];
                    for column in 0..PARAMETERS {
                        let kept = f64::from(row == column) - given_parent[(row, column)] * precision[column];
                        parent.information[(row, column)] += precision[row] * kept;
                    }
                }
            }
            upwards.push((given_parent, own));
        }
        let mut beliefs: Vec<Belief> = Vec::with_capacity(upwards.len());
        for (group, (given_parent, own)) in upwards.into_iter().rev().enumerate() {
            let mut belief = Belief {
                mean: from_fn(|index| own[index]),
                covariance: given_parent.clone(),
                departure_variance: from_fn(|index| given_parent[(index, index)]),
                given_parent,
            };
            if let Some(parent) = nesting.groups[group].parent {
                belief.inherit(&beliefs[parent], self.of(nesting, group));
            }
            beliefs.push(belief);
        }
        beliefs
    }
}

impl Belief {
    /// How far the parameters follow the parent's.
    pub fn leaning(&self, variances: &Parameters) -> Square {
        Square::from_fn(PARAMETERS, |row, column| self.given_parent[(row, column)] / variances[column])
    }

    fn inherit(&mut self, parent: &Self, variances: &Parameters) {
        let leaning = self.leaning(variances);
        self.mean.iter_mut().zip(leaning.times(&parent.mean)).for_each(|(mean, lent)| *mean += lent);
        let with_parent = leaning.times_transposed(&parent.covariance);
        self.covariance.add(&with_parent.times_transposed(&leaning), 1.0);
        self.departure_variance = from_fn(|index| {
            let at = (index, index);
            self.covariance[at] - 2.0 * with_parent[at] + parent.covariance[at]
        });
    }
}

fn departure<'p>(nesting: &Nesting, group: usize, of: impl Fn(usize) -> &'p Parameters) -> Parameters {
    let parent = nesting.groups[group].parent.map_or(Parameters::default(), |parent| *of(parent));
    from_fn(|parameter| of(group)[parameter] - parent[parameter])
}
