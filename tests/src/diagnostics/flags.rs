//! Faults that were planted are found, and sound items are left alone.

use proptest::prelude::*;
use thetabox::diagnose::{Concern, Design, DifMethod, Options, diagnose};
use thetabox::synthetic::{self, generator};
use thetabox::{Progress, train};
use thetabox_core::ModelKind;

use super::data::*;
use crate::support::seeded;

#[test]
fn a_sound_test_has_no_findings_though_its_groups_differ() {
    for seed in 0..4 {
        let (model, theta) = (mixed_bank(25, seed), abilities(3000, seed, |row| (row % 2) as f32 - 0.5));
        let found = diagnosis(&model, &in_two_groups(complete(&model, 3000, |row, _| theta[row])));
        assert_eq!(found.findings, []);
        assert!(found.dif[0].comparisons.iter().all(|found| found.method == DifMethod::MantelHaenszel));
    }
}

#[test]
fn s_x2_keeps_its_level_when_an_abler_class_sits_another_form() {
    let mut chances = Vec::new();
    for seed in 0..5 {
        let (model, theta) =
            (mixed_bank(40, seed), abilities(2000, seed, |row| 1.6 * (row % 2) as f32 - 0.8));
        let form = |row: usize| if row.is_multiple_of(2) { 0..25 } else { 15..40 };
        let found =
            diagnosis(&model, &synthetic::responses(&model, &theta, form, &mut generator(seed, 5)).unwrap());
        assert_eq!((found.forms.len(), &found.findings[..]), (2, &[][..]));
        chances.extend(found.items.iter().map(|item| item.s_x2.unwrap().p));
    }
    assert_close(chances.iter().sum::<f64>() / 200.0, 0.5, 0.06);
    assert!(chances.iter().filter(|&&p| p < 0.05).count() <= 18);
}

#[test]
fn misfit_and_dif_are_found_on_a_fixed_form() {
    let (model, theta) = (mixed_bank(30, 1), abilities(3000, 1, |row| -0.7 * (row % 2) as f32));
    let responses = complete(&model, 3000, |row, item| match item {
        1 => 1.0 - theta[row].abs(),
        5 | 9 if row % 2 == 1 => theta[row] - 0.8,
        _ => theta[row],
    });
    let found = diagnosis(&model, &in_two_groups(responses));
    assert!(flagged(&found, Concern::Misfit).contains(&"q2"));
    assert!(found.items[1].s_x2.unwrap().p < 1e-6);
    let unfair: Vec<_> = flagged(&found, Concern::Dif).into_iter().filter(|&item| item != "q2").collect();
    assert_eq!(unfair, ["q6", "q10"]);
    assert!(found.flags()["q6"].contains("harder for group “odd” than for “even”"));
}

#[test]
fn a_pair_that_shares_a_secret_is_found() {
    let (model, theta, secret) =
        (mixed_bank(25, 2), abilities(2000, 2, |_| 0.0), abilities(2000, 3, |_| 0.0));
    let responses =
        complete(&model, 2000, |row, item| theta[row] + if item < 2 { 2.0 * secret[row] } else { 0.0 });
    assert_eq!(flagged(&diagnosis(&model, &responses), Concern::Dependence), ["q1", "q2"]);
}

#[test]
fn two_subjects_in_one_test_are_told_apart() {
    let (model, first, other) = (mixed_bank(30, 2), abilities(1500, 2, |_| 0.0), abilities(1500, 3, |_| 0.0));
    let responses =
        complete(
            &model,
            1500,
            |row, item| if item < 15 { first[row] } else { 0.4 * first[row] + 0.9 * other[row] },
        );
    let found = diagnosis(&model, &responses);
    assert!(found.findings.iter().any(|finding| finding.concern == Concern::Dimensions));
    for side in &found.forms[0].contrast.as_ref().unwrap().sides {
        let in_first = side.iter().filter(|name| name[1..].parse::<u32>().unwrap() <= 15).count();
        assert!(side.len() > 4 && (in_first == 0 || in_first == side.len()), "{side:?}");
    }
}

#[test]
fn adaptive_exams_flag_few_sound_items() {
    let (model, theta) = (mixed_bank(150, 3), abilities(4000, 3, |row| (row % 2) as f32 - 0.2));
    let responses = in_two_groups(adaptive(&model, 4000, 20, |row, _| theta[row]));
    let found = diagnosis(&model, &responses);
    assert_eq!(found.design, Design::Adaptive);
    assert!(found.items.iter().all(|item| item.s_x2.is_none() && item.item_rest.is_none()));
    let tested = found.items.iter().filter(|item| item.theta_fit.is_some()).count();
    assert!(tested > 60 && found.dif[0].comparisons.len() > 50);
    assert!(found.flags().is_empty(), "{:?}", found.findings);
}

