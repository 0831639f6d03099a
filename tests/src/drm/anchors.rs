//! A DRM's later years, and groups on its scale.

use std::ops::Range;

use thetabox::Progress;
use thetabox::model::{Flag, Model, Parameters};
use thetabox::score::score;
use thetabox::synthetic::{self, generator, normal, normal_population};
use thetabox::tables::{Responses, write_responses};
use thetabox::train::{Options, train};
use thetabox_core::{Method, ModelKind, Step};

use crate::exams::fixtures::{self, fixed_length, start};
use crate::support::{Scratch, repository};

/// Sixty items, from easy to hard in every ten, whose slopes are 1.2 times `factor(item)`.
fn bank(factor: impl Fn(usize) -> f32) -> Model {
    let item = |item| Parameters::two_pl(1.2 * factor(item), (item * 7 % 10) as f32 * 0.4 - 1.8);
    synthetic::model(ModelKind::TwoPl, (0..60).map(item))
}

/// A cohort's answers, in a table of the items in `form` alone.
fn cohort(truth: &Model, form: Range<usize>, size: usize, mean: f32, seed: u64) -> Responses {
    let (form, random) =
        (Model { items: truth.items[form].to_vec(), ..truth.clone() }, &mut generator(seed, 0));
    let abilities: Vec<f32> = (0..size).map(|_| normal(random, mean, 1.0)).collect();
    synthetic::responses(&form, &abilities, |_| 0..form.items.len(), random).unwrap()
}

#[track_caller]
fn year(responses: &Responses, anchors: Option<&Model>) -> Model {
    let options = Options { kind: ModelKind::Drm, anchors: anchors.cloned(), ..Options::default() };
    Model::from_bytes(&train(responses, &options, Progress::Hidden).unwrap().to_bytes().unwrap()).unwrap()
}

fn drifted(model: &Model) -> Vec<&str> {
    let drifted = model.items.iter().filter(|known| known.flags.contains(&Flag::Drifted));
    drifted.map(|known| &*known.item.name).collect()
}

#[track_caller]
fn assert_same_scores(old: &Model, new: &Model, answers: &Responses) {
    for method in Method::ALL {
        let [old, new] = [old, new].map(|model| score(model, answers, method, Progress::Hidden).unwrap());
        assert_eq!(old, new, "{method:?}");
    }
}

#[test]
fn three_years_keep_every_score_and_show_each_cohorts_ability() {
    let truth = bank(|_| 1.0);
    let first = year(&cohort(&truth, 0..30, 1500, 0.0, 1), None);
    let second = year(&cohort(&truth, 15..45, 1500, 0.5, 5), Some(&first));
    let third = year(&cohort(&truth, 30..60, 1500, -0.4, 3), Some(&second));
    assert_eq!([drifted(&second), drifted(&third)], [[""; 0]; 2]);
    assert_same_scores(&first, &second, &cohort(&truth, 0..30, 20, 0.0, 4));
    assert_same_scores(&first, &third, &cohort(&truth, 0..30, 20, 0.0, 4));
    assert_same_scores(&second, &third, &cohort(&truth, 0..45, 20, 0.0, 4));

    for (model, mean, new_items) in [(&second, 0.5, 30..45), (&third, -0.4, 45..60)] {
        assert!((model.groups[0].mean - mean).abs() < 0.1, "{:?}", model.groups);
        let slope = first.items[0].curve().unwrap().discrimination();
        for item in new_items {
            let [found, true_curve] = [model, &truth].map(|it| it.items[item].usable_curve().unwrap());
            assert_eq!(found.discrimination(), slope);
            assert!((found.difficulty() - true_curve.difficulty()).abs() < 0.3, "item {item}: {found:?}");
        }
    }
    // The hardest of the third year's items gets the extra loss of a hard item, for fold-in.
    assert_eq!(third.drm.unwrap().item_surprises.view().get(57).unwrap().right, 0.1);
}

#[test]
fn a_device_gives_last_years_score_by_every_method() {
    let truth = bank(|_| 1.0);
    let old = year(&cohort(&truth, 0..20, 300, 0.0, 1), None);
    let mut new = year(&cohort(&truth, 10..30, 300, 0.5, 2), Some(&old));
    new.items[20..].iter_mut().for_each(|known| known.withdraw());
    for method in ["eap", "map", "wle", "fold-in"] {
        let [old, new] = [&old, &new].map(|model| {
            let bank = fixtures::bank(
                Some(model),
                None,
                &format!("{}scoring.method = '{method}'", fixed_length(20)),
            );
            let mut session = start(&bank, 1);
            while let Step::Ask(item) = session.step() {
                session.mark(fixtures::name(&bank, item).ends_with(['1', '2', '4', '8']).into()).unwrap();
            }
            session.outcome().unwrap().estimate
        });
        assert_eq!(old, new, "{method}");
    }
}

