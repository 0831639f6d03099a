//! The testlet variance, and the standard errors that allow for it.

use thetabox::Progress;
use thetabox::exchange::{LinkMethod, link};
use thetabox::model::Parameters;
use thetabox::score::score;
use thetabox::simulate::{Examinees, simulate};
use thetabox::tables::ResponsesBuilder;
use thetabox_core::{Method, Step};

use super::fixtures::*;
use crate::exams::fixtures::{UNCAPPED, alternately, fixed_length, name, play, start, two_pl};
use crate::support::{Scratch, records};

fn trained(reading: &Reading, examinees: usize, variance: f32) -> (Scratch, serde_json::Value) {
    let scratch = Scratch::new();
    scratch
        .write("items.csv", reading.table())
        .write("pilot.csv", reading.responses(examinees, variance, 1).0);
    let found = scratch.json("train pilot.csv --items items.csv -o model")["testlet_variance"].clone();
    (scratch, found)
}

#[test]
fn training_finds_the_variance() {
    for (variance, range) in [(0.0, 0.0..0.06), (0.5, 0.4..0.6), (1.0, 0.8..1.2)] {
        let found = trained(&Reading::of(&[0, 0, 0, 2, 3, 5, 12]), 1500, variance).1.as_f64().unwrap();
        assert!(range.contains(&found), "{found} for {variance}");
    }
}

#[test]
fn one_passage_alone_gives_no_estimate_and_says_so() {
    let (scratch, found) = trained(&Reading::of(&[12]), 200, 0.5);
    assert!(
        found.is_null() && scratch.succeeds("inspect model").contains("No testlet variance was estimated")
    );
    let notes = scratch.run("pack model --items items.csv -o bank --unsealed", b"").stderr;
    assert!(String::from_utf8(notes).unwrap().contains("import --testlet-variance"));
}

#[test]
fn intervals_cover_after_training_packing_and_sitting() {
    for (sizes, rules) in [(&[6; 10][..], fixed_length(20)), (&[6; 4], "selection.rule = 'fixed'".into())] {
        let reading = Reading::of(sizes);
        let (scratch, _) = trained(&reading, 1000, 0.5);
        scratch
            .write("exam.toml", &rules)
            .succeeds("pack model --items items.csv --exam exam.toml -o bank --unsealed");
        let (bytes, (table, abilities)) = (scratch.read("bank"), reading.responses(3000, 0.5, 2));
        let (bank, mut covered) = (thetabox_core::Bank::open(&bytes).unwrap(), [0, 0]);
        for ((row, theta), sitting) in records(&table).iter().zip(abilities).zip(0..) {
            let mut session = start(&bank, sitting);
            while let Step::Ask(item) = session.step() {
                session.mark(row.number(name(&bank, item)) as u8).unwrap();
            }
            for (covered, estimate) in
                covered.iter_mut().zip([session.outcome().unwrap().estimate, session.estimate()])
            {
                *covered += u32::from((estimate.theta - theta).abs() <= 1.96 * estimate.se);
            }
        }
        let [with, without] = covered.map(|count| f64::from(count) / 3000.0);
        assert!((0.93..0.97).contains(&with) && without < 0.92, "{rules}: {with} and {without}");
    }
}

#[test]
fn the_standard_error_follows_the_formula_on_a_kiosk_and_in_a_table() {
    let mut reading = Reading::of(&[4, 0, 0, 2]);
    reading.model = two_pl([(2.0, 0.0); 8]);
    let reading = reading.with_variance(0.5);
    let mut table = ResponsesBuilder::new(reading.model.items.iter().map(|it| it.item.clone()).collect());
    table.push("x", (0..8).map(|item| (item, alternately(item).into())));
    let responses = table.finish();
    for method in [Method::Eap, Method::Map, Method::Wle] {
        let bank = reading.bank(&format!("selection.rule = 'fixed'\nscoring.method = '{}'", method.name()));
        let mut session = start(&bank, 1);
        play(&mut session, alternately);
        let receipt = session.finish("x").unwrap();
        let estimate = receipt.outcome.estimate;
        assert_eq!(receipt.report::<0>(&bank).unwrap().outcome.estimate, estimate);
        let scored = score(&reading.model, &responses, method, Progress::Hidden).unwrap()[0].estimate;
        assert_eq!(scored, Some(estimate));
        // At θ = 0 each answer has an information of 1, and so a ninth of the score. There are 12 + 2 pairs.
        let expected = (1.0 / 9.0 + 0.5 * 14.0 / 81.0_f32).sqrt();
        assert!(method != Method::Map || (estimate.se - expected).abs() < 1e-4, "{estimate:?}");
    }
}

#[test]
fn an_exam_goes_on_until_the_wider_error_meets_its_goal() {
    let [independent, dependent] = [0.0, 0.5].map(|variance| {
        let bank = Reading::of(&[5; 30]).with_variance(variance).bank(&format!("{UNCAPPED}stop.se = 0.38"));
        simulate(&bank, Examinees::Simulated(3000), 1, Progress::Hidden).unwrap()
    });
    assert!(dependent.overall.mean_length > independent.overall.mean_length + 3.0, "{:?}", dependent.overall);
    let accuracy = dependent.overall;
    assert!(accuracy.mean_se < 0.39 && (0.93..0.97).contains(&accuracy.coverage.unwrap()), "{accuracy:?}");
}

#[test]
fn a_link_rescales_the_variance_and_anchors_pass_it_on() {
    let (old, mut new) = (Reading::of(&[5; 4]).model, Reading::of(&[5; 4]).with_variance(0.1).model);
    for known in &mut new.items {
        let curve = known.curve().unwrap();
        known.parameters = Some(Parameters::two_pl(2.0 * curve.discrimination(), curve.difficulty() / 2.0));
    }
    let variance = link(&new, &old, LinkMethod::default()).unwrap().0.testlets.variance.unwrap();
    assert!((variance - 0.4).abs() < 0.005, "{variance}");

    let reading = Reading::of(&[5; 4]);
    let (scratch, first) = trained(&reading, 1000, 0.5);
    scratch.write("class.csv", reading.responses(40, 0.5, 3).0);
    let next = scratch.json("train class.csv --anchors model -o next");
    let change = next["testlet_variance"].as_f64().unwrap() - first.as_f64().unwrap();
    assert!(next["passages"] == 4 && change != 0.0 && change.abs() < 0.05, "{next}");
}

#[test]
fn a_small_class_does_not_overturn_a_stated_variance() {
    let (scratch, reading) = (Scratch::new(), Reading::of(&[5; 4]).with_variance(0.55));
    scratch
        .write("model", reading.model.to_bytes().unwrap())
        .write("class.csv", reading.responses(35, 0.0, 3).0);
    let next = scratch.json("train class.csv --anchors model -o next");
    assert!((0.53..0.549).contains(&next["testlet_variance"].as_f64().unwrap()), "{next}");
}
