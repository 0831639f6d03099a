//! Stopping, time, resuming and the order of options.

use std::collections::HashMap;

use thetabox_core::{Error, ItemId, Step, StopReason, session};

use super::fixtures::*;

#[test]
fn sixty_questions_of_a_thousand_items_fit_a_kibibyte() {
    assert!(size_of::<session!('_, questions: 60, items: 1024, width: 0)>() <= 1024);
}

#[test]
fn a_bank_too_large_for_the_device_is_refused_with_both_sizes() {
    let bank = typical_bank(40, UNCAPPED);
    assert_eq!(
        <session!('_, questions: 64, items: 32, width: 0)>::check(&bank),
        Err(Error::TooManyItems { needed: 40, capacity: 32 })
    );
    assert_eq!(
        <session!('_, questions: 20, items: 40, width: 0)>::check(&bank),
        Err(Error::ExamTooLong { needed: 30, capacity: 20 })
    );
}

#[test]
fn the_estimate_follows_the_answer_even_when_every_item_is_hard() {
    let bank = bank(
        Some(&two_pl((0..30).map(|item| (0.8 + item as f32 / 10.0, 2.0 + item as f32 / 15.0)))),
        None,
        &fixed_length(30),
    );
    for score in [0, 1] {
        let mut session = start(&bank, 0);
        while let Step::Ask(_) = session.step() {
            let before = session.estimate().theta;
            session.mark(score).unwrap();
            let change = session.estimate().theta - before;
            assert!(if score == 0 { change <= 0.0 } else { change >= 0.0 }, "{change} after {score}");
        }
    }
}

#[test]
fn each_reason_to_stop_is_recorded() {
    let stops = |items, rules: &str, is_right: fn(usize) -> bool| {
        let bank = typical_bank(items, &format!("{UNCAPPED}{rules}"));
        let mut session = start(&bank, 0);
        let reason = play(&mut session, is_right);
        let mut asked = names(&bank, &session);
        asked.sort_unstable();
        asked.dedup();
        assert_eq!(session.finish("x").unwrap().outcome.stop_reason, reason);
        (reason, asked.len())
    };
    assert_eq!(stops(50, "stop = { max_items = 12, se = 0 }", alternately), (StopReason::Length, 12));
    assert_eq!(stops(14, "stop = { max_items = 20, se = 0 }", alternately), (StopReason::NoItemLeft, 14));
    assert_eq!(stops(50, "stop = { min_items = 9, se = 0.9 }", alternately), (StopReason::Precision, 9));
    assert_eq!(stops(50, "stop.confidence = '95%'\ngrades.pass = 500", |_| true), (StopReason::Grade, 10));
    assert_eq!(
        stops(50, "stop = { se = 0, min_information = 50 }", alternately),
        (StopReason::NoUsefulItem, 10)
    );
}

#[test]
fn steep_items_do_not_stop_the_exam_before_min_items() {
    let bank = bank(Some(&two_pl((0..20).map(|item| (15.0, item as f32 / 10.0 - 1.0)))), None, UNCAPPED);
    let mut session = start(&bank, 0);
    asked(&mut session);
    session.mark(1).unwrap();
    // By quadrature in SciPy: the posterior is nearly a half-normal, whose mean is 0.798 and SD 0.603.
    assert!(
        (session.estimate().theta - 0.792).abs() < 0.002 && (session.estimate().se - 0.610).abs() < 0.002
    );
    assert_eq!((play(&mut session, alternately), session.answers().len()), (StopReason::Precision, 10));
}

#[test]
fn time_runs_one_way_and_extra_time_resumes_the_same_question() {
    let bank = typical_bank(20, &format!("minutes = 2\n{UNCAPPED}"));
    let mut session = start(&bank, 0);
    let first = asked(&mut session);
    session.tick(100);
    session.tick(5);
    assert_eq!(session.seconds_left(), Some(20));
    session.tick(120);
    assert_eq!((session.step(), session.choose(0)), (Step::Stop(StopReason::Time), Err(Error::TimeUp)));
    assert_eq!(session.clone().finish("x").unwrap().outcome.stop_reason, StopReason::Time);
    session.add_time(30);
    assert_eq!((session.step(), session.choose(0)), (Step::Ask(first), Ok(())));
}

#[test]
fn restored_answers_resume_at_the_same_question_and_reach_the_same_result() {
    let bank = typical_bank(60, "minutes = 9\nstop.max_items = 6\ntopics = { t0 = 0.4, t1 = 0.3, t2 = 0.3 }");
    let mut original = start(&bank, 5);
    while let Step::Ask(item) = original.step() {
        let mut resumed = start(&bank, 5);
        original.answers().iter().for_each(|&answer| resumed.restore(answer).unwrap());
        assert_eq!(resumed.step(), Step::Ask(item));
        assert_eq!(resumed.finish("x"), original.clone().finish("x"));
        original.choose(original.answers().len() as u8 % 3).unwrap();
    }
    let first = original.answers()[0];
    assert_eq!(original.restore(first), Err(Error::NoSuchItem(first.item.0)));
    assert_eq!(
        original.restore(thetabox_core::Answer { item: ItemId(60), ..first }),
        Err(Error::NoSuchItem(60))
    );
}

#[test]
fn options_take_every_order_equally_and_none_of_the_above_stays_last() {
    let bank = typical_bank(3, UNCAPPED);
    let mut counts = HashMap::new();
    for sitting in 0..6000 {
        *counts
            .entry(start(&bank, sitting).option_order(ItemId(1), &bank.question(ItemId(1)).unwrap()))
            .or_insert(0) += 1;
    }
    assert_eq!(counts.len(), 6);
    assert!(counts.iter().all(|(order, count)| order[3] == 3 && (900..1100).contains(count)), "{counts:?}");
    for rules in ["selection.shuffle_options = false", "language = 'sw'"] {
        let bank = typical_bank(3, rules);
        assert!((0..20).all(|sitting| {
            start(&bank, sitting).option_order(ItemId(1), &bank.question(ItemId(1)).unwrap()) == [0, 1, 2, 3]
        }));
    }
}