#[test]
fn adaptive_exams_flag_few_items_of_a_bank_with_calibration_error() {
    let pool = (0..120).map(|item| {
        thetabox::model::Parameters::two_pl(0.8 + (item % 7) as f32 / 6.0, (item as f32 - 60.0) / 30.0)
    });
    let (truth, theta) = (synthetic::model(ModelKind::TwoPl, pool), abilities(4000, 4, |_| 0.0));
    let pretest = complete(&truth, 500, |row, _| theta[row]);
    let model = train::train(&pretest, &train::Options::default(), Progress::Hidden).unwrap();
    // The ability at which the calibrated curve gives the true curve's chance.
    let responses = adaptive(&model, 4000, 20, |row, item| {
        let (real, fitted) = (truth.items[item].curve().unwrap(), model.items[item].curve().unwrap());
        fitted.difficulty()
            + real.discrimination() * (theta[row] - real.difficulty()) / fitted.discrimination()
    });
    let found = diagnosis(&model, &in_two_groups(responses));
    let tested = found.items.iter().filter(|item| item.theta_fit.is_some()).count();
    assert!(20 * found.flags().len() <= tested, "{:?}", found.findings);
}

#[test]
fn a_model_trained_on_adaptive_exams_has_few_flags() {
    let (mut truth, theta) = (mixed_bank(100, 5), abilities(2500, 5, |_| 0.0));
    truth.items.retain(|known| known.item.highest_score() == 1);
    truth.items.iter_mut().for_each(|known| known.parameters.as_mut().unwrap().guessing = 0.0);
    let responses = in_two_groups(adaptive(&truth, 2500, 20, |row, _| theta[row]));
    let model = train::train(&responses, &train::Options::default(), Progress::Hidden).unwrap();
    let found = diagnosis(&model, &responses);
    let seen: Vec<_> = found.items.iter().filter(|item| item.answered >= 30).collect();
    let flags = seen.iter().filter(|item| found.flags().contains_key(item.item.as_str())).count();
    assert!(seen.len() > 40 && 20 * flags <= seen.len(), "{:?}", found.findings);
}

#[test]
fn adaptive_exams_show_a_leak_a_flat_item_and_dif() {
    let (model, theta) = (mixed_bank(150, 3), abilities(4000, 3, |row| 0.5 * (row % 2) as f32));
    let sound = diagnosis(&model, &adaptive(&model, 500, 20, |row, _| theta[row]));
    let mut busy = (0..150).filter(|&item| sound.items[item].answered > 125);
    let [leaked, flat, unfair] = [(); 3].map(|()| busy.next().unwrap());
    let responses = adaptive(&model, 4000, 20, |row, item| match item {
        _ if item == leaked => theta[row] + 0.7,
        _ if item == flat => 0.2 * theta[row] + 0.8 * model.items[item].curve().unwrap().difficulty(),
        _ if item == unfair => theta[row] + 0.3 - 0.6 * (row % 2) as f32,
        _ => theta[row],
    });
    let found = diagnosis(&model, &in_two_groups(responses));
    let name = |item: usize| model.items[item].item.name.as_str();
    assert_eq!(flagged(&found, Concern::Misfit), [name(leaked), name(flat)]);
    assert!(flagged(&found, Concern::Dif).contains(&name(unfair)));
    assert!(found.flags().len() == 3, "{:?}", found.findings);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_small_table_gives_a_report(items in 1_usize..9, examinees in 1_usize..80, gaps in 2_usize..40, seed: u64) {
        let (model, theta) = (mixed_bank(items, seed), abilities(examinees, seed, |_| (seed % 9) as f32 - 4.0));
        let responses = complete(&model, examinees, |row, _| theta[row]);
        let responses = in_two_groups(responses.filtered(|row, item| row == 0 || (row * (item + 1)) % gaps != 0));
        let diagnosis = &diagnose(&model, &responses, &Options::default(), Progress::Hidden).unwrap();
        let text = format!("{diagnosis:?}");
        prop_assert!(!text.contains("NaN") && !text.contains("inf)"), "{text}");
        let (model, responses) = (&model, &responses);
        let report = thetabox::report::CalibrationReport { title: "", model, responses, diagnosis, sheet: None };
        prop_assert!(!report.to_html().unwrap().contains("NaN"));
    }
}
