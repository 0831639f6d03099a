//! Items whose answers have nothing to do with ability.

use thetabox::Progress;
use thetabox::model::{Flag, Model, Parameters};
use thetabox::score::score;
use thetabox::synthetic::{self, generator, normal};
use thetabox::train::{Options, train};
use thetabox_core::{Method, ModelKind};

use super::{bank, classes, fit};
use crate::diagnostics::data::adaptive;
use crate::exams::fixtures;

const NOISE: usize = 3;

/// Its first items are passed by about 31%, 50% and 69%, whatever their ability.
fn with_noise(count: usize, seed: u64) -> Model {
    let mut truth = bank(count, seed, |_| 0.0);
    for (item, difficulty) in truth.items.iter_mut().zip([800.0, 0.0, -800.0]) {
        item.parameters = Some(Parameters::two_pl(0.001, difficulty));
    }
    truth
}

fn is_found(model: &Model, item: usize) -> bool {
    model.items[item].flags.contains(&Flag::Uninformative)
}

/// The share of noise that is out of scores, and of other items that have any flag.
fn rates(models: impl Iterator<Item = Model>) -> (f64, f64) {
    let (mut found, mut noise, mut flagged, mut sound) = (0, 0, 0, 0);
    for model in models {
        let (first, rest) = model.items.split_at(NOISE);
        found += first.iter().filter(|item| item.scoring_curve().is_none()).count();
        flagged += rest.iter().filter(|item| item.flags.iter().any(|flag| *flag != Flag::Drifted)).count();
        (noise, sound) = (noise + first.len(), sound + rest.len());
    }
    (found as f64 / noise as f64, flagged as f64 / sound as f64)
}

#[test]
fn every_kind_of_model_finds_noise_among_300_examinees() {
    for kind in ModelKind::ALL {
        let (found, flagged) = rates((0..if kind == ModelKind::Drm { 8 } else { 20 }).map(|seed| {
            let responses = classes(&with_noise(25, seed), 300, &[(0.0, 0..25)], seed);
            train(&responses, &Options { kind, ..Options::default() }, Progress::Hidden).unwrap()
        }));
        assert!(found >= 0.85 && flagged <= 0.02, "{kind}: {found} and {flagged}");
    }
}

#[test]
fn small_classes_and_classes_of_one_ability_keep_their_sound_items() {
    let small = |seed| fit(&classes(&with_noise(25, seed), 35, &[(0.0, 0..25)], seed), Options::default());
    assert!(rates((0..40).map(small)).1 <= 0.02);
    let streamed = |seed| {
        let random = &mut generator(seed, 0);
        let abilities: Vec<f32> = (0..600).map(|row| normal(random, (row / 200) as f32 - 1.0, 0.1)).collect();
        let given = |row: usize| (row / 200 * 15..).take(25);
        fit(
            &synthetic::responses(&with_noise(55, seed), &abilities, given, random).unwrap(),
            Options::default(),
        )
    };
    let models: Vec<Model> = (0..4).map(streamed).collect();
    let lost = models.iter().flat_map(|model| (NOISE..55).filter(|&item| is_found(model, item))).count();
    assert!(lost <= 4, "{lost} of 208");
}

#[test]
fn noise_is_found_in_adaptive_exams() {
    let (found, flagged) = rates((0..8).map(|seed| {
        let mut believed = bank(40, seed, |_| 0.0);
        believed.items[..NOISE]
            .iter_mut()
            .for_each(|item| item.parameters = Some(Parameters::two_pl(1.6, 0.0)));
        let random = &mut generator(seed, 0);
        let abilities: Vec<f32> = (0..500).map(|_| normal(random, 0.0, 1.0)).collect();
        let ability = |row: usize, item| if item < NOISE { 0.0 } else { abilities[row] };
        fit(&adaptive(&believed, 500, 20, ability), Options::default())
    }));
    assert!(found >= 0.85 && flagged <= 0.02, "{found} and {flagged}");
}

#[test]
fn noise_shows_its_own_slope_and_reaches_no_exam_and_no_score() {
    let responses = classes(&with_noise(25, 1), 1000, &[(0.0, 0..25)], 1);
    let model = fit(&responses, Options::default());
    assert!((0..NOISE).all(|item| model.items[item].curve().unwrap().discrimination().abs() < 0.2));
    let scores = |responses| score(&model, responses, Method::Eap, Progress::Hidden).unwrap();
    assert_eq!(scores(&responses), scores(&responses.filtered(|_, item| item >= NOISE)));
    assert_eq!(fixtures::bank(Some(&model), None, fixtures::UNCAPPED).items().len(), 25 - NOISE);
}

#[test]
fn a_larger_year_exposes_a_noisy_anchor_and_a_smaller_one_does_not_restore_it() {
    let year = |seed, size, anchors| {
        let responses = classes(&with_noise(25, seed), size, &[(0.0, 0..25)], seed + size as u64);
        fit(&responses, Options { anchors, ..Options::default() })
    };
    let second: Vec<Model> = (0..15).map(|seed| year(seed, 300, Some(year(seed, 35, None)))).collect();
    let third = (0..).zip(&second).map(|(seed, old)| year(seed, 30, Some(old.clone())));
    for (found, flagged) in [rates(second.iter().cloned()), rates(third)] {
        assert!(found >= 0.85 && flagged <= 0.02, "{found} and {flagged}");
    }
}
