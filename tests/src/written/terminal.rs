//! Written questions in `take`: from a script, and typed on a terminal.

use std::time::Duration;

use rustix::termios::{LocalModes, tcgetattr};
use thetabox_core::StopReason;

use super::{answers, exam};
use crate::terminal::Terminal;

#[test]
fn a_line_that_was_never_ended_survives_kill_9_and_is_edited_and_handed_in() {
    let exam = exam(&[40, 3, 9], "");
    let scratch = exam.scratch();
    let mut terminal = Terminal::open(&scratch);
    terminal
        .shows("Then 3 written questions")
        .types("a\nb\n")
        .shows("Explain 1.")
        .types("氷 flots")
        .shows("flots");
    std::thread::sleep(Duration::from_millis(2500));
    drop(terminal);

    let mut terminal = Terminal::open(&scratch);
    terminal
        .shows("氷 flots")
        .types("\x1b[D\x1b[Da\x1b[F!\x7f.\rYes\x0e")
        .shows("Explain 2.")
        .types("12345\x04");
    terminal
        .shows("No answer yet to 3.")
        .types("n\x10")
        .shows("Explain 1.")
        .types("\x04y")
        .shows("The exam is over.");
    assert!(terminal.child.wait().unwrap().success());
    assert!(tcgetattr(&terminal.line).unwrap().local_modes.contains(LocalModes::ICANON | LocalModes::ECHO));
    let code = scratch.succeeds("take bank --id 7 --export");
    assert_eq!(answers(&exam, &code), [(0, "氷 floats.\nYes"), (1, "123")]);
}

#[test]
fn when_the_time_runs_out_the_text_so_far_is_the_answer() {
    let exam = exam(&[40], "minutes = 0.07\nwritten.minutes = 0.05");
    let scratch = exam.scratch();
    let mut terminal = Terminal::open(&scratch);
    terminal.shows("Explain 1.").shows("0:01 left").types("Just in time").shows("The time is up.");
    terminal.child.wait().unwrap();
    assert_eq!(answers(&exam, &scratch.succeeds("take bank --id 7 --export")), [(0, "Just in time")]);
}

#[test]
fn a_letter_without_enter_survives_kill_9() {
    let scratch = exam(&[40], "").scratch();
    Terminal::open(&scratch)
        .shows("Your answer")
        .types("?\n")
        .shows("Please type")
        .types("a\x7fｂ")
        .shows("ｂ");
    Terminal::open(&scratch).shows("): B");
}

#[test]
fn a_letter_without_enter_counts_when_the_first_part_runs_out() {
    let exam = exam(&[40], "minutes = 1\nwritten.minutes = 0.95");
    let scratch = exam.scratch();
    Terminal::open(&scratch)
        .shows("Your answer")
        .types("b")
        .shows("The time for the first part ran out. You answered 1 question.")
        .types("\x04y")
        .shows("The exam is over.")
        .shows("The rest count as wrong.")
        .child
        .wait()
        .unwrap();
    assert_eq!(exam.receipt(&scratch.succeeds("take bank --id 7 --export")).answers.len(), 1);
}

#[test]
fn a_script_gives_a_line_for_each_answer() {
    let exam = exam(&[12, 5, 5], "");
    let scratch = exam.scratch();
    let take = |id: &str, input: &str| scratch.run(&format!("take bank --id {id}"), input.as_bytes());
    let refused = String::from_utf8(take("7", "a\na\nC:\\\\new\\nend\ntoo long\n").stderr).unwrap();
    assert!(refused.contains("line 4 of the input has 8 characters, and the limit is 5"), "{refused}");
    let screen = String::from_utf8(take("7", "\nlast").stdout).unwrap();
    assert!(
        screen.contains("Written question 2 of 3, 4 marks") && screen.contains("marked later"),
        "{screen}"
    );
    assert_eq!(answers(&exam, &screen), [(0, "C:\\new\nend"), (2, "last")]);
    assert_eq!(exam.transcript(&screen).summary().closing, Some(StopReason::HandedIn));

    let screen = String::from_utf8(take("8", "a\na\nonly\n").stdout).unwrap();
    assert!(screen.contains("left unfinished") && answers(&exam, &screen) == [(0, "only")], "{screen}");
}
