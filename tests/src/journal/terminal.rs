//! `take` and its journal on disk.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use super::fixtures::Exam;
use crate::exams::fixtures::fixed_length;
use crate::support::Scratch;

/// A `take` that is kept waiting for its input.
struct Terminal(Child, BufReader<ChildStdout>);

impl Terminal {
    fn open(scratch: &Scratch, options: &str) -> Self {
        let mut command = scratch.command(&format!("take bank {options}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let screen = BufReader::new(child.stdout.take().unwrap());
        Self(child, screen)
    }

    /// The next question's heading, text and options.
    fn question(&mut self) -> Vec<String> {
        let lines = self.1.by_ref().lines().map(Result::unwrap);
        lines.skip_while(|line| !line.starts_with("Question")).take(6).collect()
    }

    fn answer(&mut self) {
        self.0.stdin.as_mut().unwrap().write_all(b"b\n").unwrap();
    }
}

impl Drop for Terminal {
    /// SIGKILL.
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

fn finish(scratch: &Scratch, options: &str, answers: usize) -> String {
    let output = scratch.run(&format!("take bank {options}"), "b\n".repeat(answers).as_bytes());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().last().unwrap().into()
}

#[test]
fn take_survives_kill_9_at_every_question() {
    let exam = Exam::new(30, &fixed_length(5));
    let (scratch, mut showing, mut chosen) = (exam.scratch(), None, Vec::new());
    for _ in 0..4 {
        let mut terminal = Terminal::open(&scratch, "--id 007");
        let question = terminal.question();
        assert!(showing.is_none_or(|showing| showing == question));
        chosen.push(u8::from(question[3] == "  B) right"));
        terminal.answer();
        showing = Some(terminal.question());
    }
    let code = finish(&scratch, "--id 007", 1);
    let scores: Vec<u8> = exam.receipt(&code).answers.iter().map(|answer| answer.score).collect();
    assert_eq!(
        (&scores[..4], scores.len(), exam.transcript(&code).summary().interruptions),
        (&chosen[..], 5, 4)
    );
    assert_eq!(finish(&scratch, "--id 007 --export", 0), code);
    assert_ne!(exam.receipt(&finish(&scratch, "--id 007", 5)).sitting, exam.receipt(&code).sitting);
}

#[test]
fn a_journal_cut_at_any_byte_resumes_with_every_whole_answer() {
    let exam = Exam::new(30, &fixed_length(3));
    let scratch = exam.scratch();
    let answers = exam.receipt(&finish(&scratch, "--id 7", 3)).answers;
    let path = fs::read_dir(scratch.path("bank.journals")).unwrap().next().unwrap().unwrap().path();
    let (whole, mut most) = (fs::read(&path).unwrap(), 0);
    let journals = &scratch.path("bank.journals");
    let sitting = thetabox::take::Sitting {
        examinee: "7",
        journals,
        excluded: Vec::new(),
        extra_seconds: 0,
        interactive: false,
        action: None,
        which: None,
    };
    for length in 0..whole.len() {
        fs::write(&path, &whole[..length]).unwrap();
        let code =
            thetabox::take::take(exam.bank, exam.key.clone(), &sitting, &b""[..], &mut Vec::new()).unwrap();
        let kept = exam.receipt(&code).answers;
        assert!(answers.starts_with(&kept) && kept.len() >= most, "at {length}");
        most = kept.len();
    }
    assert_eq!(most, 3);
}

#[test]
fn two_terminals_serve_two_examinees_but_never_one() {
    let exam = Exam::new(30, &fixed_length(3));
    let scratch = exam.scratch();
    let mut first = Terminal::open(&scratch, "--id ana");
    first.question();
    scratch.refuses("take bank --id ana", &["another terminal"]);
    assert_eq!(exam.receipt(&finish(&scratch, "--id Ana", 3)).examinee, "Ana");
    first.answer();
    assert_eq!(first.question()[0], "Question 2");
}

#[test]
fn the_proctor_adds_time_corrects_the_id_and_voids() {
    let exam = Exam::new(30, &format!("minutes = 10\n{}", fixed_length(3)));
    let scratch = exam.scratch();
    for options in ["--id 70 --extra-minutes 5", "--id 70 --extra-minutes 5", "--id 70 --correct-id 07"] {
        assert!(Terminal::open(&scratch, options).question()[0].contains("(15:00 left)"));
    }
    scratch.refuses("take bank --id 07 --export", &["not over", "--end"]);
    scratch.refuses("take bank --id 70 --void", &["no sitting of 70"]);
    scratch.refuses("collect bank bank.journals", &["07 has not finished"]);
    let summary = exam.transcript(&finish(&scratch, "--id 07 --void", 0)).summary();
    assert_eq!((summary.examinee.as_str(), summary.void, summary.extra_seconds), ("07", true, 300));
}

#[test]
fn any_sitting_of_a_journal_can_be_voided_by_number_or_id() {
    let exam = Exam::new(30, &fixed_length(3));
    let scratch = exam.scratch();
    let ids = [(); 3].map(|()| exam.receipt(&finish(&scratch, "--id 7", 3)).sitting.to_string());
    Terminal::open(&scratch, "--id 7").question();
    scratch.refuses("take bank --id 7 --void --sitting 9", &["no sitting 9", &format!("2: {}", ids[1])]);
    scratch.refuses("take bank --id 7 --sitting 1", &["--void"]);
    for (which, id) in [("1", &ids[0]), (&ids[1], &ids[1])] {
        let summary =
            exam.transcript(&finish(&scratch, &format!("--id 7 --void --sitting {which}"), 0)).summary();
        assert_eq!((&summary.id.to_string(), summary.void), (id, true));
    }
    finish(&scratch, "--id 7", 3);
    let rows = scratch.table("collect bank bank.journals");
    let counted: Vec<_> = rows.iter().filter(|row| row.text("counts") == "yes").collect();
    assert_eq!((rows.len(), counted.len(), counted[0].text("sitting")), (4, 1, &*ids[2]));
}

#[test]
fn an_id_is_not_corrected_to_one_that_has_sat() {
    let exam = Exam::new(30, &fixed_length(3));
    let scratch = exam.scratch();
    for id in ["004", "005", "006"] {
        finish(&scratch, &format!("--id {id}"), 3);
    }
    let before = scratch.succeeds("collect bank bank.journals");
    scratch.refuses("take bank --id 004 --correct-id 005", &["005 already has a sitting", "--id 005 --void"]);
    assert_eq!(scratch.succeeds("collect bank bank.journals"), before);
    scratch.refuses("take bank --id 004 --correct-id ００５", &["already has a sitting"]);
    finish(&scratch, "--id 005 --void", 0);
    assert_eq!(exam.receipt(&finish(&scratch, "--id 004 --correct-id 005", 0)).examinee, "005");
    scratch.refuses("take bank --id 006 --correct-id 005", &["005 already has a sitting", "004.journal"]);
}
