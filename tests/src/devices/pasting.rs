//! Input at the full speed of the line, on a model of the micro:bit's timing.

use thetabox_core::{Provision, UnlockCode};

use super::banks::receipt;
use super::device::{CODE_PROMPT, ID_PROMPT, LINE_PROMPT};
use super::hex::written;
use super::nrf51::{Halt, Microbit};
use crate::journal::fixtures::Exam;
use crate::support::Scratch;

const LONG_ANSWER: &str = "the quick brown fox jumps over the lazy dog and then runs home";

fn quiz(key: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("quiz.gift", format!("Say it.{{={key}}}"));
    scratch.succeeds("pack --items quiz.gift -o bank --unsealed");
    scratch
}

fn at_the_question(quiz: &Scratch, halt: Halt) -> Microbit {
    let (mut board, screen) = Microbit::switch_on(written(quiz, &[]).1, halt);
    assert!(screen.ends_with(ID_PROMPT), "{screen}");
    assert!(board.paste("007\r").contains("Say it."));
    board
}

#[track_caller]
fn assert_marked_right(quiz: &Scratch, screen: &str) {
    let scores: Vec<_> = receipt(&quiz.path("bank"), screen).answers.iter().map(|it| it.score).collect();
    assert_eq!(scores, [1], "{screen}");
}

#[test]
fn a_provisioning_line_and_its_code_can_be_pasted_at_once() {
    let exam = Exam::sealing(&quiz("yes").read("bank"));
    let code = UnlockCode::new([1; 15]);
    let line = Provision::new(exam.bank, &exam.key, [1; 32], &code).code().to_string();
    let (_, flash) = written(&exam.scratch(), &["--unprovisioned"]);
    let (mut board, screen) = Microbit::switch_on(flash, Halt::OnReadingFlash);
    assert_eq!((screen.as_str(), line.len()), (LINE_PROMPT, 170));
    // The code arrives while the line is being checked and stored.
    let screen = board.paste(&format!("{line}\r\n{code}\r\n"));
    assert_eq!(board.overwritten(), 0, "{screen}");
    assert!(
        screen.starts_with(&format!("{line}\r\n{CODE_PROMPT}")) && screen.ends_with(ID_PROMPT),
        "{screen}"
    );
}

#[test]
fn an_answer_pasted_during_an_erasure_is_whole() {
    let quiz = quiz(LONG_ANSWER);
    let mut board = at_the_question(&quiz, Halt::OnReadingFlash);
    let screen = board.paste_during_erasure(&format!("{LONG_ANSWER}\r"));
    assert_eq!(board.overwritten(), 0, "{screen}");
    assert_marked_right(&quiz, &screen);
}

#[test]
fn six_keys_outlast_an_erasure_that_halts_code_in_ram_too() {
    let quiz = quiz("short");
    assert_marked_right(&quiz, &at_the_question(&quiz, Halt::Always).paste_during_erasure("short\r"));
}

#[test]
fn an_answer_that_lost_bytes_is_asked_for_again_and_never_marked() {
    let quiz = quiz(LONG_ANSWER);
    let mut board = at_the_question(&quiz, Halt::Always);
    let screen = board.paste_during_erasure(&format!("{LONG_ANSWER}\r")) + &board.paste("\r");
    assert!(board.overwritten() > 0 && screen.contains("input was lost"), "{screen}");
    assert!(!screen.contains("Result code"), "{screen}");
    assert_marked_right(&quiz, &board.paste(&format!("{LONG_ANSWER}\r")));
}

#[test]
fn a_paste_that_overflows_the_inbox_is_reported_and_the_port_goes_on() {
    let quiz = quiz("yes");
    let (mut board, _) = Microbit::switch_on(written(&quiz, &[]).1, Halt::OnReadingFlash);
    // Each empty line is answered by a longer refusal, so the board falls ever further behind.
    let screen = board.paste(&format!("{}{}", "\r".repeat(4), "x".repeat(400))) + &board.paste("\r");
    assert!(board.overwritten() > 0 && screen.contains("input was lost"), "{screen}");
    assert!(board.paste("007\r").contains("Say it."));
}
