//! Which passages an exam takes, and how many questions on each.

use proptest::prelude::*;
use thetabox_core::{Capability, StopReason};

use super::fixtures::*;
use crate::exams::fixtures::{UNCAPPED, asked, fixed_length, name, start};
use crate::support::seeded;

fn count(items: &[usize], has: impl Fn(usize) -> bool) -> usize {
    items.iter().filter(|&&item| has(item)).count()
}

#[test]
fn twenty_questions_take_at_most_six_passages() {
    for sizes in
        [vec![5; 40], vec![4; 20], vec![12; 10], [1, 2, 3, 12].repeat(8), [0, 0, 1, 2, 3, 5, 12].repeat(6)]
    {
        let reading = Reading::of(&sizes);
        for exam in exams(&reading.bank(&fixed_length(20)), 200) {
            let visits = reading.visits(&exam);
            assert!(exam.len() == 20 && (1..=6).contains(&visits.len()), "{sizes:?}: {visits:?}");
            let size = |visit: &[usize]| sizes[reading.passages[visit[0]].unwrap()];
            assert!(
                visits.iter().all(|it| (size(it).min(3)..=6).contains(&it.len())),
                "{sizes:?}: {visits:?}"
            );
        }
    }
}

#[test]
fn it_adapts_between_passages_and_within_one() {
    let mut reading = Reading::of(&[7; 3]);
    // The passages are centred on −2, 0 and 2, and each spans 1.5 either side.
    let curve = |item: usize| (1.5, 2.0 * (item / 7) as f32 - 2.0 + 0.5 * (item % 7) as f32 - 1.5);
    reading.model = crate::exams::fixtures::two_pl((0..21).map(curve));
    let bank = reading.bank(&(fixed_length(6) + "passages = { min_questions = 3, max_questions = 3 }"));
    let [weak, able] = [0, 1].map(|score| {
        let mut session = start(&bank, 1);
        crate::exams::fixtures::play(&mut session, |_| score == 1);
        positions(&bank, &session)
    });
    assert!(weak[0] == 10 && weak[1..3].iter().all(|it| (7..10).contains(it)) && weak[3] < 7, "{weak:?}");
    assert!(able[0] == 10 && able[1..3].iter().all(|it| (11..14).contains(it)) && able[3] >= 14, "{able:?}");
}

#[test]
fn the_blueprint_is_met_whether_topics_follow_passages_or_cut_across_them() {
    type Topic = fn(usize, Option<usize>) -> usize;
    let layouts: [(Vec<usize>, Topic); 3] = [
        (vec![6; 30], |_, passage| passage.unwrap() % 3),
        (vec![6; 30], |item, _| item * item / 7 % 3),
        ([0, 0, 5].repeat(20), |item, passage| passage.map_or(2, |_| item % 2)),
    ];
    for (layout, (sizes, topic)) in layouts.into_iter().enumerate() {
        let reading = Reading::of(&sizes).with_topics(topic);
        let counts =
            |exam: &[usize]| [0, 1, 2].map(|at| count(exam, |it| topic(it, reading.passages[it]) == at));
        let topics = "topics = { t0 = 0.4, t1 = 0.3, t2 = 0.3 }";
        let mut exact = 0;
        for exam in exams(&reading.bank(&(fixed_length(20) + topics)), 100) {
            let visits = reading.visits(&exam);
            assert!(counts(&exam).iter().zip([8, 6, 6]).all(|(count, share)| count.abs_diff(share) <= 1));
            exact += usize::from(counts(&exam) == [8, 6, 6]);
            assert!(visits.len() <= 6 && visits.iter().all(|it| it.len() >= 3), "{layout}: {visits:?}");
        }
        assert!(exact >= 90, "{layout}: {exact}");
        let early = exams(&reading.bank(&format!("{UNCAPPED}stop.se = 0.4\n{topics}")), 100);
        assert!(early.iter().filter(|exam| exam.len() < 25).count() > 50, "{layout}");
        for exam in early {
            let gaps = counts(&exam)
                .into_iter()
                .zip([0.4, 0.3, 0.3])
                .map(|(n, it)| n as f64 - it * exam.len() as f64);
            assert!(gaps.map(f64::abs).all(|gap| gap < 1.001), "{layout}: {:?}", counts(&exam));
            assert!(reading.visits(&exam).iter().all(|it| it.len() >= 3), "{layout}: {exam:?}");
        }
    }
}

#[test]
fn shares_that_are_not_whole_leave_no_passage_short() {
    let reading = Reading::of(&[5; 30]).with_topics(|_, passage| passage.unwrap() % 3);
    let bank = reading.bank(&(fixed_length(20) + "topics = { t0 = 0.333, t1 = 0.333, t2 = 0.333 }"));
    for exam in exams(&bank, 100) {
        let visits = reading.visits(&exam);
        assert!(visits.len() == 6 && visits.iter().all(|visit| visit.len() >= 3), "{visits:?}");
        assert!((0..3).all(|topic| (6..=7).contains(&count(&exam, |item| item / 5 % 3 == topic))));
    }
}

