//! A free form in `take`.

use super::*;
use crate::terminal::Terminal;

const UNSHUFFLED: &str = "[selection]\nshuffle_options = false";

#[test]
fn keys_move_flag_and_review_and_a_killed_sitting_goes_on() {
    let exam = mixed(UNSHUFFLED);
    let scratch = exam.scratch();
    let mut terminal = Terminal::open(&scratch);
    terminal.shows("5 questions.").shows("Question 1 of 5").shows("(A-C): ").types("b\r");
    terminal.shows("Question 2 of 5").types("\x06").shows("Question 2 of 5, flagged").types("\r");
    terminal.shows("Question 3 of 5").shows("hand in").types("So.").shows("So.").types("\x0e");
    terminal.shows("Question 4 of 5").types("Lima\x04").shows("No answer yet: 2, 5.\r\nFlagged: 2.");
    terminal.shows("Enter: ").types("1\r").shows("(A-C): B").types("\x7fa").shows("a");
    drop(terminal);

    let mut terminal = Terminal::open(&scratch);
    terminal.shows("Question 1 of 5").shows("(A-C): A").types("\x04").shows("Enter: ").types("y\r");
    terminal.shows("Questions with no answer count as wrong.").shows("Score: 2 of 6");
}

#[test]
fn a_script_answers_in_order_and_then_writes_as_in_a_forward_form() {
    let [free, forward] = ["", "navigation = 'forward'\n"].map(|navigation| {
        let scratch = mixed(&format!("{navigation}{UNSHUFFLED}")).scratch();
        ["a\n3.5\nQuito\na;100\nSo.\n", "a\n3.5\nQuito\na;100\n", "a\n"].map(|lines| {
            let output = scratch.run(&format!("take bank --id {}", lines.len()), lines.as_bytes());
            String::from_utf8(output.stdout).unwrap().split("KRBF").next().unwrap().to_owned()
        })
    });
    assert!(free[0].contains("Score: 5 of 6"), "{}", free[0]);
    assert_eq!(free, forward);
}

#[test]
fn a_slip_keeps_the_line_and_a_script_that_resumes_is_asked_every_question() {
    let scratch = mixed(UNSHUFFLED).scratch();
    let mut terminal = Terminal::open(&scratch);
    terminal.shows("(A-C): ").types("\r").shows("(a number): ").types("3.5x\r").shows("separator: 3.5x");
    terminal.types("\x7f\r").shows("Question 3 of 5").shows("hand in");
    drop(terminal);
    let screen =
        String::from_utf8(scratch.run("take bank --id 7", b"a\n3.5\nLima\na;100\nSo.\n").stdout).unwrap();
    assert!(screen.contains("at question 1.") && screen.contains("Score: 6 of 6"), "{screen}");
}
