//! A sealed exam from provisioning to erasure, with resets on the way.

use std::time::Duration;

use super::banks::{fixed_length, sealed, two_pl, wording_for};
use super::device::{
    CODE_PROMPT, Device, ID_PROMPT, LINE_PROMPT, MENU_PROMPT, on_every_board, result_code, run_command,
};
use crate::journal::fixtures::Exam;
use crate::support::Scratch;

fn exam(items: usize, rules: &str) -> (Exam, Scratch) {
    let model = two_pl(items);
    sealed(&model, &wording_for(&model), rules)
}

/// The question's text and options.
#[track_caller]
fn question(screen: &str) -> &str {
    &screen[screen.find("Which").unwrap_or_else(|| panic!("no question in: {screen}"))..]
}

#[test]
fn a_reset_at_every_question_loses_nothing_and_the_result_is_collected() {
    on_every_board(|board| {
        let (exam, scratch) = exam(40, &format!("{}[selection]\nshuffle_options = false", fixed_length(4)));
        let mut device = Device::boot(board, &scratch.path("bank"));
        let mut screen = device.enter("ana\r");
        for (letter, number) in ["a", "b", "c", "a"].into_iter().zip(1..) {
            assert!(device.reset().ends_with(CODE_PROMPT));
            let held = device.unlock();
            assert!(held.contains(&format!("interrupted at question {number}")), "{held}");
            assert!(held.ends_with(MENU_PROMPT) && !held.contains("Which"), "{held}");
            let resumed = device.expect("resume", &format!("Question {number}"));
            assert_eq!(question(&resumed), question(&screen));
            screen = device.enter(format!("{letter}\r"));
        }
        let code = result_code(&screen);
        let options: Vec<_> = exam.receipt(code).answers.iter().flat_map(|answer| answer.option).collect();
        assert_eq!((options, exam.transcript(code).summary().interruptions), (vec![0, 1, 2, 0], 4));

        device.reset();
        device.unlock();
        assert!(device.open_menu().contains("1. ana: 4 answered, NOT exported"));
        device.expect("erase", "sitting 1 has not been exported");
        let log = device.expect("export", code);
        scratch.write("serial.log", log).succeeds("collect bank serial.log -o scores.csv");
        assert!(String::from_utf8(scratch.read("scores.csv")).unwrap().contains("ana"));
        device.expect("", "NOT exported");
        device.expect("erase", "sitting 1 has not been exported");
        device.expect("export", code);
        device.expect("yes", "4 answered, exported");
        device.expect("erase", "Done.");
        device.reset();
        device.unlock();
        assert!(!device.open_menu().contains("ana"));
    });
}

#[test]
fn the_proctors_actions_need_the_code_and_reach_the_result() {
    let (exam, scratch) = exam(20, &format!("minutes = 10\n{}", fixed_length(3)));
    on_every_board(|board| {
        let mut device = Device::boot(board, &scratch.path("bank"));
        device.enter("anna\r");
        device.expect("a", "Question 2");
        device.enter("/proctor\r");
        let refused = device.expect("0000-0000-0000-0000-0000-0000", "unlock code is wrong");
        assert!(refused.contains("Question 2") && !refused.contains("0000"), "{refused}");
        assert!(device.open_menu().contains("1. anna: 1 answered, under way"));
        device.expect("time soon", "add time");
        device.expect("time 30", "Done.");
        device.expect("id 1 Ana Lima", "1. Ana Lima:");
        device.expect("void 7", "there is no sitting 7");
        device.expect("erase", "a sitting is under way");
        device.expect("resume", "Question 2");
        device.open_menu();
        device.expect("end", "NOT exported");
        let summary = exam.transcript(result_code(&device.enter("resume\r"))).summary();
        assert_eq!(
            (summary.examinee.as_str(), summary.answered, summary.extra_seconds),
            ("Ana Lima", 1, 1800)
        );
        device.open_menu();
        device.expect("void 1", "void, NOT exported");
        assert!(exam.transcript(result_code(&device.enter("export\r"))).summary().void);
    });
}

#[test]
fn time_spent_on_a_question_outlasts_a_reset() {
    let (_, scratch) = exam(20, &format!("minutes = 10\n{}", fixed_length(3)));
    let mut device = Device::boot("microbit", &scratch.path("bank"));
    device.enter("ana\r");
    std::thread::sleep(Duration::from_secs(12));
    device.reset();
    let held = device.unlock();
    assert!(held.contains("Time left: 9:50"), "{held}");
}

#[test]
fn a_board_is_provisioned_by_its_serial_port_and_again_when_its_code_is_lost() {
    let ((_, scratch), (_, other)) = (exam(20, &fixed_length(3)), exam(21, &fixed_length(3)));
    let provision = |scratch: &Scratch| {
        let board = &scratch.json("provision bank")["boards"][0];
        ["line", "unlock_code"].map(|field| board[field].as_str().unwrap().to_owned())
    };
    let ([line, code], [new_line, new_code]) = (provision(&scratch), provision(&scratch));
    let (mut device, screen) =
        Device::switch_on(run_command("microbit", &scratch.path("bank")).arg("--unprovisioned"));
    assert!(screen.ends_with(LINE_PROMPT));
    device.expect(&line[..96], "truncated");
    device.expect(&provision(&other)[0], "belongs to another bank");
    device.expect(&line, CODE_PROMPT);
    device.expect(&new_code, "is wrong");
    device.expect(&new_line, "Its unlock code");
    device.expect("a guess", "is wrong");
    device.expect(&code.to_lowercase(), ID_PROMPT);
    device.enter("ana\r");
    device.expect("a", "Question 2");

    device.reset();
    device.expect(&new_line, "Its unlock code");
    device.expect(&new_code, "interrupted at question 2");
    device.reset();
    device.expect(&code, "is wrong");
    device.expect(&new_code, "interrupted at question 2");
}

#[test]
fn typed_answers_are_marked_and_a_slip_costs_nothing() {
    let scratch = Scratch::new();
    scratch.write("items.gift", "::sum:: 1.5 + 1? {#2.5}\n\n::city:: 日本の首都は? {=東京}\n");
    scratch.succeeds("pack --items items.gift -o form --unsealed");
    let mut device = Device::boot("microbit", &scratch.path("form"));
    let mut screen = device.enter("ana\r");
    for _ in 0..2 {
        screen = if screen.ends_with("(a number): ") {
            device.expect("two", "type a number");
            device.enter("2,5\r")
        } else {
            device.expect("", "type 1 to 64 bytes");
            device.enter("東京\r")
        };
    }
    assert_eq!(super::banks::receipt(&scratch.path("form"), &screen).outcome.estimate.theta, 2.0);
}
