//! `compare`, on data whose true model is known.

use thetabox::Progress;
use thetabox::compare::{Candidate, Comparison, Measure, Plan, compare};
use thetabox::model::Parameters;
use thetabox::synthetic::{self, generator, normal};
use thetabox::tables::Responses;
use thetabox::tables::write_responses;
use thetabox::train::{Grouping, Options};
use thetabox_core::ModelKind::{self, Drm, Rasch, TwoPl};

use crate::support::Scratch;

/// Twelve items for each of `examinees`, with slopes that take turns.
fn answers(examinees: usize, slopes: [f32; 2]) -> Responses {
    let truth = synthetic::model(
        TwoPl,
        (0..12).map(|item| Parameters::two_pl(slopes[item % 2], item as f32 / 6.0 - 1.0)),
    );
    let random = &mut generator(1, 0);
    let abilities: Vec<f32> = (0..examinees).map(|_| normal(random, 0.0, 1.0)).collect();
    synthetic::responses(&truth, &abilities, |_| 0..12, random).unwrap()
}

/// Two forms of twelve items, 150 examinees each, and a second class that is two SDs abler.
fn two_forms(common: usize) -> Responses {
    let truth = synthetic::model(
        TwoPl,
        (0..24 - common).map(|item| Parameters::two_pl(1.5, (item % 5) as f32 / 2.0 - 1.0)),
    );
    let random = &mut generator(2, 0);
    let abilities: Vec<f32> = (0..300).map(|row| normal(random, [-1.0, 1.0][row / 150], 1.0)).collect();
    synthetic::responses(&truth, &abilities, |row| (row / 150 * (12 - common)..).take(12), random).unwrap()
}

fn compared(responses: &Responses, kinds: &[ModelKind], plan: Plan) -> Comparison {
    let candidates: Vec<_> = kinds.iter().map(|&kind| Candidate::new(kind, &Options::default())).collect();
    compare(responses, &candidates, &plan, Progress::Hidden).unwrap()
}

fn scratch_with(responses: &Responses) -> Scratch {
    let scratch = Scratch::new();
    write_responses(responses, Some(&scratch.path("r.csv"))).unwrap();
    scratch
}

#[test]
fn it_recommends_the_model_that_made_the_data() {
    let plan = Plan { halvings: 0, ..Plan::default() };
    let unequal = compared(&answers(600, [0.4, 2.5]), &[Rasch, TwoPl], plan);
    assert_eq!(unequal.recommended, "2pl");
    // Behind on all ten folds: two of the 1,024 patterns of signs are as extreme.
    assert_eq!(unequal.models[0].measures[&Measure::LogLoss].p, Some(2.0 / 1024.0));
    assert_eq!(unequal.models[1].measures[&Measure::LogLoss].p, None);
    assert_eq!(compared(&answers(600, [1.2, 1.2]), &[TwoPl, Rasch], plan).recommended, "rasch");
}

#[test]
fn a_large_sparse_table_trains_fewer_splits_to_the_same_conclusion() {
    let slopes = (0..60).map(|item| Parameters::two_pl([0.5, 2.5][item % 2], item as f32 / 30.0 - 1.0));
    let random = &mut generator(3, 0);
    let abilities: Vec<f32> = (0..10_000).map(|_| normal(random, 0.0, 1.0)).collect();
    let given = |row: usize| (row % 55..).take(6);
    let responses =
        synthetic::responses(&synthetic::model(TwoPl, slopes), &abilities, given, random).unwrap();
    let options = Options { grouping: Grouping::One, ..Options::default() };
    let candidates = [Rasch, TwoPl].map(|kind| Candidate::new(kind, &options));
    let [fewer, all] = [None, Some(10_000)].map(|sample| {
        compare(&responses, &candidates, &Plan { halvings: 2, sample, ..Plan::default() }, Progress::Hidden)
            .unwrap()
    });
    assert!(fewer.notes[0].contains("folds: 5, halvings: 1") && all.notes.is_empty());
    assert_eq!((&*fewer.recommended, &*all.recommended), ("2pl", "2pl"));
    for (fewer, all) in fewer.models.iter().zip(&all.models) {
        for (measure, tolerance) in [(Measure::LogLoss, 0.01), (Measure::Pearson, 0.05)] {
            let (fewer, all) = (&fewer.measures[&measure], &all.measures[&measure]);
            assert_eq!(fewer.values.len(), all.values.len());
            assert!((fewer.mean - all.mean).abs() < tolerance, "{measure:?}: {fewer:?}, {all:?}");
        }
    }
}

