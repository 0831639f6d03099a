//! The most that the micro:bit holds. `--nocapture` shows its peak stack.

use std::fmt::Write;

use thetabox::model::Model;
use thetabox::train::{Options, train};
use thetabox::{Progress, synthetic};
use thetabox_core::ModelKind;

use super::banks::{sealed, two_pl, wording_for};
use super::device::{ANSWER_PROMPT, CODE_PROMPT, Device, result_code};
use super::hex::written;
use super::nrf51::{Halt, Microbit};

/// The stack must leave this much RAM untouched.
const SPARE_BYTES: usize = 1024;

/// The peak and the size of the stack, as the proctor's menu shows them.
fn stack_in(menu: &str) -> [usize; 2] {
    let (peak, size) = menu.split_once("Peak stack: ").unwrap().1.split_once(" of ").unwrap();
    [peak, size.split_once('.').unwrap().0].map(|bytes| bytes.parse().unwrap())
}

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
    let mut note_stack = |menu: String| stacks.push(stack_in(&menu));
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

fn drm() -> Model {
    let random = &mut synthetic::generator(3, 0);
    let abilities: Vec<_> = (0..300).map(|_| synthetic::normal(random, 0.0, 1.0)).collect();
    let responses = synthetic::responses(&two_pl(20), &abilities, |_| 0..20, random).unwrap();
    train(&responses, &Options { kind: ModelKind::Drm, ..Options::default() }, Progress::Hidden).unwrap()
}

#[test]
fn fold_in_runs_on_the_microbit() {
    assert_eq!(
        work_a_day("fold-in", &drm(), 5, "[exposure]\nmax_rate = 1\n[scoring]\nmethod = 'fold-in'"),
        2
    );
}

/// The score is then worked out while the kiosk opens, when a second copy of it is on the stack.
#[test]
fn a_cut_between_the_last_answer_and_the_score_leaves_stack_to_spare() {
    let mut model = drm();
    model.drm.as_mut().unwrap().optimiser.epochs = 1;
    for method in ["wle", "fold-in"] {
        let rules = format!("stop.max_items = 1\nexposure.max_rate = 1\nscoring.method = '{method}'");
        let (notes, flash) = written(&sealed(&model, &wording_for(&model), &rules).1, &[]);
        let code = notes.split_once(CODE_PROMPT).unwrap().1.trim();
        let mut board = Microbit::switch_on(flash, Halt::default()).0;
        let first = board.paste(&format!("{code}\r007\ra\r"));
        let mut flash = board.flash();
        let last = flash.iter().rposition(|&byte| byte != 0xFF).unwrap();
        flash[last - 8..].fill(0xFF);

        let mut board = Microbit::switch_on(flash, Halt::default()).0;
        let second = board.paste(&format!("{code}\r/proctor\r{code}\rexport\r"));
        let [peak, size] = stack_in(&second);
        println!("{method} at boot: peak stack {peak} of {size}");
        assert!(peak + SPARE_BYTES <= size, "the stack took {peak} of {size} bytes");
        assert_eq!(result_code(&second), result_code(&first));
    }
}
