//! Topic scores and remarks, for examinees whose ability on each topic is known.

use thetabox::Progress;
use thetabox::score::score;
use thetabox::synthetic::{draw_score, generator};
use thetabox::tables::ResponsesBuilder;
use thetabox::topics::{Remark, TopicScore, score_topics};
use thetabox_core::Method;

use super::{drawn, mean};
use crate::exams::fixtures::typical;
use crate::support::assert_near;

/// `ability` takes an examinee and a topic.
fn scored(
    items: usize,
    topics: usize,
    examinees: usize,
    ability: impl Fn(usize, usize) -> f32,
) -> Vec<Vec<TopicScore>> {
    let (model, random) = (typical(items), &mut generator(1, 0));
    let mut builder = ResponsesBuilder::new(model.items.iter().map(|known| known.item.clone()).collect());
    for row in 0..examinees {
        let answer = |item: usize| {
            draw_score(random, &model.items[item].curve().unwrap(), ability(row, item % topics))
        };
        builder.push(&row.to_string(), (0..items).map(answer).enumerate());
    }
    let (responses, topics) = (builder.finish(), Vec::from_iter((0..items).map(|item| Some(item % topics))));
    let scores = score(&model, &responses, Method::Eap, Progress::Hidden).unwrap();
    let overall = Vec::from_iter(scores.iter().map(|score| score.estimate));
    score_topics(&model, &responses, &topics, &overall, Progress::Hidden).unwrap()
}

#[test]
fn at_most_5_in_100_with_even_abilities_get_a_remark() {
    for (items, topics, centre) in [(20, 2, 0.0), (24, 8, 0.0), (60, 4, 0.0), (60, 4, -1.5), (60, 4, 1.5)] {
        let abilities = drawn(2000, centre, 0.8, 1);
        let scores = scored(items, topics, 2000, |row, _| abilities[row]);
        let remarked = mean(scores.iter().map(|own| own.iter().any(|topic| topic.remark.is_some())));
        assert!(remarked <= 0.05, "{items} items in {topics} topics at {centre}: {remarked}");
    }
}

#[test]
fn a_real_weakness_is_named() {
    let abilities = drawn(600, 0.5, 0.7, 1);
    let scores = scored(60, 4, 600, |row, topic| abilities[row] - 2.0 * f32::from(topic == row % 4));
    let named = scores.iter().enumerate().map(|(row, own)| own[row % 4].remark == Some(Remark::Weakness));
    assert!(mean(named) > 0.6);
}

#[test]
fn intervals_hold_the_ability_on_each_topic() {
    let (general, own) = (drawn(1500, 0.0, 0.9, 1), drawn(6000, 0.0, 0.45, 2));
    let ability = |row: usize, topic: usize| general[row] + own[4 * row + topic];
    let scores = scored(32, 4, 1500, ability);
    let errors = scores.iter().enumerate().flat_map(|(row, own)| {
        own.iter().map(move |it| (it.estimate.theta - ability(row, it.topic), it.estimate.se))
    });
    assert_near(mean(errors.map(|(error, se)| error.abs() < 1.96 * se)), 0.95, 0.02, "the coverage");
}
