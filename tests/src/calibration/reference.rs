//! Agreement with R mirt 1.46 on public data.

use std::fs;

use thetabox::tables::{Attribute, ReadOptions, Responses};
use thetabox::train::Options;

use super::{assert_near, fit};
use crate::support::{Record, Scratch, records, reference_data};

fn expected(name: &str) -> Option<Vec<Record>> {
    reference_data(&format!("expected/{name}.csv")).map(|path| records(&fs::read_to_string(path).unwrap()))
}

fn assert_matches_mirt(data: &str, model: &str) {
    let Some(responses) = reference_data(&format!("responses/{data}.csv")) else { return };
    let scratch = Scratch::new();
    let summary = scratch.json(&format!("train {responses} --model {model} --no-priors -o m"));
    assert_eq!((summary["model"].as_str(), summary["converged"].as_bool()), (Some(model), Some(true)));
    let fits = expected("log-likelihoods").unwrap();
    let fit = fits.iter().find(|fit| fit.text("data") == data && fit.text("model") == model).unwrap();
    assert_near(
        summary["log_likelihood"].as_f64().unwrap(),
        fit.number("log_likelihood"),
        0.01,
        "log-likelihood",
    );

    let (ours, theirs) = (scratch.table("items m"), expected(&format!("{data}-{model}-items")).unwrap());
    assert_eq!(ours.len(), theirs.len());
    let columns: &[&str] = match model {
        "gpcm" => &["a", "b1", "b2", "b3"],
        "rasch" => &["a", "b"],
        _ => &["a", "b", "se_a", "se_b"],
    };
    for ((ours, theirs), column) in
        ours.iter().zip(&theirs).flat_map(|pair| columns.iter().map(move |column| (pair, column)))
    {
        let tolerance = if column.starts_with("se") { 0.02 * theirs.number(column) } else { 0.005 };
        assert_near(
            ours.number(column),
            theirs.number(column),
            tolerance,
            &format!("{} {column}", theirs.text("item")),
        );
    }
    for method in ["eap", "map", "wle"].into_iter().filter(|_| model != "rasch") {
        let ours = scratch.table(&format!("score m {responses} --method {method}"));
        for (ours, theirs) in ours.iter().zip(expected(&format!("{data}-{model}-scores")).unwrap()) {
            assert_eq!(ours.text("id"), theirs.text("id"));
            assert_near(ours.number("theta"), theirs.number(method), 0.005, method);
            assert_near(
                ours.number("se"),
                theirs.number(&format!("se_{method}")),
                0.005,
                &format!("{method}'s SE"),
            );
        }
    }
}

#[test]
fn the_2pl_matches_mirt() {
    for data in ["ecpe", "timss03", "timss07", "lsat7", "fraction"] {
        assert_matches_mirt(data, "2pl");
    }
}

#[test]
fn rasch_matches_mirt() {
    assert_matches_mirt("ecpe", "rasch");
}

#[test]
fn partial_credit_matches_mirt() {
    assert_matches_mirt("science", "gpcm");
}

/// mirt(data, mirt.model("F = 1-23 \n PRIOR = (1-23, g, norm, -1.3862944, 0.5)"), "3PL", TOL = 1e-7, SE = TRUE)
#[test]
fn the_3pl_matches_mirt_with_equal_priors() {
    let Some(responses) = reference_data("responses/timss03.csv") else { return };
    let scratch = Scratch::new();
    let summary =
        scratch.json(&format!("train {responses} --model 3pl --no-priors --guessing-prior 0.2,0.5 -o m"));
    assert_near(summary["log_likelihood"].as_f64().unwrap(), -9674.4999, 0.02, "log-likelihood");
    let items = scratch.table("items m");
    let mirt = [
        (0, [3.1676, 0.0551, 0.1989], [0.5566, 0.0890]),
        (4, [1.2287, -0.0780, 0.1396], [0.1562, 0.1408]),
        (11, [2.3541, 0.1532, 0.1034], [0.2824, 0.0763]),
        (18, [2.0240, 1.1501, 0.0564], [0.2744, 0.0937]),
        (22, [2.2183, 0.3940, 0.1663], [0.4111, 0.1066]),
    ];
    for (item, parameters, errors) in mirt {
        for (column, value) in ["a", "b", "c"].into_iter().zip(parameters) {
            assert_near(items[item].number(column), value, 0.005, column);
        }
        for (column, value) in ["se_a", "se_b"].into_iter().zip(errors) {
            assert_near(items[item].number(column), value, 0.02 * value, column);
        }
    }
}

/// multipleGroup(items 4 to 28, 1, all of items 1 to 3 right, invariance = c(items, "free_means", "free_var"))
#[test]
fn named_groups_match_mirt() {
    let Some(path) = reference_data("responses/ecpe.csv") else { return };
    let ecpe = Responses::read(&[path], &ReadOptions::default()).unwrap();
    let of_row = ecpe.rows().map(|row| u32::from(row.scores[..3] == [1, 1, 1])).collect();
    let group = Attribute { name: "group".into(), levels: vec!["a".into(), "b".into()], of_row };
    let model = fit(
        &ecpe.filtered(|_, item| item >= 3).with_attribute(group),
        Options { priors: false, ..Options::default() },
    );
    assert_near(model.fit.unwrap().log_likelihood, -37809.503, 0.02, "log-likelihood");
    let [a, b] = ["a", "b"].map(|name| model.groups.iter().find(|group| group.name == name).unwrap());
    assert_near((b.mean - a.mean) / a.sd, 1.0051, 0.005, "mean");
    assert_near((b.sd / a.sd).powi(2), 1.4086, 0.005, "variance");
}
