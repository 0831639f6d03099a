//! Topics, enemies and pretest items.

use std::collections::HashSet;

use proptest::prelude::*;
use thetabox_core::{Step, StopReason};

use super::fixtures::*;
use crate::support::seeded;

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_topic_is_within_one_item_at_every_length(
        weights in prop_oneof![Just(vec![90_u32, 5, 5]), prop::collection::vec(1_u32..30, 1..8)],
        script: u64,
    ) {
        let shares: Vec<f64> = weights.iter().map(|&weight| f64::from(weight) / f64::from(weights.iter().sum::<u32>())).collect();
        let topics: String = shares.iter().enumerate().map(|(topic, share)| format!("topics.t{topic} = {share}\n")).collect();
        let items = 40 * shares.len();
        let bank = bank(Some(&typical(items)), Some(&sheet(items, shares.len())), &(fixed_length(40) + &topics));
        let (mut session, mut counts) = (start(&bank, 0), vec![0.0; shares.len()]);
        for length in 1..=40 {
            let number: usize = name(&bank, asked(&mut session))[1..].parse().unwrap();
            counts[(number - 1) % shares.len()] += 1.0;
            session.mark((script >> length & 1) as u8).unwrap();
            for (count, share) in counts.iter().zip(&shares) {
                prop_assert!((count - share * f64::from(length)).abs() <= 1.001, "{counts:?} of {shares:?}");
            }
        }
    }
}

#[test]
fn a_topic_emptied_by_exclusions_ends_the_exam_but_never_before_min_items() {
    for (min_items, length) in [(2, 2), (6, 6)] {
        let rules = format!(
            "{UNCAPPED}stop = {{ min_items = {min_items}, max_items = 10, se = 0 }}\ntopics = {{ t0 = 0.5, t1 = 0.5 }}"
        );
        let bank = bank(Some(&typical(20)), Some(&sheet(20, 2)), &rules);
        let mut session = start(&bank, 0);
        bank.items().filter(|&item| bank.topic_of(item) == Some(0)).for_each(|item| session.exclude(item));
        assert_eq!(play(&mut session, alternately), StopReason::NoItemLeft);
        assert_eq!(session.answers().len(), length);
    }
}

#[test]
fn enemies_never_meet_whichever_names_the_other() {
    let mut questions = sheet(20, 1);
    for item in (0..20).step_by(2) {
        questions.items[item].enemies = vec![format!("q{}", item + 2)];
    }
    let bank = bank(Some(&typical(20)), Some(&questions), &fixed_length(15));
    for script in 0..20 {
        let mut session = start(&bank, 0);
        assert_eq!(play(&mut session, |answered| script >> answered & 1 == 1), StopReason::NoItemLeft);
        let pairs: HashSet<_> =
            names(&bank, &session).iter().map(|name| (name[1..].parse::<u8>().unwrap() - 1) / 2).collect();
        assert_eq!((pairs.len(), session.answers().len()), (10, 10));
    }
    let too_long = format!("{UNCAPPED}stop = {{ min_items = 11, max_items = 15 }}");
    assert_refused(try_pack(Some(&typical(20)), Some(&questions), &too_long), &["enemies", "min_items"]);
}

#[test]
fn pretest_items_are_spread_recorded_and_never_scored() {
    let mut questions = sheet(36, 1);
    questions.items[30..].iter_mut().for_each(|row| row.pretest = true);
    let bank =
        bank(Some(&typical(30)), Some(&questions), &(fixed_length(12) + "selection.pretest_items = 3"));
    let (mut places, mut seen, mut scores) = (HashSet::new(), HashSet::new(), HashSet::new());
    for sitting in 0..60 {
        let (mut session, mut scored, mut pretested) = (start(&bank, sitting), 0, 0);
        while let Step::Ask(item) = session.step() {
            if bank.is_scored(item) {
                session.choose(scored % 2).unwrap();
                scored += 1;
            } else {
                assert_eq!(scored / 4, pretested, "one in each third");
                session.choose((sitting % 2) as u8).unwrap();
                places.insert(scored);
                seen.insert(name(&bank, item));
                pretested += 1;
            }
        }
        let receipt = session.finish("x").unwrap();
        assert_eq!((receipt.answers.len(), receipt.report::<0>(&bank).unwrap().answered), (15, 12));
        scores.insert(receipt.outcome.estimate.theta.to_bits());
    }
    assert_eq!((places.len(), seen.len(), scores.len()), (12, 6, 1));
}
