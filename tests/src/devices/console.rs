//! What a person at the terminal can type, and what they see.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use thetabox_core::StopReason;

use super::banks::{fixed_length, packed, receipt, two_pl, wording_for};
use super::device::{BOARDS, Device, ID_PROMPT, on_every_board};
use crate::support::Scratch;

#[test]
fn every_way_to_type_an_answer_counts_once() {
    let (scratch, model) = (Scratch::new(), two_pl(20));
    let rules = format!("{}[selection]\nshuffle_options = false", fixed_length(5));
    let bank = packed(&scratch, &model, &wording_for(&model), &rules);
    for board in BOARDS {
        let mut device = Device::boot(board, &bank);
        assert!(device.enter("  \r").ends_with(ID_PROMPT));
        assert!(device.enter(format!("{}\r", "x".repeat(65))).contains("1 to 64 bytes"));
        assert!(device.enter(b"caf\xE9s\r").contains("printable text"));
        assert!(device.enter("\x7F山田子\x7F 007\r\n").contains("Question 1"));
        for slip in ["\r", "d\r", "ab\r", "1\r"] {
            assert!(device.enter(slip).contains("Type one letter from A to C"), "{board}: {slip:?}");
        }
        for (keys, next) in ["A\r", "b\n", " c \r\n", "a\x08b\r"].into_iter().zip(2..) {
            assert!(device.enter(keys).contains(&format!("Question {next}")), "{board}: {keys:?}");
        }
        let screen = device.enter("\x1B[A\x1B[1;5C\x1BOBc\r");
        let receipt = receipt(&bank, &screen);
        assert_eq!(receipt.examinee, "山田 007");
        let options: Vec<_> = receipt.answers.iter().flat_map(|answer| answer.option).collect();
        assert_eq!(options, [0, 1, 2, 1, 2], "{board}");
    }
}

#[test]
fn control_characters_in_a_question_do_not_reach_the_terminal() {
    let (scratch, model) = (Scratch::new(), two_pl(10));
    let items =
        wording_for(&model).replace("Which", "√\x1B[2J\x07\u{9B}1m").replace("nor this", "\"a\rb\x08\nc\"");
    let mut device = Device::boot("microbit", &packed(&scratch, &model, &items, &fixed_length(2)));
    let screen = device.enter("x\r");
    assert!(screen.contains('√') && screen.contains("[2J"), "{screen:?}");
    assert!(!screen.replace("\r\n", "").contains(char::is_control), "{screen:?}");
}

#[test]
fn sitting_ids_differ_between_examinees_boots_and_boards() {
    let (scratch, model) = (Scratch::new(), two_pl(10));
    let bank = packed(&scratch, &model, &wording_for(&model), &fixed_length(1));
    let mut ids = HashSet::new();
    for board in BOARDS.repeat(2) {
        let mut device = Device::boot(board, &bank);
        for _ in 0..2 {
            device.enter("same\r");
            let id = receipt(&bank, &device.enter("a\r")).sitting;
            assert!(ids.insert(id), "{board} repeated {id}");
        }
    }
}

#[test]
fn the_longest_exam_and_id_fit_the_smallest_board() {
    let (scratch, model) = (Scratch::new(), two_pl(2048));
    let items = wording_for(&model).replace("Which answer to ", "");
    let bank = packed(&scratch, &model, &items, &fixed_length(100));
    let mut device = Device::boot("microbit", &bank);
    let id = "x".repeat(64);
    let screen = (0..100).fold(device.enter(format!("{id}\r")), |_, _| device.enter("a\r"));
    let receipt = receipt(&bank, &screen);
    assert_eq!((receipt.examinee, receipt.answers.len()), (id.as_str(), 100));
}

#[test]
fn an_exam_ends_when_its_time_is_up_though_no_key_is_pressed() {
    let (scratch, model) = (Scratch::new(), two_pl(10));
    let bank =
        packed(&scratch, &model, &wording_for(&model), &format!("minutes = 0.033\n{}", fixed_length(3)));
    on_every_board(|board| {
        let (mut device, start) = (Device::boot(board, &bank), Instant::now());
        assert!(device.enter("x\r").contains("Question 1 (0:02 left)"), "{board}");
        let screen = device.screen();
        assert!(screen.contains("The time is up.") && start.elapsed() >= Duration::from_secs(2), "{board}");
        let receipt = receipt(&bank, &screen);
        assert_eq!((receipt.outcome.stop_reason, receipt.forfeited.len()), (StopReason::Time, 3), "{board}");
        assert!(device.enter("b\r").ends_with(ID_PROMPT), "{board} took a late answer for an id");
    });
}
