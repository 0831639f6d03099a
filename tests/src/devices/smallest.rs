//! The most that the micro:bit holds. `--nocapture` shows its peak stack.

use std::fmt::Write;

use thetabox::model::Model;
use thetabox::train::{Options, train};
use thetabox::{Progress, synthetic};
use thetabox_core::ModelKind;

use super::banks::{sealed, two_pl};
use super::device::{ANSWER_PROMPT, Device, result_code};

/// The stack must leave this much RAM untouched.
const SPARE_BYTES: usize = 1024;

/// Seats examinees at a sealed bank of 116 bytes of text a question, with a reset in each sitting, until the journal
/// is full or has two. Then it exports and erases. Returns the number of sittings.
fn work_a_day(name: &str, model: &Model, questions: usize, rules: &str) -> usize {
    let mut items = String::from("item,question,option_a,option_b,option_c,option_d,key\n");
    for (known, number) in model.items.iter().zip(1..) {
        writeln!(items, "{},{number:075}?,aaaaaaaaaa,bbbbbbbbbb,cccccccccc,dddddddddd,A", known.item.name)
            .unwrap();
    }
    let length = format!("[stop]\nse = 0\nmin_items = {questions}\nmax_items = {questions}\n");
    let (exam, scratch) = sealed(model, &items, &(length + rules));
    let mut device = Device::boot("microbit", &scratch.path("bank"));
    let (mut sittings, mut stacks) = (0, Vec::new());
    let mut note_stack = |menu: String| {
        let (peak, size) = menu.split_once("Peak stack: ").unwrap().1.split_once(" of ").unwrap();
        stacks.push([peak, size.split_once('.').unwrap().0].map(|bytes| bytes.parse::<usize>().unwrap()));
    };
    while sittings < 2 && device.enter(format!("{}\r", "x".repeat(64))).ends_with(ANSWER_PROMPT) {
        device.enter("a\r");
        note_stack(device.open_menu());
        device.reset();
        device.unlock();
        let screen = (1..questions).fold(device.enter("resume\r"), |_, _| device.enter("b\r"));
        assert_eq!(exam.receipt(result_code(&screen)).answers.len(), questions);
        sittings += 1;
    }
    device.open_menu();
    device.enter("id 1 ana\r");
    assert_eq!(device.enter("export\r").matches("Result code:").count(), sittings);
    device.enter("yes\r");
    note_stack(device.expect("erase", "Room for a sitting: yes"));
    device.enter("resume\r");
    device.expect("next", "Question 1");

    let [peak, size] = stacks.into_iter().max().unwrap();
    println!("{name}: bank {} bytes, peak stack {peak} of {size}, {sittings} sittings", exam.bytes.len());
    assert!(peak + SPARE_BYTES <= size, "the stack took {peak} of {size} bytes");
    sittings
}

#[test]
fn a_sealed_bank_of_a_thousand_items_runs_on_the_microbit() {
    assert!(work_a_day("1,000 items", &two_pl(1000), 30, "[exposure]\nmax_rate = 0.2") >= 1);
}

#[test]
fn fold_in_runs_on_the_microbit() {
    let random = &mut synthetic::generator(3, 0);
    let abilities: Vec<_> = (0..300).map(|_| synthetic::normal(random, 0.0, 1.0)).collect();
    let responses = synthetic::responses(&two_pl(20), &abilities, |_| 0..20, random).unwrap();
    let model =
        train(&responses, &Options { kind: ModelKind::Drm, ..Options::default() }, Progress::Hidden).unwrap();
    assert_eq!(
        work_a_day("fold-in", &model, 5, "[exposure]\nmax_rate = 1\n[scoring]\nmethod = 'fold-in'"),
        2
    );
}
