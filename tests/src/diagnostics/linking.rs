//! `link`.

use proptest::prelude::*;
use thetabox::exchange::{LinkMethod, link};
use thetabox::model::{Group, Model, Parameters, Population, StandardErrors};
use thetabox::synthetic;
use thetabox::tables::write_responses;
use thetabox_core::ModelKind;

use super::data::{abilities, assert_close, complete, mixed_bank};
use crate::support::{Scratch, seeded};

const METHODS: [LinkMethod; 3] = [LinkMethod::MeanSigma, LinkMethod::Haebara, LinkMethod::StockingLord];
const OLD: &str =
    "item,a,b1,b2,c\nq1,1.2,-1,,0\nq2,0.8,0.2,,0.2\nq3,1.6,1.1,,0\nq4,0.9,-0.6,0.7,0\nold,1,0,,0\n";
const NEW: &str =
    "item,a,b1,b2,c\nq4,1.2,-0.8,0.1,0\nq1,1.3,-1.4,,0\nq2,1.1,-0.1,,0.15\nq3,1.8,0.4,,0\nnew,2,1,,0\n";

/// The same items on a scale where old θ = slope × new θ + intercept.
fn on_another_scale(old: &Model, slope: f32, intercept: f32) -> Model {
    let mut new = old.clone();
    for item in new.items.iter_mut().filter_map(|item| item.parameters.as_mut()) {
        item.discrimination *= slope;
        item.difficulties = item.difficulties.view().iter().map(|b| (b - intercept) / slope).collect();
    }
    new
}

/// Expected values: each criterion written out in R, integrated over N(0, 1) and minimised with `optim`.
#[test]
fn the_constants_match_an_independent_computation() {
    let scratch = Scratch::new();
    scratch.write("old.csv", OLD).write("new.csv", NEW).succeeds("import old.csv -o old");
    scratch.succeeds("import new.csv -o new");
    for (method, slope, intercept) in
        [("mean-sigma", 1.19959, 0.51185), ("haebara", 1.26608, 0.52941), ("stocking-lord", 1.28577, 0.50777)]
    {
        let link = scratch.json(&format!("link new old -o linked --method {method}"));
        assert_close(link["slope"].as_f64().unwrap(), slope, 2e-4);
        assert_close(link["intercept"].as_f64().unwrap(), intercept, 2e-4);
        assert_eq!(link["common_items"], 4);
        let items = scratch.table("items linked");
        assert_close(items[4].number("a"), 2.0 / slope, 1e-3);
        assert_close(items[4].number("b1"), slope + intercept, 1e-3);
    }
    scratch.refuses("link new old -o old", &["is an input"]);
    scratch.write("other.csv", "item,a,b\nq1,2,0\nz,2,0\n").succeeds("import other.csv -o other");
    scratch.refuses("link other old -o m", &["at least 2 common items", "have 1"]);
}

#[test]
fn errors_and_groups_move_and_the_population_is_the_old_one() {
    let old = Model { population: Population::normal(0.1, 1.3), ..mixed_bank(10, 1) };
    let mut new = Model { population: Population::normal(0.0, 1.0), ..on_another_scale(&old, 2.0, 0.5) };
    new.groups.push(Group { name: "6B".into(), examinees: 40, mean: 1.0, sd: 0.5 });
    new.items[3].standard_errors =
        Some(StandardErrors { discrimination: Some(0.2), difficulties: vec![0.2], guessing: Some(0.2) });
    let (linked, _) = link(&new, &old, LinkMethod::Haebara).unwrap();
    assert_eq!(linked.population, old.population);
    let (group, se) = (&linked.groups[0], linked.items[3].standard_errors.as_ref().unwrap());
    let found = [group.mean, group.sd, se.discrimination.unwrap(), se.difficulties[0], se.guessing.unwrap()];
    for (found, expected) in found.into_iter().zip([2.5, 1.0, 0.1, 0.4, 0.2]) {
        assert_close(found.into(), expected, 1e-3);
    }
}

#[test]
fn two_rasch_models_only_shift_and_a_changed_item_is_named() {
    let rasch = |shift: f32, changed: f32| {
        let difficulties = [-1.0, -0.5, 0.0, 0.3, 0.5, 0.8, 1.0, changed];
        synthetic::model(ModelKind::Rasch, difficulties.map(|b| Parameters::two_pl(1.0, b - shift)))
    };
    for method in METHODS {
        let (linked, link) = link(&rasch(0.5, -1.0), &rasch(0.0, 0.0), method).unwrap();
        assert_eq!((linked.kind, link.slope), (ModelKind::Rasch, 1.0));
        assert_close(link.intercept, 0.625, 0.02);
        assert_eq!(link.disagreeing_items, ["q8"]);
    }
}

#[test]
fn a_drm_lists_its_abilities_and_cannot_be_linked() {
    let (scratch, theta) = (Scratch::new(), abilities(60, 1, |_| 0.0));
    let model = synthetic::model(ModelKind::TwoPl, (-4..4).map(|b| Parameters::two_pl(1.5, b as f32 / 4.0)));
    write_responses(&complete(&model, 60, |row, _| theta[row]), Some(&scratch.path("r.csv"))).unwrap();
    model.save(&scratch.path("old")).unwrap();
    scratch.succeeds("train r.csv --model drm -o drm");
    assert_eq!(scratch.table("items drm --abilities")[59].text("id"), "s59");
    scratch.refuses("items old --abilities", &["only a DRM"]);
    scratch.refuses("link drm old -o m", &["DRM cannot be linked"]);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn every_method_undoes_a_change_of_scale(seed: u64, slope in 0.4_f32..2.5, intercept in -3.0_f32..3.0) {
        let old = mixed_bank(10, seed);
        for method in METHODS {
            let (_, link) = link(&on_another_scale(&old, slope, intercept), &old, method).unwrap();
            assert_close(link.slope, slope.into(), 1e-3);
            assert_close(link.intercept, intercept.into(), 1e-3);
        }
    }
}
