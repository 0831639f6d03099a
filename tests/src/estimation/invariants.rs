//! What must hold of every score, however odd the test.

use proptest::prelude::*;
use proptest::sample::select;
use rand::seq::SliceRandom;
use thetabox::model::Population;
use thetabox::synthetic;
use thetabox_core::format::Likelihood;
use thetabox_core::{Posterior, Response};

use super::cases::{Case, FAMILIES, Family, Item};
use crate::support::seeded;

fn every_case() -> impl Iterator<Item = (&'static Family, Case)> {
    FAMILIES.iter().flat_map(|family| family.cases().map(move |case| (family, case)))
}

fn right_wrong(discrimination: f32, difficulty: f32) -> Item {
    Item { discrimination, steps: [difficulty].into_iter().collect(), guessing: 0.0 }
}

#[test]
fn the_order_of_answers_does_not_reach_the_last_bit_of_the_posterior_mean() {
    for (_, case) in every_case() {
        let mut shuffled = case.clone();
        shuffled.answers.shuffle(&mut synthetic::generator(2, 0));
        assert_eq!(shuffled.posterior().eap(shuffled.responses()), case.posterior().eap(case.responses()));
    }
}

#[test]
fn including_likelihoods_equals_observing_responses() {
    for (_, case) in every_case() {
        let prior = case.population.prior().unwrap();
        let (mut evidence, mut posterior) = (Likelihood::default(), Posterior::new(prior));
        case.responses().for_each(|response| evidence.combine(&Likelihood::of(response, &prior)));
        posterior.include(&evidence);
        assert_eq!(posterior.eap(case.responses()), case.posterior().eap(case.responses()));
    }
}

#[test]
fn ability_never_rises_after_a_wrong_answer_nor_falls_after_a_right_one() {
    for (family, case) in every_case() {
        // A change of grid can outweigh an answer that says next to nothing, and only steep items need one.
        let slack = if family.is_steep() { 2e-3 } else { 1e-6 };
        let responses: Vec<Response> = case.responses().take(60).collect();
        let mut posterior = Posterior::new(case.population.prior().unwrap());
        let mut before = posterior.eap([]).theta;
        for (index, &response) in responses.iter().enumerate() {
            posterior.observe(response);
            let after = posterior.eap(responses[..=index].iter().copied()).theta;
            let astray = match response.score {
                0 => after - before,
                score if score == response.curve.highest_score() => before - after,
                _ => 0.0,
            };
            assert!(astray <= slack, "{}: {response:?} moved θ from {before} to {after}", family.name);
            before = after;
        }
    }
}

#[test]
fn wrong_answers_to_hard_items_only_lower_the_score() {
    let mut case = Case::standard(Vec::new());
    let mut before = case.estimates()[0].theta;
    for index in 0..60_u8 {
        case.answers.push((right_wrong(0.5 + f32::from(index % 5) / 2.0, 2.0 + f32::from(index) / 20.0), 0));
        let after = case.estimates()[0].theta;
        assert!(after <= before, "answer {index}: {before} to {after}");
        before = after;
    }
}

#[test]
fn all_right_is_highest_and_all_wrong_lowest_by_every_method() {
    for (family, case) in every_case() {
        let (worst, best) =
            (case.rescored(|_| 0).estimates(), case.rescored(Item::highest_score).estimates());
        for (method, found) in case.estimates().into_iter().enumerate() {
            let range = worst[method].theta - 1e-4..=best[method].theta + 1e-4;
            assert!(range.contains(&found.theta), "{}, method {method}: {found:?} {range:?}", family.name);
        }
    }
}

#[test]
fn more_answers_than_the_fixed_point_sums_can_hold_are_scored_rightly() {
    // Each pair costs 72 bits everywhere between its two items, and the sums hold 32,768.
    let pair = [(right_wrong(25.0, -0.75), 0), (right_wrong(25.0, 1.25), 1)];
    let answers = pair.iter().cycle().take(4000).cloned().collect();
    let case = Case::standard(answers);
    let ([found, ..], exact) = (case.estimates(), super::reference::posterior(&case));
    assert!((f64::from(found.theta) - exact.mean).abs() < 5e-3, "{found:?} {}", exact.mean);
    assert!((f64::from(found.se) - exact.sd).abs() < 5e-3, "{found:?} {}", exact.sd);
}

/// Any value in a range, but mostly its ends and the values around zero.
fn up_to_the_limits(low: f32, high: f32) -> impl Strategy<Value = f32> {
    let edges = [low, high, 0.0, -0.0, 1e-45, 1e-20, 1.0].map(|edge| edge.clamp(low, high));
    prop_oneof![select(edges.to_vec()), low..=high]
}

fn any_case() -> impl Strategy<Value = Case> {
    let difficulty = || prop_oneof![up_to_the_limits(-1000.0, 1000.0), -5.0_f32..5.0];
    let steps =
        select(vec![1, 1, 2, 15]).prop_flat_map(move |count| prop::collection::vec(difficulty(), count));
    let item = (up_to_the_limits(-25.0, 25.0), steps, up_to_the_limits(0.0, 0.99)).prop_map(
        |(discrimination, steps, guessing)| Item {
            discrimination,
            steps: steps.into_iter().collect(),
            guessing,
        },
    );
    let shape = prop::option::of(prop::collection::vec(up_to_the_limits(-1000.0, 0.0), 96));
    let answers = prop::collection::vec((item, select(vec![0, 0, 1, 1, 2, 7, 15, 255])), 0..8);
    (up_to_the_limits(-100.0, 100.0), up_to_the_limits(0.05, 4.0), shape, answers).prop_map(
        |(mean, sd, shape, answers)| Case {
            population: Population { mean, sd, log_density: shape.into_iter().flatten().collect() },
            humps: None,
            answers,
        },
    )
}

proptest! {
    #![proptest_config(seeded(3000))]

    /// The test profile checks every integer operation for overflow.
    #[test]
    fn whatever_can_be_constructed_gets_a_finite_score(case in any_case(), theta in any::<f32>()) {
        for estimate in case.estimates() {
            prop_assert!(estimate.theta.is_finite() && estimate.se.is_finite() && estimate.se > 0.0, "{estimate:?}");
        }
        for Response { curve, score } in case.responses() {
            prop_assert!((0.0..=1.0).contains(&curve.probability(theta, score)));
            prop_assert!((0.0..f32::MAX).contains(&curve.information(theta)));
        }
    }
}
