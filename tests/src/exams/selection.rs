//! Which item comes next.

use proptest::prelude::*;
use thetabox::model::Parameters;
use thetabox::synthetic;
use thetabox_core::{Bank, Curve, ItemId, ModelKind, Step};

use super::fixtures::*;
use crate::support::seeded;

fn any_item() -> impl Strategy<Value = Parameters> {
    let slope = prop_oneof![Just(1.0_f32), 0.3_f32..3.0, 0.01_f32..25.0];
    let place =
        || prop_oneof![4 => (-3_i8..=3).prop_map(f32::from), 4 => -4.0_f32..4.0, 1 => -60.0_f32..60.0];
    let steps =
        prop_oneof![3 => prop::collection::vec(place(), 1), 1 => prop::collection::vec(place(), 2..6)];
    (slope, steps, prop_oneof![Just(0.0_f32), 0.0_f32..0.9]).prop_map(|(discrimination, steps, guessing)| {
        Parameters {
            discrimination,
            guessing: if steps.len() == 1 { guessing } else { 0.0 },
            difficulties: steps.into_iter().collect(),
        }
    })
}

/// Every open item, by falling information and then by position.
fn full_scan(bank: &Bank<'_>, theta: f32, closed: &[ItemId]) -> Vec<ItemId> {
    let mut open: Vec<_> = bank.items().filter(|item| !closed.contains(item)).collect();
    let information = |item| bank.curve(item).unwrap().information(theta);
    open.sort_by(|&one, &other| information(other).total_cmp(&information(one)));
    open
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn pruning_picks_what_a_full_scan_picks(
        mut items in prop::collection::vec(any_item(), 1..90),
        equal_slopes: bool,
        excluded in prop::collection::vec(0_u16..90, 0..30),
        draws in prop::collection::vec(any::<u8>(), 40),
        randomesque in prop_oneof![Just(1_usize), 1_usize..=16],
    ) {
        if equal_slopes {
            items.iter_mut().for_each(|item| item.discrimination = 1.3);
        }
        let rules = format!("{}exposure.randomesque = {randomesque}", fixed_length(40));
        let bank = bank(Some(&synthetic::model(ModelKind::Gpcm, items)), None, &rules);
        let mut session = start(&bank, draws[0].into());
        let mut closed: Vec<_> = excluded.into_iter().map(ItemId).collect();
        closed.iter().for_each(|&item| session.exclude(item));
        for draw in draws {
            let best = full_scan(&bank, session.estimate().theta, &closed);
            let Step::Ask(item) = session.step() else { prop_assert!(best.is_empty()); break };
            prop_assert!(best.iter().take(randomesque).any(|&one| one == item), "{item:?} among {best:?}");
            session.mark(draw % (bank.curve(item).unwrap().highest_score() + 1)).unwrap();
            closed.push(item);
        }
    }
}

fn first_of(items: [Parameters; 2]) -> &'static str {
    let bank = bank(Some(&synthetic::model(ModelKind::ThreePl, items)), None, UNCAPPED);
    name(&bank, asked(&mut start(&bank, 0)))
}

#[test]
fn information_decides_and_not_nearness() {
    // At θ = 0, a²PQ is 0.0625 for the flat item, and 0.42 and 0.0099 for the steep ones.
    let flat = || Parameters::two_pl(0.5, 0.0);
    assert_eq!(first_of([flat(), Parameters::two_pl(2.0, 1.0)]), "q2");
    assert_eq!(first_of([flat(), Parameters::two_pl(2.0, 3.0)]), "q1");
}

#[test]
fn information_includes_guessing() {
    // a²/4 × (1 − c)/(1 + c) is 0.19 with guessing, against 0.25.
    let guessable = Parameters { guessing: 0.5, ..Parameters::two_pl(1.5, 0.0) };
    assert_eq!(first_of([guessable, Parameters::two_pl(1.0, 0.0)]), "q2");
}

/// Each criterion from its definition, in f64 on a fine grid.
fn exact_merit(rule: &str, curve: Curve<'_>, answered: &[(Curve<'_>, u8)]) -> f64 {
    let grid = || (-120..=120).map(|node| node as f32 / 20.0);
    let chance = |curve: &Curve<'_>, theta, score| f64::from(curve.probability(theta, score));
    let density = |theta: f32| {
        answered.iter().map(|(curve, score)| chance(curve, theta, *score)).product::<f64>()
            * (-0.5 * f64::from(theta).powi(2)).exp()
    };
    let mean = |of: &dyn Fn(f32) -> f64| {
        grid().map(|theta| density(theta) * of(theta)).sum::<f64>() / grid().map(density).sum::<f64>()
    };
    if rule == "posterior-information" {
        return mean(&|theta| curve.information(theta).into());
    }
    let moment = |score, power| mean(&|theta| chance(&curve, theta, score) * f64::from(theta).powi(power));
    let after: f64 = (0..2).map(|score| moment(score, 2) - moment(score, 1).powi(2) / moment(score, 0)).sum();
    mean(&|theta| f64::from(theta).powi(2)) - mean(&f64::from).powi(2) - after
}

#[test]
fn posterior_rules_pick_the_best_by_their_definitions() {
    for rule in ["posterior-information", "posterior-variance"] {
        let bank = typical_bank(60, &format!("{}selection.rule = '{rule}'", fixed_length(8)));
        let (mut session, mut answered) = (start(&bank, 0), Vec::new());
        for score in [1, 1, 0, 1, 0, 0, 1, 1] {
            let item = asked(&mut session);
            let merit = |item| exact_merit(rule, bank.curve(item).unwrap(), &answered);
            let open =
                bank.items().filter(|&item| session.answers().iter().all(|answer| answer.item != item));
            assert!(
                merit(item) > 0.995 * open.map(merit).fold(0.0, f64::max),
                "{rule} after {}",
                answered.len()
            );
            answered.push((bank.curve(item).unwrap(), score));
            session.mark(score).unwrap();
        }
    }
}

#[test]
fn the_cut_score_rule_asks_at_the_cut_whatever_the_answers() {
    let bank =
        typical_bank(60, &format!("{}selection.rule = 'cut-score'\ngrades.pass = 600", fixed_length(6)));
    let mut session = start(&bank, 0);
    play(&mut session, |_| false);
    let asked: Vec<_> = session.answers().iter().map(|answer| answer.item).collect();
    assert_eq!(asked, full_scan(&bank, 1.0, &[])[..6]);
}

#[test]
fn the_fixed_rule_follows_the_table() {
    let bank = typical_bank(4, "selection.rule = 'fixed'");
    let mut session = start(&bank, 9);
    play(&mut session, alternately);
    assert_eq!(names(&bank, &session), ["q1", "q2", "q3", "q4"]);
}
