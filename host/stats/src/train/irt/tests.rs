//! The E-step and the observed information against the likelihood, summed plainly over every node.

use rand::seq::index::sample;
use thetabox_core::ModelKind::{self, Gpcm, Rasch, ThreePl, TwoPl};
use thetabox_files::Progress;
use thetabox_numeric::random::{generator, normal};

use super::ascent::{self, Solution};
use super::problem::Problem;
use super::quadrature::Nodes;
use super::{Role, Specification, cohorts, observed};
use crate::model::Parameters;
use crate::responses::{Attribute, Responses};
use crate::square::{Short, Square};
use crate::synthetic;
use crate::train::{Census, Design, Grouping, Parts};

/// Two groups. A third of the examinees sit one booklet, and the others get as many items at random.
fn responses(kind: ModelKind, examinees: usize, items: usize, answered: usize) -> Responses {
    let (random, dealer) = (&mut generator(1, 0), &mut generator(2, 0));
    let item = |item: usize| Parameters {
        discrimination: 1.0 + (item % 3) as f32 / 2.0,
        difficulties: (0..if kind == Gpcm { 1 + item % 3 } else { 1 })
            .map(|_| normal(random, 0.0, 0.7))
            .collect(),
        guessing: if kind == ThreePl { 0.2 } else { 0.0 },
    };
    let truth = synthetic::model(kind, (0..items).map(item));
    let abilities: Vec<f32> = (0..examinees).map(|row| normal(random, (row % 2) as f32, 1.0)).collect();
    let given = |row: usize| {
        let mut items =
            sample(dealer, if row.is_multiple_of(3) { answered } else { items }, answered).into_vec();
        items.sort_unstable();
        items
    };
    let (levels, of_row) = (vec!["a".into(), "b".into()], (0..examinees as u32).map(|row| row % 2).collect());
    let responses = synthetic::responses(&truth, &abilities, given, random).unwrap();
    responses.with_attribute(Attribute { name: Attribute::GROUP.into(), levels, of_row })
}

fn with_solution(kind: ModelKind, responses: &Responses, check: impl Fn(&Problem<'_>, &Solution<'_>)) {
    let census = Census::take(responses, kind).unwrap();
    let parts = Parts::find(responses, &census.varies, &[]);
    let specification = Specification {
        kind,
        common_slope: (kind == Rasch).then_some(1.0),
        responses,
        score_counts: &census.score_counts,
        design: &Design::new(responses, &parts, &Grouping::Auto, None, false).unwrap(),
        assume: None,
        priors: true,
        guessing_prior: None,
        anchored_population: None,
        most_joint_unknowns: usize::MAX,
    };
    let roles = vec![Role::Ordinary; responses.items().len()];
    let cohorts = cohorts(&specification, &roles);
    let problem = Problem::new(&specification, &roles, &cohorts);
    check(&problem, &ascent::maximise(&problem, &Progress::Hidden.task("", None)).unwrap());
}

fn log_likelihood(problem: &Problem<'_>, solution: &Solution<'_>, x: &[f64]) -> f64 {
    let mut total = 0.0;
    for (group, cohort) in problem.cohorts.iter().enumerate() {
        let (nodes, mut chances) =
            (Nodes::of(problem, x, group, &solution.quadrature), vec![0.0; cohort.rows.len()]);
        let density = |z: &f64| (-0.5 * z * z).exp();
        let all: f64 = solution.quadrature.nodes.iter().map(density).sum();
        for (z, theta) in solution.quadrature.nodes.iter().zip(nodes.abilities) {
            let by_score = |item: usize| {
                let item = problem.layout(item).at(x);
                let logit = |score: usize| {
                    item.intercepts[..score].iter().map(|e| item.slope * theta + e).sum::<f64>()
                };
                let odds = Short::from_iter((0..=item.intercepts.len()).map(|score| logit(score).exp()));
                let guessing = item.guessing.unwrap_or(0.0);
                let chance = |score: usize| {
                    guessing * score as f64 + (1.0 - guessing) * odds[score] / odds.iter().sum::<f64>()
                };
                Short::from_iter((0..odds.len()).map(chance))
            };
            let items = Vec::from_iter((0..problem.items.len()).map(by_score));
            for (chance, &row) in chances.iter_mut().zip(&cohort.rows) {
                let answers = problem.specification.responses.row(row as usize).iter();
                *chance += density(z) / all
                    * answers.map(|(item, score)| items[item][usize::from(score)]).product::<f64>();
            }
        }
        total += chances.iter().map(|chance| chance.ln()).sum::<f64>();
    }
    total
}

/// The log-likelihood with some unknowns moved from the solution.
fn moved(problem: &Problem<'_>, solution: &Solution<'_>, moves: &[(usize, f64)]) -> f64 {
    let mut x = solution.x.clone();
    moves.iter().for_each(|&(unknown, step)| x[unknown] += step);
    log_likelihood(problem, solution, &x)
}

#[test]
fn skipping_the_tails_of_narrow_posteriors_changes_neither_likelihood_nor_gradient() {
    for kind in [TwoPl, ThreePl, Gpcm] {
        with_solution(kind, &responses(kind, 1200, 100, 70), |problem, solution| {
            assert!(solution.quadrature.width() > 3);
            let expected = moved(problem, solution, &[]);
            assert!((solution.evidence.log_likelihood / expected - 1.0).abs() < 1e-7, "{kind:?}");
            for unknown in [0, 1, problem.first_shared - 1] {
                let rise = (moved(problem, solution, &[(unknown, 1e-6)]) - expected) / 1e-6;
                assert!((solution.evidence.gradient[unknown] - rise).abs() < 2e-3, "{kind:?}, {unknown}");
            }
        });
    }
}

#[test]
fn the_observed_information_is_the_likelihoods_curvature() {
    const STEP: f64 = 1e-4;
    for kind in [Rasch, TwoPl, ThreePl, Gpcm] {
        with_solution(kind, &responses(kind, 200, 8, 6), |problem, solution| {
            let free = Vec::from_iter((0..solution.x.len()).filter(|&unknown| !problem.fixed[unknown]));
            let height = |moves: &[(usize, f64)]| moved(problem, solution, moves);
            let (centre, sides) =
                (height(&[]), Vec::from_iter(free.iter().map(|&one| height(&[(one, STEP)]))));
            let mut expected = Square::from_fn(free.len(), |row, column| {
                let both = || height(&[(free[row], STEP), (free[column], STEP)]);
                if row < column {
                    0.0
                } else {
                    (sides[row] + sides[column] - centre - both()) / (STEP * STEP)
                }
            });
            // A ridge stands in for the priors and the scale's constraints.
            let mut found = observed::information(problem, solution);
            for row in 0..free.len() {
                expected[(row, row)] += 5.0;
                found.add(row, row, 5.0);
            }
            let vectors =
                Vec::from_iter((1..free.len()).map(|row| Short::from_iter([(row - 1, 1.0), (row, 0.5)])));
            let covariance = expected.try_inverse().unwrap();
            for (found, vector) in found.factor().unwrap().variances(&vectors).into_iter().zip(&vectors) {
                // On six answers, four polynomials miss a little of a steep item's missing information.
                let ratio = found / covariance.between(vector, vector);
                assert!((0.97..1.005).contains(&ratio), "{kind:?}, {vector:?}: {ratio}");
            }
        });
    }
}