#[test]
fn a_leak_is_found_and_a_steep_item_in_an_abler_cohort_is_not() {
    let mut truth = bank(|item| [1.0, 1.8, 1.0, 0.55][item % 4]);
    let old = year(&cohort(&truth, 0..30, 3000, 0.0, 1), None);
    assert_eq!(drifted(&year(&cohort(&truth, 10..40, 3000, 0.7, 2), Some(&old))), [""; 0]);

    truth.items[18].parameters = Some(Parameters::two_pl(1.2, -0.2));
    let new = year(&cohort(&truth, 10..40, 3000, 0.7, 2), Some(&old));
    assert_eq!(drifted(&new), ["q19"]);
    let [before, now] = new.items[18].drift_from(&old.items[18], 0.0).unwrap();
    assert!((before - 0.33).abs() < 0.05 && (now - 0.56).abs() < 0.06, "{before}, {now}");
    assert!((new.groups[0].mean - 0.7).abs() < 0.1, "{:?}", new.groups);
}

/// With the SD of the network's outputs as the unit, twelve items showed five sixths of the gap.
#[test]
fn groups_of_the_calibration_are_as_far_apart_as_they_really_are() {
    let (truth, random) = (bank(|_| 1.0), &mut generator(1, 0));
    let truth = Model { items: truth.items[..12].to_vec(), ..truth };
    let abilities: Vec<f32> = (0..4000).map(|row| normal(random, [-0.25, 0.25][row % 2], 0.968)).collect();
    let responses = synthetic::responses(&truth, &abilities, |_| 0..12, random).unwrap();
    let model = year(&responses, None);
    for group in 0..2 {
        let own = responses.filtered(|row, _| row % 2 == group);
        let [found, ideal] = [&model, &truth].map(|model| normal_population(model, &own).unwrap());
        assert!((found.0 - ideal.0).abs() < 0.03 && (found.1 - ideal.1).abs() < 0.03, "{found:?}, {ideal:?}");
    }
}

/// The sample's network and population, with enough items to anchor, and no recorded errors.
#[test]
fn a_model_of_version_1_anchors() {
    let (truth, sample) = (bank(|_| 1.0), repository().join("tests/samples/v1/drm.model"));
    let mut old = Model::load(&sample).unwrap();
    old.items = truth.items[..20].to_vec();
    old.items.iter_mut().for_each(|known| known.answered = 500);
    let network = old.drm.as_mut().unwrap();
    network.item_surprises = (0..20).map(|_| network.item_surprises.view().get(0).unwrap()).collect();
    let new = year(&cohort(&truth, 10..30, 500, 0.5, 1), Some(&old));
    assert_same_scores(&old, &new, &cohort(&truth, 0..20, 20, 0.0, 2));
    assert!((new.groups[0].mean - 0.5).abs() < 0.15, "{:?}", new.groups);
}

#[test]
fn the_command_reports_drift_withdraws_and_names_unused_settings() {
    let (mut truth, scratch) = (bank(|_| 1.0), Scratch::new());
    write_responses(&cohort(&truth, 0..20, 600, 0.0, 1), Some(&scratch.path("old.csv"))).unwrap();
    truth.items[11].parameters = Some(Parameters::two_pl(1.2, -0.5));
    write_responses(&cohort(&truth, 8..28, 600, -0.5, 2), Some(&scratch.path("new.csv"))).unwrap();
    scratch.succeeds("train old.csv --model drm -o old");

    let said = scratch.run("train new.csv --anchors old --epochs 50 -o new", b"").stderr;
    let said = String::from_utf8(said).unwrap();
    for phrase in ["keeps the earlier model's network", "EM steps", "Item q12: it drifted", "add --withdraw"]
    {
        assert!(said.contains(phrase), "{phrase}: {said}");
    }
    let summary = scratch.json("train new.csv --anchors old --withdraw q12 -o new");
    assert_eq!((summary["model"].as_str(), summary["excluded"][0].as_str()), (Some("drm"), Some("q12")));
    assert!((summary["groups"][0]["mean"].as_f64().unwrap() + 0.5).abs() < 0.15, "{summary}");
    assert_eq!(scratch.table("items new --abilities").len(), 600);
    scratch.succeeds("report new new.csv -o report.html");
    scratch.refuses("train new.csv --anchors old --model 2pl -o x", &["drm", "leave out --model"]);
    scratch.refuses("link new old -o x", &["--anchors"]);
}
