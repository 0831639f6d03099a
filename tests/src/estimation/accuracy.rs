//! How far the core is from the reference. `--nocapture` prints the tables in
//! docs/measurements/arithmetic.md.

use super::cases::{Case, FAMILIES, Family};
use super::reference;

const MEASURES: [&str; 6] = ["EAP", "its SE", "MAP", "its SE", "WLE", "its SE"];

/// Scores are in units of θ, and standard errors are relative.
fn limits(family: &Family) -> [f64; 6] {
    let (score, se) = (3e-4, 1e-3);
    let (eap, eap_se) = if family.is_steep() { (5e-3, 2e-2) } else { (score, se) };
    // The core sees only the table, and the reference the smooth density behind it.
    let (map, map_se) = if family.tabulated { (2e-2, 2e-2) } else { (score, se) };
    // WLE's curvature is a central difference in single precision.
    [eap, eap_se, map, map_se, score, 2e-3]
}

fn errors(case: &Case) -> [f64; 6] {
    let [eap, map, wle] =
        case.estimates().map(|estimate| (f64::from(estimate.theta), f64::from(estimate.se)));
    let exact = reference::posterior(case);
    let root = reference::warm_root(case, wle.0);
    let relative = |se: f64, information: f64| (se * information.sqrt() - 1.0).abs();
    let precision = f64::from(case.population.sd).powi(-2);
    [
        (eap.0 - exact.mean).abs(),
        (eap.1 / exact.sd - 1.0).abs(),
        (map.0 - exact.mode).abs(),
        relative(map.1, reference::information(case, exact.mode) + precision),
        (wle.0 - root).abs(),
        relative(wle.1, reference::warm_curvature(case, root)),
    ]
}

#[test]
fn estimates_match_an_f64_reference() {
    println!("| family | {} |", MEASURES.join(" | "));
    let mut failures = Vec::new();
    for family in FAMILIES {
        let mut worst = [0.0_f64; 6];
        for (index, case) in family.cases().enumerate() {
            for (measure, error) in errors(&case).into_iter().enumerate() {
                if error.is_nan() || error > limits(&family)[measure] {
                    failures.push(format!("{} {index}: {} {error:.1e}", family.name, MEASURES[measure]));
                }
                worst[measure] = worst[measure].max(error);
            }
        }
        println!("| {} | {} |", family.name, worst.map(|error| format!("{error:.0e}")).join(" | "));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn probability_and_information_follow_their_formulas() {
    for case in FAMILIES.iter().filter_map(|family| family.cases().next()) {
        for (item, _) in case.answers.iter().take(20) {
            for theta in (-20..=20).map(|quarter| quarter as f32 / 4.0) {
                for score in 0..=item.highest_score() {
                    let exact = reference::log_probability(item, theta.into(), score).exp();
                    let found = f64::from(item.curve().probability(theta, score));
                    assert!(
                        (found - exact).abs() <= 1e-4 * exact + 1e-25,
                        "{item:?} {theta}: {found} {exact}"
                    );
                }
                assert_eq!(item.curve().probability(theta, item.highest_score() + 1), 0.0);
                let (exact, _) = reference::information_and_skew(item, theta.into());
                let found = f64::from(item.curve().information(theta));
                assert!((found - exact).abs() <= 1e-4 * exact + 1e-9, "{item:?} {theta}: {found} {exact}");
            }
        }
    }
}
