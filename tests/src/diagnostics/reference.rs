//! Agreement with R on real responses. Figures are from mirt 1.46 (no priors) and `stats::mantelhaen.test`.

use std::fs;

use serde_json::Value;

use super::data::assert_close;
use crate::support::{Scratch, records, reference_data};

fn diagnosed(responses: &str, training: &str, reporting: &str) -> Value {
    let scratch = Scratch::new();
    scratch.write("r.csv", responses).succeeds(&format!("train r.csv -o m {training}"));
    scratch.json(&format!("report m r.csv -o r.html {reporting}"))
}

fn read(name: &str) -> Option<String> {
    Some(fs::read_to_string(reference_data(name)?).unwrap())
}

#[track_caller]
fn assert_is(found: &Value, expected: f64, tolerance: f64) {
    assert_close(found.as_f64().unwrap(), expected, tolerance);
}

#[test]
fn item_fit_matches_mirt() {
    for name in ["ecpe", "timss03"] {
        let Some(responses) = read(&format!("responses/{name}.csv")) else { return };
        let found = diagnosed(&responses, "--no-priors", "");
        let expected = records(&read(&format!("expected/{name}-2pl-items.csv")).unwrap());
        assert_eq!(found["items"].as_array().unwrap().len(), expected.len());
        for (position, expected) in expected.iter().enumerate() {
            let item = &found["items"][position];
            assert_is(&item["s_x2"]["df"], expected.number("df.S_X2"), 0.0);
            assert_is(&item["s_x2"]["statistic"], expected.number("S_X2"), 0.02);
            assert_is(&item["s_x2"]["p"], expected.number("p.S_X2"), 0.002);
            assert_is(&item["infit"], expected.number("infit"), 0.001);
            assert_is(&item["outfit"], expected.number("outfit"), 0.001);
        }
    }
}

#[test]
fn ecpe_test_statistics_match_r() {
    let Some(responses) = read("responses/ecpe.csv") else { return };
    let level = |row: usize| if row == 0 { "third" } else { ["yes", "no", "no"][row % 3] };
    let lines = responses.lines().enumerate().map(|(row, line)| format!("{line},{}\n", level(row)));
    let found = diagnosed(&lines.collect::<String>(), "--no-priors --ignore third", "--dif third");

    assert_eq!(found["findings"], serde_json::json!([]));
    assert_is(&found["reliability"], 0.78278, 1e-3);
    assert_is(&found["forms"][0]["alpha"], 0.780124, 1e-5);
    assert_is(&found["forms"][0]["marginal_reliability"], 0.77954, 1e-3);
    assert_is(&found["forms"][0]["contrast"]["eigenvalue"], 1.33244, 2e-3);
    assert_is(&found["items"][0]["proportion_right"], 0.802533, 1e-5);
    assert_is(&found["items"][0]["item_rest"], 0.233292, 1e-5);
    assert_is(&found["dependence"]["mean_q3"], -0.028438, 1e-4);
    assert_is(&found["dependence"]["pairs"][0]["q3"], 0.065696, 1e-4);
    assert_eq!(found["dependence"]["pairs"][0]["items"], serde_json::json!(["E19", "E28"]));
    for (item, expected) in [(0, [-0.355838, 0.241564, 0.154966]), (11, [0.139147, 0.222770, 0.565705])] {
        for (name, expected) in ["delta", "se", "p"].into_iter().zip(expected) {
            assert_is(&found["dif"][0]["comparisons"][item][name], expected, 1e-5);
        }
    }
}

#[test]
fn partial_credit_mean_squares_match_mirt() {
    let Some(responses) = read("responses/science.csv") else { return };
    let found = diagnosed(&responses, "--model gpcm --no-priors", "");
    for (item, infit, outfit) in [(0, 0.9517, 0.9343), (2, 0.5823, 0.5184), (3, 0.9074, 0.9056)] {
        assert_is(&found["items"][item]["infit"], infit, 0.002);
        assert_is(&found["items"][item]["outfit"], outfit, 0.002);
    }
}

/// mirt's manual says that item 32's key should probably be 3.
#[test]
fn sat12_item_32_gets_another_key() {
    let Some(responses) = read("responses/sat12_raw.csv") else { return };
    let keys = reference_data("responses/sat12_items.csv").unwrap();
    let found = diagnosed(&responses, &format!("--items {keys} --blank wrong"), "");
    let findings = found["findings"].as_array().unwrap().iter();
    let about_keys: Vec<_> =
        findings.filter(|finding| finding["detail"].as_str().unwrap().contains("key")).collect();
    assert_eq!(about_keys.len(), 1, "{about_keys:?}");
    assert_eq!(about_keys[0]["items"][0], found["items"][31]["item"]);
    assert!(about_keys[0]["detail"].as_str().unwrap().contains("C (option 3)"));
}
