//! Groups' estimates against a known truth, and against TAM.

use std::fs;

use proptest::prelude::*;
use rand::RngExt;
use thetabox::Progress;
use thetabox::model::Model;
use thetabox::summary::{Sample, Summary};
use thetabox::synthetic::generator;
use thetabox::tables::{Attribute, Responses};

use super::{drawn, mean, sat};
use crate::exams::fixtures::typical;
use crate::support::{Scratch, assert_near, records, repository, seeded};

const CUTS: [f64; 2] = [-0.5, 0.8];

fn summarise(model: &Model, responses: &Responses, by: &[Attribute], weights: Option<&[f64]>) -> Summary {
    Summary::estimate(Sample { model, responses, by, weights }, &CUTS, Progress::Hidden).unwrap()
}

/// Every `size` examinees in turn make a group.
fn runs_of(size: usize, examinees: usize) -> Attribute {
    let names = Vec::from_iter((0..examinees).map(|row| (row / size).to_string()));
    Attribute::of_values("group", names.iter().map(String::as_str))
}

#[test]
fn a_large_group_has_its_true_mean_sd_and_shares_whatever_its_shape() {
    let (model, random) = (typical(20), &mut generator(1, 0));
    let mut gamma = || (0..4).map(|_| -(1.0 - random.random::<f32>()).ln()).sum::<f32>() / 2.0 - 2.0;
    let skewed = Vec::from_iter((0..20_000).map(|_| 0.3 + gamma()));
    for abilities in [drawn(20_000, 0.49, 1.0, 1), drawn(20_000, -1.0, 0.6, 2), skewed] {
        let summary = summarise(&model, &sat(&model, &abilities, 1), &[], None);
        let (group, centre) = (&summary.groups()[0], mean(abilities.iter().copied()));
        assert_near(group.mean.value, centre, 0.02, "the mean");
        assert_near(
            group.sd,
            mean(abilities.iter().map(|&it| (f64::from(it) - centre).powi(2))).sqrt(),
            0.03,
            "the SD",
        );
        let top = |values: &[f32]| mean(values.iter().map(|&it| f64::from(it) >= CUTS[1]));
        assert_near(group.shares[2].value, top(&abilities), 0.01, "the top share");
        let plausible = Vec::from_iter((0..5).flat_map(|draw| summary.plausible_values(1, draw)).flatten());
        assert_near(top(&plausible), top(&abilities), 0.01, "the top share of plausible values");
    }
}

#[test]
fn intervals_of_classes_and_of_their_growth_hold_the_truth_95_times_in_100() {
    let (model, classes) = (typical(20), 800);
    let (means, gains) = (drawn(classes, 0.0, 0.45, 1), drawn(classes, 0.4, 0.15, 2));
    let (own, drift) = (drawn(25 * classes, 0.0, 0.9, 3), drawn(25 * classes, 0.0, 0.47, 4));
    let now = Vec::from_iter((0..own.len()).map(|row| means[row / 25] + own[row]));
    let before = (0..own.len()).map(|row| means[row / 25] - gains[row / 25] + 0.85 * own[row] + drift[row]);
    let by = [runs_of(25, own.len())];
    let [new, old] = [(now, 1), (before.collect(), 2)]
        .map(|(it, seed)| summarise(&model, &sat(&model, &it, seed), &by, None));
    let holds = |estimate: f64, se: f64, truth: f32| (estimate - f64::from(truth)).abs() < 1.96 * se;
    let of_means =
        new.groups()[1..].iter().zip(means).map(|(it, truth)| holds(it.mean.value, it.mean.se, truth));
    assert_near(mean(of_means), 0.95, 0.02, "means");
    let growths = new.growth_since(&old, &Vec::from_iter((0..own.len()).map(Some)), 0.0);
    let of_gains = growths[1..].iter().flatten().zip(gains).map(|(it, truth)| holds(it.change, it.se, truth));
    assert_near(mean(of_gains), 0.95, 0.025, "growth");
}

#[test]
fn weighted_groups_match_tam() {
    let (scratch, folder) = (Scratch::new(), repository().join("tests/mirt"));
    for name in ["groups.csv", "groups-items.csv"] {
        scratch.write(name, fs::read(folder.join(name)).unwrap());
    }
    scratch.succeeds("import groups-items.csv -o model");
    let ours = scratch.table("summary model groups.csv --by school --weight weight");
    let theirs = records(&fs::read_to_string(folder.join("expected/groups.csv")).unwrap());
    assert_eq!((ours.len(), theirs.len()), (4, 3));
    for (ours, theirs) in ours[1..].iter().zip(theirs) {
        assert_near(ours.number("mean"), 500.0 + 100.0 * theirs.number("mean"), 1.0, "a mean");
        assert_near(ours.number("sd"), 100.0 * theirs.number("sd"), 3.0, "an SD");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_groups_add_up_and_only_the_ratios_of_weights_matter(
        seed: u64, examinees in 1..150_usize, size in 1..30_usize, centre in -5.0..5.0_f32, items in 1..25_usize,
    ) {
        let model = typical(items);
        let responses = sat(&model, &drawn(examinees, centre, 1.0, seed), seed);
        let by = [runs_of(3 * size, examinees), runs_of(size, examinees)];
        let weights = Vec::from_iter(drawn(examinees, 0.0, 0.5, !seed).into_iter().map(|it| f64::from(it.exp())));
        let summary = summarise(&model, &responses, &by, Some(&weights));
        let everyone = &summary.groups()[0];
        for depth in 1..=2 {
            let parts = summary.groups().iter().filter(|group| group.levels.len() == depth);
            let total: f64 = parts.map(|group| group.weight * group.mean.value).sum();
            prop_assert!((total / everyone.weight - everyone.mean.value).abs() < 1e-6);
        }
        let scaled = summarise(&model, &responses, &by, Some(&Vec::from_iter(weights.iter().map(|it| 1024.0 * it))));
        for (group, scaled) in summary.groups().iter().zip(scaled.groups()) {
            prop_assert!((group.shares.iter().map(|share| share.value).sum::<f64>() - 1.0).abs() < 1e-4);
            prop_assert!(group.mean.se > 0.0 && group.mean.se < 4.0 && group.sd > 0.0 && group.sd < 4.0, "{group:?}");
            prop_assert_eq!(group.mean, scaled.mean);
        }
    }
}