#[test]
fn no_model_predicts_coin_tosses() {
    // A leak would show most here, where the DRM has a free parameter for every twelve answers.
    let raw = Candidate { raw_outputs: true, ..Candidate::new(Drm, &Options::default()) };
    let candidates = [raw, Candidate::new(Rasch, &Options::default())];
    let plan = Plan { folds: 3, halvings: 2, ..Plan::default() };
    let comparison = compare(&answers(250, [0.0, 0.0]), &candidates, &plan, Progress::Hidden).unwrap();
    assert_eq!(comparison.models.len(), 2);
    for outcome in &comparison.models {
        assert!((outcome.mean(Measure::Auc).unwrap() - 0.5).abs() < 0.04, "{outcome:?}");
        assert!(outcome.mean(Measure::LogLoss).unwrap() > 0.69, "{outcome:?}");
        assert!(outcome.mean(Measure::Pearson).unwrap().abs() < 0.15, "{outcome:?}");
    }
    assert!(comparison.recommendation.contains("too few"));
}

#[test]
fn split_halves_agree_as_their_reliability_says() {
    let outcome =
        &compared(&answers(2000, [1.5, 1.5]), &[Rasch], Plan { folds: 2, ..Plan::default() }).models[0];
    // By numerical integration, the totals of two six-item halves correlate at 0.69.
    let pearson = &outcome.measures[&Measure::Pearson];
    assert!((pearson.mean - 0.69).abs() < 0.03, "{pearson:?}");
    for (rmse, pearson) in outcome.measures[&Measure::Rmse].values.iter().zip(&pearson.values) {
        assert!((rmse * rmse - 2.0 * (1.0 - pearson)).abs() < 1e-9);
    }
}

#[test]
fn forms_stay_groups_when_responses_are_held_out() {
    let one = Options { grouping: Grouping::One, ..Options::default() };
    let candidates = [
        Candidate::new(TwoPl, &Options::default()),
        Candidate { name: "one".into(), ..Candidate::new(TwoPl, &one) },
    ];
    // With one common item, every halving also leaves one half unlinked.
    let plan = Plan { folds: 2, halvings: 2, ..Plan::default() };
    let comparison = compare(&two_forms(1), &candidates, &plan, Progress::Hidden).unwrap();
    let [groups, one] = [0, 1].map(|model| &comparison.models[model]);
    assert_ne!(groups.mean(Measure::LogLoss), one.mean(Measure::LogLoss));
    assert!(groups.mean(Measure::Pearson).unwrap() > one.mean(Measure::Pearson).unwrap());
}

#[test]
fn the_table_and_the_json_agree_whatever_the_threads() {
    let scratch = scratch_with(&answers(400, [0.6, 2.0]));
    let arguments = "compare r.csv --folds 3 --halvings 1 --epochs 30 --sample 200";
    let [alone, together] = ["1", "4"]
        .map(|threads| scratch.command(arguments).env("RAYON_NUM_THREADS", threads).output().unwrap());
    assert_eq!(alone, together);
    let notes = String::from_utf8(alone.stderr).unwrap();
    assert!(notes.contains("200 of the 400") && notes.contains("Use "), "{notes}");

    let (table, json) =
        (crate::support::records(&String::from_utf8(alone.stdout).unwrap()), scratch.json(arguments));
    assert_eq!(table.iter().map(|row| row.text("model")).collect::<Vec<_>>(), ["rasch", "2pl", "3pl", "drm"]);
    assert_eq!(json["examinees"], 200);
    for (row, outcome) in table.iter().zip(json["models"].as_array().unwrap()) {
        for measure in ["f", "log_loss", "auc", "rmse", "pearson", "kendall"] {
            assert!((row.number(measure) - outcome[measure]["mean"].as_f64().unwrap()).abs() < 1e-4);
            assert_eq!(
                row.text(&format!("p_{measure}")).is_empty(),
                json["recommended"] == row.text("model")
            );
        }
    }
}

#[test]
fn a_test_too_short_to_halve_is_still_compared() {
    let comparison =
        compared(&answers(200, [1.0, 1.0]).filtered(|_, item| item < 4), &[Rasch, TwoPl], Plan::default());
    assert!(comparison.models.iter().all(|outcome| outcome.measures.len() == 3));
    assert!(comparison.notes[0].contains("no split halves"), "{:?}", comparison.notes);
}

#[test]
fn it_asks_what_train_would_ask() {
    let scratch = scratch_with(&two_forms(0));
    scratch.refuses("compare r.csv", &["--assume"]);
    assert_eq!(
        scratch.table("compare r.csv --models 2pl --assume equivalent-forms --folds 2 --halvings 0").len(),
        1
    );
    scratch.refuses("compare r.csv --folds 1", &["--folds"]);
    scratch.refuses("compare r.csv --models 2pl --epochs 5", &["drm"]);
    scratch.refuses("compare r.csv -o r.csv", &["is an input"]);
    scratch_with(&answers(3, [1.0, 1.0])).refuses("compare r.csv", &["cannot identify"]);
}
