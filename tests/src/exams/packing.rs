//! What `pack` leaves out, and what it refuses.

use thetabox::model::Flag;
use thetabox::tables::Coding;
use thetabox_core::Bank;

use super::fixtures::*;

#[test]
fn each_item_left_out_is_named_with_its_reason() {
    let (mut model, mut questions) = (typical(8), sheet(9, 1));
    model.items[0].flags.push(Flag::Miskeyed(2));
    model.items[1].parameters.as_mut().unwrap().discrimination = -0.4;
    questions.items.remove(2);
    let packed = try_pack(Some(&model), Some(&questions), UNCAPPED).unwrap();
    assert_eq!(Bank::open(&packed.bytes).unwrap().items().len(), 5);
    let notes = packed.notes.join("\n");
    for phrase in
        ["q1: miskeyed", "q2: it does not favour", "q3: it is not in the items", "q9: it is not in the model"]
    {
        assert!(notes.contains(phrase), "{notes}");
    }
}

#[test]
fn rules_that_cannot_be_met_are_refused_with_the_numbers() {
    for (rules, phrases) in [
        ("topics = { t0 = 90, t1 = 5, t2 = 5 }", &["`t0` has 12", "needs 27", "max_items = 13"][..]),
        ("topics = { t0 = 0.5, t1 = 0.3 }", &["add up to 0.8"]),
        ("topics = { t0 = 0.5, t11 = 0.5 }", &["`t11`", "did you mean `t1`"]),
        ("stop.min_items = 40", &["40", "only 36"]),
        ("stop = { min_items = 9, max_items = 5 }", &["max_items is 5", "9"]),
        ("stop.max_items = 0", &["max_items is 0"]),
        ("stop.se = 30", &["se is 30"]),
        ("stop.se = nan", &["se is NaN"]),
        ("exposure.max_rate = 25", &["0.25", "\"25%\""]),
        ("exposure.randomesque = 17", &["17", "16"]),
        ("minutes = 0", &["minutes is 0"]),
        ("scale.sd = 0", &["sd is 0"]),
        ("grades.pass = 60", &["mean 500", "one grade"]),
        ("grades = { a = 500, b = 500 }", &["both start at 500"]),
        ("stop.confidence = 0.9", &["[grades]"]),
        ("scoring.method = 'fold-in'", &["needs a DRM"]),
        ("selection.pretest_items = 2", &["only 0"]),
    ] {
        assert_refused(try_pack(Some(&typical(36)), Some(&sheet(36, 3)), rules), phrases);
    }
    assert_refused(try_pack(None, Some(&sheet(5, 1)), "grades.pass = 450"), &["by its marks", "0 to 5"]);
}

#[test]
fn a_question_that_would_be_marked_wrongly_is_refused() {
    let (mut model, mut questions) = (typical(3), sheet(3, 1));
    model.items[1].item.coding = Coding::Key(2);
    assert_refused(try_pack(Some(&model), Some(&questions), ""), &["q2", "key A", "key C"]);
    questions.items[0].key = Some(4);
    assert_refused(try_pack(None, Some(&questions), ""), &["q1", "A to D"]);
    questions.items[0].enemies = vec!["q33".into()];
    assert_refused(try_pack(None, Some(&questions), ""), &["q33", "no such item"]);
}

#[test]
fn the_default_cap_suits_the_size_of_the_bank() {
    let caps = |items| {
        let rules = *typical_bank(items, "stop.max_items = 2").rules();
        (rules.max_rate, rules.band_rate, rules.randomesque)
    };
    assert_eq!([100, 10, 4].map(caps), [(0.2, 0.5, 1), (0.5, 0.75, 1), (1.0, 1.0, 3)]);
}

#[test]
fn a_thousand_items_with_120_bytes_of_text_leave_room_for_firmware() {
    let mut questions = sheet(1000, 5);
    for row in &mut questions.items {
        (row.question, row.options) =
            ("q".repeat(80).into(), ["a", "b", "c", "d"].map(|it| it.repeat(10).into()).into());
    }
    let model = thetabox::synthetic::as_if_trained(typical(1000));
    assert!(try_pack(Some(&model), Some(&questions), UNCAPPED).unwrap().bytes.len() < 170 << 10);
}
