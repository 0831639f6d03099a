//! Whether two occasions share a scale, and the error of their link.

use std::ops::Range;

use thetabox::exchange::{LinkMethod, Occasion, link, link_error};
use thetabox::model::{Model, Parameters};
use thetabox::synthetic::{self, normal_population};
use thetabox::tables::Responses;
use thetabox::train::{Assumption, Options, train};
use thetabox::{Progress, Result};
use thetabox_core::ModelKind;

use super::{assert_near, bank, classes, fit};
use crate::exams::fixtures::assert_refused;

fn sitting(truth: &Model, form: Range<usize>, size: usize, mean: f32, seed: u64) -> Responses {
    let form = Model { items: truth.items[form].to_vec(), ..truth.clone() };
    classes(&form, size, &[(mean, 0..form.items.len())], seed)
}

fn year(kind: ModelKind, responses: &Responses, anchors: Option<&Model>) -> Model {
    let mut options = Options { kind, anchors: anchors.cloned(), ..Options::default() };
    options.drm.examinee_widths = [8; 2];
    train(responses, &options, Progress::Hidden).unwrap()
}

fn error(before: (&Model, &Responses), now: (&Model, &Responses)) -> Result<f64> {
    let [before, now] = [before, now].map(|(model, responses)| Occasion { model, responses });
    Ok(link_error(before, now)?)
}

/// Over many calibrations, how far one cohort's mean on the new form is from its mean on the old, over the stated error.
fn found_over_stated(calibrate: impl Fn(&Model, u64) -> Model) -> f64 {
    let (mut found, mut stated) = (0.0, 0.0);
    for seed in 0..50 {
        let truth = bank(34, seed, |_| 0.0);
        let model = calibrate(&truth, seed);
        let [unchanged, now] = [0..20, 14..34].map(|form| sitting(&truth, form, 2000, 0.5, seed + 300));
        let mean = |responses| normal_population(&model, responses).unwrap().0;
        found += (mean(&now) - mean(&unchanged)).powi(2);
        stated +=
            error((&model, &sitting(&truth, 0..20, 2000, 0.0, seed + 400)), (&model, &now)).unwrap().powi(2);
    }
    (found / stated).sqrt()
}

#[test]
fn the_stated_error_is_the_spread_over_anchored_calibrations() {
    for kind in [ModelKind::TwoPl, ModelKind::Drm] {
        let ratio = found_over_stated(|truth, seed| {
            let old = year(kind, &sitting(truth, 0..20, 120, 0.0, seed + 100), None);
            year(kind, &sitting(truth, 14..34, 120, 0.5, seed + 200), Some(&old))
        });
        assert_near(ratio, 1.0, 0.25, kind.name());
    }
}

#[test]
fn the_stated_error_is_the_spread_where_both_years_are_calibrated_together() {
    for forms in [[(0.0, 0..20), (0.5, 14..34)], [(0.0, 0..34), (0.5, 0..34)]] {
        let ratio =
            found_over_stated(|truth, seed| fit(&classes(truth, 100, &forms, seed), Options::default()));
        assert_near(ratio, 1.0, 0.25, &format!("{forms:?}"));
    }
}

/// Each item gives the information σ(θ)(1 − σ(θ)), whose mean over N(0, 1) is 0.207. Each year then adds
/// (1/5 − 1/20) / (0.207 × 400) to the variance.
#[test]
fn equal_items_give_the_error_worked_by_hand() {
    let truth = synthetic::model(ModelKind::Rasch, (0..35).map(|_| Parameters::two_pl(1.0, 0.0)));
    let [before, now] = [(0..20, 1), (15..35, 2)].map(|(form, seed)| sitting(&truth, form, 400, 0.0, seed));
    let old = year(ModelKind::Rasch, &before, None);
    let new = year(ModelKind::Rasch, &now, Some(&old));
    for model in [&old, &new] {
        assert_near(error((model, &before), (&new, &now)).unwrap(), 0.0602, 0.003, "the link's error");
    }
    let abler = sitting(&truth, 0..20, 50, 1.0, 3);
    assert_eq!(error((&old, &before), (&new, &abler)).unwrap(), 0.0);
}

#[test]
fn models_that_were_trained_apart_are_refused_until_they_are_linked() {
    let truth = bank(50, 1, |_| 0.0);
    let [before, now, later] =
        [(0..20, 1), (10..30, 2), (20..40, 3)].map(|(form, seed)| sitting(&truth, form, 300, 0.0, seed));
    for kind in [ModelKind::Drm, ModelKind::TwoPl] {
        let [old, apart] = [&before, &now].map(|responses| year(kind, responses, None));
        assert_refused(error((&old, &before), (&apart, &now)), &["not on one scale", "--anchors"]);

        let second = year(kind, &now, Some(&old));
        let third = year(kind, &later, Some(&second));
        let one_link = error((&old, &before), (&second, &now)).unwrap();
        assert!(error((&old, &before), (&third, &later)).unwrap() > 1.3 * one_link, "{kind}");
        if kind == ModelKind::TwoPl {
            let linked = link(&apart, &old, LinkMethod::default()).unwrap().0;
            assert_near(error((&old, &before), (&linked, &now)).unwrap(), one_link, 0.005, "a linked model");
        }
    }
}

#[test]
fn an_assumed_link_gives_no_growth_even_in_a_later_years_model() {
    let truth = bank(50, 1, |_| 0.0);
    let both = classes(&truth, 200, &[(0.0, 0..20), (0.3, 20..40)], 1);
    let [first, second, next] = [0..20, 20..40, 30..50].map(|form| sitting(&truth, form, 200, 0.0, 2));
    for kind in [ModelKind::Drm, ModelKind::TwoPl] {
        let options = Options { kind, assume: Some(Assumption::EquivalentForms), ..Options::default() };
        let old = train(&both, &options, Progress::Hidden).unwrap();
        let new = year(kind, &next, Some(&old));
        for model in [&old, &new] {
            assert_refused(
                error((model, &first), (model, &second)),
                &["only assumes", "questions in common"],
            );
        }
        assert!(error((&new, &second), (&new, &next)).unwrap() > 0.0);
    }
}
