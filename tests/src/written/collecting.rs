//! The marker's table.

use thetabox::tables::Table;
use thetabox_core::Command;

use super::exam;
use crate::support::{Scratch, records};

/// Sittings of `ana`, who sat twice, of `ben`, who left one question out, and of `cho`, who was voided.
fn sat(longest: &str) -> Scratch {
    let exam = exam(&[16_000, 40], "");
    let mut desk = exam.desk();
    desk.reaches_writing("ana").writes(0, longest).writes(1, " =1+1, \"so\"\0").does(Command::HandIn);
    desk.reaches_writing("ana").writes(0, "A second try").does(Command::HandIn);
    desk.reaches_writing("ben").writes(1, "氷は\n浮く").does(Command::End);
    desk.reaches_writing("cho").writes(0, "Copied").does(Command::Void { sitting: 4 });
    let scratch = exam.scratch();
    scratch.write("codes", [1, 2, 3, 4].map(|sitting| desk.code(sitting)).join("\n"));
    scratch
}

#[test]
fn each_sitting_that_counts_has_a_row_for_each_question_in_csv_and_in_excel() {
    let longest = "𠮷".repeat(16_000);
    let scratch = sat(&longest);
    for file in ["answers.csv", "answers.xlsx"] {
        let scores = scratch.table(&format!("collect bank codes --written {file}"));
        assert_eq!(
            scores.iter().map(|row| row.text("flags")).collect::<Vec<_>>(),
            ["repeated", "repeated", "unfinished", "void"]
        );
        let table = Table::read(&scratch.path(file)).unwrap();
        assert_eq!(table.header(), ["id", "question", "prompt", "answer", "mark"]);
        let rows: Vec<_> = table.rows().map(|row| [0, 1, 2, 3, 4].map(|column| row.text(column))).collect();
        let expected = [
            ["ana", "w1", "Explain 1.", &longest, ""],
            ["ben", "w1", "Explain 1.", "", ""],
            ["ana", "w2", "Explain 2.", "=1+1, \"so\"\u{fffd}", ""],
            ["ben", "w2", "Explain 2.", "氷は\n浮く", ""],
        ];
        assert_eq!(rows, expected);
    }
    let as_a_spreadsheet_reads_it = records(str::from_utf8(&scratch.read("answers.csv")).unwrap());
    assert!(as_a_spreadsheet_reads_it[2].text("answer").starts_with("' ="));
}

#[test]
fn marks_are_never_overwritten_and_answers_never_pass_unmentioned() {
    let scratch = sat("Short");
    let notes = String::from_utf8(scratch.run("collect bank codes", b"").stderr).unwrap();
    assert!(notes.contains("3 written answers") && notes.contains("--written"), "{notes}");
    for _ in 0..2 {
        scratch.succeeds("collect bank codes --written answers.csv");
    }
    let blank = String::from_utf8(scratch.read("answers.csv")).unwrap();
    for (edited, holds) in
        [(blank.replace("Short,", "Short,0"), "1 mark"), (blank.replace("mark", "mark,note"), "`note`")]
    {
        scratch.write("answers.csv", &edited);
        for option in ["--written", "--responses", "-o"] {
            scratch.refuses(&format!("collect bank codes {option} answers.csv"), &[holds, "would be lost"]);
        }
        assert_eq!(scratch.read("answers.csv"), edited.as_bytes());
    }
}

#[test]
fn an_exam_of_written_questions_alone_is_sat_and_collected() {
    let scratch = Scratch::new();
    scratch.write("quiz.gift", "::why::Why?{}").write("exam.toml", "minutes = 30");
    scratch.succeeds("pack --items quiz.gift --exam exam.toml -o bank --unsealed");
    let screen = String::from_utf8(scratch.run("take bank --id 7", b"Because.\n").stdout).unwrap();
    assert!(screen.contains("1 written question in 30 minutes.") && !screen.contains("Score"), "{screen}");
    let row =
        &scratch.table("collect bank bank.journals --written w.csv --responses r.csv --slips s.html")[0];
    assert_eq!([row.text("score"), row.text("counts"), row.text("flags")], ["", "yes", ""]);
    assert_eq!(scratch.read("w.csv"), b"id,question,prompt,answer,mark\n7,why,Why?,Because.,\n");
    assert_eq!(scratch.json("inspect bank")["written_questions"][0], "why");
}