#[test]
fn enemies_are_kept_apart_and_leave_a_passage_its_least() {
    // In each passage the first item is the enemy of the next three, and the last is that of the next passage's.
    let within = (0..20).flat_map(|passage| (1..4).map(move |other| (5 * passage, 5 * passage + other)));
    let pairs: Vec<_> = within.chain((0..19).map(|passage| (5 * passage + 4, 5 * passage + 9))).collect();
    let reading = Reading::of(&[5; 20]).with_enemies(pairs.clone());
    for exam in exams(&reading.bank(&fixed_length(16)), 200) {
        assert!(
            exam.len() == 16 && !pairs.iter().any(|(one, other)| exam.contains(one) && exam.contains(other))
        );
        assert!(reading.visits(&exam).iter().all(|visit| visit.len() >= 3), "{exam:?}");
    }
}

#[test]
fn a_passage_keeps_to_the_cap_on_exposure() {
    let reading = Reading::of(&[[8; 20], [0; 20]].concat());
    let sittings = exams(&reading.bank("stop = { max_items = 12, se = 0 }\nexposure.max_rate = 0.25"), 2000);
    let unit = |item: usize| reading.passages[item].unwrap_or(item);
    let share = |of| {
        sittings.iter().filter(|exam| exam.iter().any(|&it| unit(it) == unit(of))).count() as f64 / 2000.0
    };
    let highest = (0..180).map(share).fold(0.0, f64::max);
    assert!((0.2..0.28).contains(&highest), "{highest}");
}

#[test]
fn a_second_sitting_takes_other_passages_while_there_are_any() {
    for (passages, repeats) in [(12, false), (3, true)] {
        let reading = Reading::of(&vec![12; passages]);
        let bank = reading.bank(&fixed_length(12));
        let (mut first, mut second) = (start(&bank, 1), start(&bank, 2));
        let before = sit(&bank, &mut first, 1);
        first.answers().iter().for_each(|answer| second.exclude(answer.item));
        let after = sit(&bank, &mut second, 1);
        assert!(after.len() == 12 && after.iter().all(|item| !before.contains(item)));
        assert_eq!(after.iter().any(|item| before.iter().any(|old| old / 12 == item / 12)), repeats);
    }
}

#[test]
fn a_timeout_forfeits_the_rest_of_the_passage_and_then_whole_passages() {
    let reading = Reading::of(&[5; 20]);
    let bank = reading.bank(&format!("minutes = 1\n{}", fixed_length(20)));
    let mut session = start(&bank, 1);
    asked(&mut session);
    session.mark(1).unwrap();
    session.tick(60);
    let mut items = positions(&bank, &session);
    let receipt = session.finish("x").unwrap();
    items.extend(receipt.forfeited.iter().map(|&item| name(&bank, item)[1..].parse::<usize>().unwrap() - 1));
    assert_eq!((receipt.outcome.stop_reason, items.len()), (StopReason::Time, 20));
    assert!(reading.visits(&items).iter().all(|visit| visit.len() >= 3));
}

#[test]
fn a_fixed_form_keeps_its_order_and_needs_nothing_new_without_dependence() {
    for (variance, needs) in [(0.0, false), (0.5, true)] {
        let bank = Reading::of(&[3, 0, 12, 1]).with_variance(variance).bank("selection.rule = 'fixed'");
        assert_eq!((&exams(&bank, 1)[0], bank.needs(Capability::Passages)), (&Vec::from_iter(0..17), needs));
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_bank_gives_whole_passages_and_resumes_alike(
        sizes in prop::collection::vec(prop::sample::select(vec![0, 0, 1, 2, 3, 5, 12]), 20..30),
        pretest in prop::collection::vec(0..20_usize, 0..6),
        rule in prop::sample::select(vec!["information", "posterior-variance"]),
    ) {
        let reading = Reading::of(&sizes).with_pretest(pretest).with_variance(0.4);
        let bank = reading.bank(&format!("{UNCAPPED}stop = {{ max_items = 10, min_items = 4, se = 0.6 }}\nselection.rule = '{rule}'"));
        for seed in 0..10 {
            let mut original = start(&bank, seed);
            reading.visits(&sit(&bank, &mut original, seed));
            for (cut, next) in original.answers().iter().enumerate() {
                let mut resumed = start(&bank, seed);
                original.answers()[..cut].iter().for_each(|&answer| resumed.restore(answer).unwrap());
                prop_assert_eq!(asked(&mut resumed), next.item);
            }
        }
    }
}
