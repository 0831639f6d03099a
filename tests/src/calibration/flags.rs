//! Faulty items, small classes and data that decide nothing.

use thetabox::model::{Flag, Model};
use thetabox::tables::write_responses;
use thetabox::tables::{Responses, ResponsesBuilder};
use thetabox::train::Options;
use thetabox_core::ModelKind;

use super::{assert_near, bank, classes, fit};
use crate::support::{Scratch, reference_data};

fn rewritten(responses: &Responses, change: impl Fn(usize, u8) -> Option<u8>) -> Responses {
    let mut builder = ResponsesBuilder::new(responses.items().to_vec());
    for (id, row) in responses.ids().iter().zip(responses.rows()) {
        builder.push(id, row.iter().filter_map(|(item, score)| Some((item, change(item, score)?))));
    }
    builder.finish()
}

fn kept_out(model: &Model) -> Vec<usize> {
    (0..model.items.len()).filter(|&item| model.items[item].usable_curve().is_none()).collect()
}

#[test]
fn faulty_items_are_flagged_and_kept_out_while_the_rest_calibrate() {
    let truth = bank(24, 1, |_| 0.0);
    let change = |item, score| match item {
        0 => Some(1),
        1 => Some(0),
        2 => None,
        3 => Some(1 - score),
        _ => Some(score),
    };
    let responses = rewritten(&classes(&truth, 1500, &[(0.0, 0..24)], 1), change);
    for (kind, priors) in
        ModelKind::ALL.map(|kind| (kind, true)).into_iter().chain([(ModelKind::TwoPl, false)])
    {
        let model = thetabox::train::train(
            &responses,
            &Options { kind, priors, ..Options::default() },
            Default::default(),
        )
        .unwrap();
        let flags: Vec<_> = model.items[..4].iter().map(|item| item.flags[0]).collect();
        assert_eq!(flags, [Flag::AllRight, Flag::AllWrong, Flag::NotSeen, Flag::Reversed], "{kind}");
        assert_eq!(kept_out(&model), [0, 1, 2, 3], "{kind}");
        assert!(model.items[3].scoring_curve().is_none());
        if kind == ModelKind::TwoPl {
            let slope = |model: &Model, item: usize| model.items[item].curve().unwrap().discrimination();
            assert_near(slope(&model, 3), -slope(&truth, 3), 0.25, "the reversed slope");
            (4..24).for_each(|item| {
                assert_near(slope(&model, item), slope(&truth, item), 0.35, "a sound slope")
            });
        }
    }
}

#[test]
fn a_wrong_key_is_named_with_the_right_one() {
    let responses = classes(&bank(15, 2, |_| 0.0), 500, &[(0.0, 0..15)], 2);
    let mut table = format!("id,{}\n", (1..=15).map(|item| format!("q{item}")).collect::<Vec<_>>().join(","));
    for (id, row) in responses.rows().enumerate() {
        let options =
            row.iter().map(|(item, score)| if score == 1 { "C" } else { ["A", "B", "D"][(id + item) % 3] });
        table += &format!("p{id},{}\n", options.collect::<Vec<_>>().join(","));
    }
    let keys: String =
        (1..=15).map(|item| format!("q{item},{}\n", if item == 7 { "A" } else { "C" })).collect();
    let scratch = Scratch::new();
    scratch.write("r.csv", table).write("keys.csv", format!("item,key\n{keys}"));
    assert_eq!(scratch.json("train r.csv --items keys.csv -o m")["excluded"], serde_json::json!(["q7"]));
    assert!(scratch.table("items m")[6].text("flags").contains("likely key is C"));
}

/// mirt's manual says that item 32's key should probably be 3.
#[test]
fn sat12s_doubtful_key_is_found() {
    let Some(raw) = reference_data("responses/sat12_raw.csv") else { return };
    let scratch = Scratch::new();
    scratch.succeeds(&format!("train {raw} --items {} --blank wrong -o m", raw.replace("_raw", "_items")));
    let items = scratch.table("items m");
    let doubted: Vec<_> = items.iter().filter(|item| item.text("flags").contains("key")).collect();
    assert!(
        matches!(doubted[..], [item] if item.text("item") == "Item.32" && item.text("flags").contains("option 3")),
        "{doubted:?}"
    );
}

#[test]
fn a_class_of_35_keeps_its_sound_items_and_is_provisional() {
    let mut dropped = 0;
    for seed in 0..20 {
        let model = fit(&classes(&bank(25, seed, |_| 0.0), 35, &[(0.0, 0..25)], seed), Options::default());
        assert!(model.is_provisional());
        assert!(
            model
                .items
                .iter()
                .filter_map(|item| item.usable_curve())
                .all(|curve| (0.3..4.0).contains(&curve.discrimination()))
        );
        dropped += kept_out(&model).len();
    }
    assert!(dropped <= 5, "{dropped} of 500");
}

#[test]
fn data_that_cannot_identify_a_model_is_refused() {
    let scratch = Scratch::new();
    write_responses(
        &classes(&bank(2, 3, |_| 0.0), 200, &[(0.0, 0..2)], 3),
        Some(&scratch.path("two-items.csv")),
    )
    .unwrap();
    write_responses(
        &classes(&bank(20, 3, |_| 0.0), 3, &[(0.0, 0..20)], 3),
        Some(&scratch.path("three-people.csv")),
    )
    .unwrap();
    let earlier = bank(5, 3, |_| 0.0).to_bytes().unwrap();
    scratch.write("m", &earlier);
    for (file, model) in
        ["two-items", "three-people"].into_iter().flat_map(|file| [(file, "2pl"), (file, "drm")])
    {
        scratch.refuses(&format!("train {file}.csv --model {model} -o m"), &["cannot identify"]);
    }
    scratch.write("bad.csv", "id,q1,q2,q3\na,1,0,1\nb,1,x,0\n");
    scratch.refuses("train bad.csv -o m", &["row 3", "q2"]);
    assert_eq!(scratch.read("m"), earlier);
}
