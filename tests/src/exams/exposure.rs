//! Exposure caps, measured on examinees that `pack` never saw.

use std::collections::HashSet;

use thetabox::Progress;
use thetabox::simulate::{Examinees, simulate};

use super::fixtures::*;

#[test]
fn caps_hold_overall_and_in_bands_even_with_equal_slopes() {
    let equal_slopes = two_pl((0..60).map(|item| (1.3, item as f32 / 15.0 - 2.0)));
    let rules = "stop = { max_items = 6, se = 0 }\nexposure.max_rate = 0.2\ntopics = { t0 = 0.5, t1 = 0.5 }";
    for model in [typical(60), equal_slopes] {
        let bank = bank(Some(&model), Some(&sheet(60, 2)), rules);
        let summary = simulate(&bank, Examinees::Simulated(30_000), 99, Progress::Hidden).unwrap();
        assert_eq!(summary.violations, 0);
        assert!((0.19..=0.21).contains(&summary.overall.max_exposure), "{summary}");
        assert!(summary.bands.iter().all(|band| band.accuracy.max_exposure < 0.56), "{summary}");
        assert!((0.94..0.96).contains(&summary.overall.coverage.unwrap()), "{summary}");
    }
}

#[test]
fn devices_set_up_from_one_image_start_differently() {
    for items in [100, 6] {
        let bank = typical_bank(items, "stop.max_items = 5");
        let first: HashSet<_> = (0..30).map(|sitting| asked(&mut start(&bank, sitting))).collect();
        assert!(first.len() >= 3, "{} first questions from {items} items", first.len());
    }
}

#[test]
fn an_impossible_cap_is_refused_with_the_numbers() {
    let rules = "stop = { max_items = 20, se = 0 }\nexposure.max_rate = 0.25";
    assert_refused(
        try_pack(Some(&typical(40)), None, rules),
        &["40 usable items", "0.50", "at least 80 items"],
    );
    // These exams could stop after two items, but never do.
    let rules = "stop = { min_items = 2, max_items = 4, se = 0.1 }\nexposure.max_rate = 0.3";
    assert_refused(try_pack(Some(&typical(10)), None, rules), &["max_rate = 0.3", "in simulation"]);
}
