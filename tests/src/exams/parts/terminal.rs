//! Each interaction in a piped `take`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use super::fixtures::*;
use crate::support::Scratch;

/// Answers [`QUIZ`] by the letters on the screen, with `between` the parts that are options. Returns all that was shown.
fn take(scratch: &Scratch, examinee: &str, answers: [&str; 5], between: &str) -> String {
    let mut command = scratch.command(&format!("take bank --id {examinee}"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut screen, mut shown) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    for (answer, last) in answers.into_iter().zip(["  D) ", "  D) ", "  D) ", "  B) ", "  B) "]) {
        let start = shown.len();
        while !shown[start..].contains(last) {
            assert!(screen.read_line(&mut shown).unwrap() > 0, "{shown}");
        }
        let letter = |word: &str| {
            let line = shown[start..].lines().find(|line| line.ends_with(&format!(") {word}")));
            line.map_or(word.into(), |line| line[2..3].to_lowercase())
        };
        let part = |part: &str| part.split('+').map(letter).collect::<Vec<_>>().join(", ");
        let between = if answer.contains(char::is_numeric) { ";" } else { between };
        let line = answer.split(';').map(part).collect::<Vec<_>>().join(between);
        writeln!(child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }
    drop(child.stdin.take());
    screen.read_to_string(&mut shown).unwrap();
    assert!(child.wait().unwrap().success(), "{shown}");
    shown
}

#[test]
fn every_interaction_is_answered_on_one_line() {
    let scratch = quiz("").scratch();
    for (examinee, answers, between, score) in [
        ("a", RIGHT, "; ", "12.5"),
        ("b", RIGHT, "", "12.5"),
        ("c", PARTLY_RIGHT, " ", "6.5"),
        ("d", PARTLY_RIGHT, "；", "6.5"),
        ("e", WRONG, ";", "0"),
    ] {
        let shown = take(&scratch, examinee, answers, between);
        for phrase in [
            "Question 1, 2 marks\nWhich are prime?\n  A) ",
            "Classify them.\n  1. frog\n  2. cat\n  3. trout\nMatch each with one of:\n  A) ",
            "For (1), a letter:\n  A) ",
            "Question 5, 0.5 marks\n",
            &format!("Score: {score} of 12.5\n"),
        ] {
            assert!(shown.contains(phrase), "no `{phrase}` in: {shown}");
        }
    }
    assert_eq!(scratch.table("collect bank bank.journals").len(), 5);
}

#[test]
fn a_line_that_does_not_fit_says_what_is_needed() {
    let scratch = quiz("").scratch();
    for (examinee, lines, needed) in [
        ("a", "a e\n", "the letter of each right option"),
        ("b", "a\na b\n", "a letter for each of 1 to 3"),
        ("c", "a\nabc\nabcc\n", "all 4 letters in their right order"),
        ("d", "a\nabc\nabcd\na; 100\n", "each of the 3 gaps"),
    ] {
        let output = scratch.run(&format!("take bank --id {examinee}"), lines.as_bytes());
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && message.contains(needed), "{message}");
    }
}

#[test]
fn formulas_and_passages_are_shown_in_their_text_form() {
    let table = "item,type,question,option_a,option_b,key,passage\n\
                 p1,passage,Water is H<sub>2</sub>O.,,,,\n\
                 q1,,Solve $\\frac{x-1}{3}=2$.,$x^2=49$,$\\sqrt{x}=7$,A,p1\n\
                 q2,gaps,Type {=a;b} and {=c}.,,,,\n";
    let scratch = form("quiz.csv", table, "selection.shuffle_options = false").scratch();
    let shown = String::from_utf8(scratch.run("take bank --id 007", b"a\na\\;b; c\n").stdout).unwrap();
    for phrase in ["Water is H₂O.\n\nSolve (x − 1)/3 = 2.\n  A) x² = 49\n  B) √x = 7\n", "Score: 2 of 2"]
    {
        assert!(shown.contains(phrase), "no `{phrase}` in: {shown}");
    }
}
