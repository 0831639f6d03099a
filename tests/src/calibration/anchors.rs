//! A new year on an old scale.

use thetabox::Progress;
use thetabox::model::{Flag, Model, Parameters};
use thetabox::score::score;
use thetabox::train::{Options, train};
use thetabox_core::{Method, ModelKind};

use super::{assert_near, bank, classes, fit};
use crate::support::Scratch;

/// Last year had items 0 to 29. This year has 15 to 44, and is abler by 0.5.
fn two_years(kind: ModelKind, seed: u64, shifts: &[(usize, f32)]) -> (Model, Model, thetabox::Result<Model>) {
    let mut truth = bank(45, seed, |_| 0.0);
    let old = fit(&classes(&truth, 2000, &[(0.0, 0..30)], seed), Options { kind, ..Options::default() });
    for &(item, shift) in shifts {
        let curve = truth.items[item].curve().unwrap();
        truth.items[item].parameters =
            Some(Parameters::two_pl(curve.discrimination(), curve.difficulty() + shift));
    }
    let options = Options { kind, anchors: Some(old.clone()), ..Options::default() };
    let new = train(&classes(&truth, 2000, &[(0.5, 15..45)], seed + 100), &options, Progress::Hidden);
    (truth, old, new.map_err(Into::into))
}

fn drifted(model: &Model) -> Vec<usize> {
    (0..model.items.len()).filter(|&item| model.items[item].flags.contains(&Flag::Drifted)).collect()
}

#[test]
fn unchanged_items_give_last_years_scores_and_new_items_join_the_scale() {
    for (kind, seed) in
        [(ModelKind::TwoPl, 1), (ModelKind::TwoPl, 2), (ModelKind::ThreePl, 3), (ModelKind::Rasch, 4)]
    {
        let (truth, old, new) = two_years(kind, seed, &[]);
        let new = new.unwrap();
        assert!(drifted(&new).is_empty(), "{kind}");
        assert_near(new.groups[0].mean / old.population.sd, 0.5, 0.1, "the new cohort's mean");
        let answers = classes(&truth, 50, &[(0.0, 0..30)], 9);
        let scores = |model| score(model, &answers, Method::Eap, Progress::Hidden).unwrap();
        assert_eq!(scores(&new), scores(&old));
        if kind == ModelKind::TwoPl {
            let error = |item: usize| {
                new.items[item].curve().unwrap().difficulty()
                    - truth.items[item].curve().unwrap().difficulty()
            };
            assert_near((30..45).map(error).sum::<f32>() / 15.0, 0.0, 0.08, "new items' bias");
        }
    }
}

#[test]
fn drifted_anchors_are_reported_and_stop_anchoring() {
    let (truth, _, new) = two_years(ModelKind::TwoPl, 5, &[(17, -1.0), (22, -0.6), (25, -1.5)]);
    let new = new.unwrap();
    assert_eq!(drifted(&new), [17, 22, 25]);
    assert_near(new.groups[0].mean, 0.5, 0.1, "the new cohort's mean");
    assert_near(
        new.items[17].usable_curve().unwrap().difficulty(),
        truth.items[17].curve().unwrap().difficulty(),
        0.25,
        "b",
    );
    assert!(new.notes[0].contains("12 common items"));
}

#[test]
fn anchors_that_mostly_drifted_are_refused() {
    let shifts: Vec<_> = (15..30).map(|item| (item, (item % 5) as f32 - 2.0)).collect();
    assert!(two_years(ModelKind::TwoPl, 6, &shifts).2.unwrap_err().to_string().contains("too many to tell"));
}

#[test]
fn the_command_keeps_absent_items_and_refuses_what_cannot_anchor() {
    let (truth, scratch) = (bank(30, 7, |_| 0.0), Scratch::new());
    let write = |name: &str, items: std::ops::Range<usize>| {
        let responses = classes(&truth, 300, &[(0.0, items)], 7);
        let rows = responses
            .rows()
            .enumerate()
            .flat_map(|(id, row)| row.iter().map(move |(item, score)| format!("p{id},q{item},{score}\n")));
        scratch.write(name, "id,item,resp\n".to_owned() + &rows.collect::<String>());
    };
    write("old.csv", 0..15);
    write("new.csv", 8..25);
    write("apart.csv", 15..30);
    scratch.succeeds("train old.csv --model rasch -o old");
    let summary = scratch.json("train new.csv --anchors old -o new");
    assert_eq!((summary["model"].as_str(), summary["items"].as_u64()), (Some("rasch"), Some(25)));
    scratch.refuses("train apart.csv --anchors old -o x", &["0 of the anchors"]);
    scratch.refuses("train new.csv --anchors old --model 2pl -o x", &["rasch"]);
    scratch.refuses("train new.csv --anchors old --model drm -o x", &["rasch", "leave out --model"]);
    scratch.refuses("train new.csv --anchors old -o old", &["is an input"]);
}
