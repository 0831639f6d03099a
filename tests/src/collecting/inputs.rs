//! Where results come from, and what happens to bad ones.

use std::fs;

use thetabox::Progress;
use thetabox::collect::{OpenBank, Options, Source};
use thetabox_core::Command;

use super::{collect, column, sit};
use crate::exams::fixtures::fixed_length;
use crate::journal::fixtures::{Exam, admit};

#[test]
fn files_folders_logs_scans_and_journals_give_one_table_in_any_order() {
    let exam = Exam::new(20, &fixed_length(5));
    let scratch = exam.scratch();
    let [a, b, c, d] = ["007", "7", "=1+1", "山田"].map(|id| sit(&exam, id, 0, 3));
    let (line, _) = thetabox::seal::provision(exam.bank, &exam.key).unwrap();
    fs::create_dir_all(scratch.path("in/room 2")).unwrap();
    let utf_16: Vec<u8> = format!("\u{feff}{b}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    scratch
        .write("in/a.txt", &a)
        .write("in/room 2/b", utf_16)
        .write("in/notes.pdf", "%PDF")
        .write("in/copy", exam.bytes);
    scratch.write(
        "serial.log",
        format!("> {}\r\n[12:00:01] Result code: {c}\r\n\x1B[0m>\r\n{a}\r\n", line.code()),
    );
    let taken = scratch.run("take bank --id eve", b"a\na\na\na\na\n").stdout;

    let scanned = format!("{}\n", d.to_lowercase());
    let table = scratch.run("collect bank in serial.log bank.journals -", scanned.as_bytes());
    assert!(
        table.status.success() && table.stdout.starts_with(b"id,theta,se,answered,score,grade,stop_reason,")
    );
    let wrapped = format!("> {}\r\n> {}\r\n> {}", &b[..72], &b[72..144], &b[144..]);
    scratch.write("all.txt", [&taken, format!("{d} {c}\n{wrapped}\n{a}\n{a}").as_bytes()].concat());
    assert_eq!(scratch.succeeds("collect bank all.txt all.txt").as_bytes(), table.stdout);
    let (_, rows, _) = collect(&scratch, "all.txt");
    assert_eq!(column(&rows, "id"), ["007", "7", "'=1+1", "eve", "山田"]);
    assert!(column(&rows, "flags").iter().all(|flags| flags.is_empty()));
}

#[test]
fn a_damaged_or_foreign_result_is_named_and_the_rest_go_through() {
    let (exam, other) = (Exam::new(20, &fixed_length(5)), Exam::new(21, &fixed_length(5)));
    let (scratch, good) = (exam.scratch(), sit(&exam, "good", 0, 2));
    fs::create_dir(scratch.path("in")).unwrap();
    scratch.write("in/codes.txt", format!("{}\n{good}\n", &good[..100])).write("in/empty.txt", "");
    scratch.write("in/foreign.txt", sit(&other, "foreign", 0, 2)).write("other", other.bytes);
    let (succeeded, rows, messages) = collect(&scratch, "in missing.txt");
    assert_eq!((succeeded, column(&rows, "id")), (false, vec!["good"]));
    for phrase in [
        "codes.txt, line 1",
        "empty.txt: there is no",
        "foreign.txt, line 1: it is from another bank",
        "missing.txt",
        "4 result(s) refused",
    ] {
        assert!(messages.contains(phrase), "no `{phrase}` in: {messages}");
    }
    let (succeeded, rows, _) = collect(scratch.write("good.txt", &good), "in/foreign.txt other good.txt");
    assert_eq!((succeeded, column(&rows, "bank")), (true, vec!["other", "bank"]));

    scratch.succeeds("collect bank other in/foreign.txt -o scores.csv");
    let earlier = scratch.read("scores.csv");
    scratch.refuses("collect bank in/empty.txt -o scores.csv", &["nothing was written"]);
    scratch.refuses("collect bank in -o in/foreign.txt", &["holds results"]);
    assert_eq!(scratch.read("scores.csv"), earlier);
}

#[test]
fn no_flipped_bit_lets_a_code_among_others_pass_or_vanish() {
    let exam = Exam::new(10, &fixed_length(3));
    let [good, victim] = ["good", "victim"].map(|id| sit(&exam, id, 0, 2));
    let (banks, options) =
        ([OpenBank::new("bank", exam.bank.clone(), exam.key.clone()).unwrap()], Options::default());
    for bit in 0..8 * victim.len() {
        let mut contents = format!("{victim}\n{good}\n").into_bytes();
        contents[bit / 8] ^= 1 << (bit % 8);
        let sources = [Source::Text { name: "scan".into(), contents }];
        let collection = thetabox::collect::collect(&banks, &sources, &options, Progress::Hidden).unwrap();
        assert!(collection.sittings.len() == 1 && !collection.refused.is_empty(), "bit {bit}");
    }
}

#[test]
fn a_later_export_replaces_an_earlier_one_and_a_missing_one_is_noticed() {
    let exam = Exam::new(20, &fixed_length(3));
    let (scratch, mut desk) = (exam.scratch(), exam.desk());
    let codes = ["ana", "never arrives", "cho"].map(|id| desk.does(admit(id)).finishes(|_| true));
    desk.does(Command::CorrectId { sitting: 1, examinee: "anna" }).does(Command::Void { sitting: 3 });
    scratch
        .write("early.txt", format!("{}\n{}", codes[0], codes[2]))
        .write("late.txt", format!("{}\n{}", desk.code(1), desk.code(3)));
    for files in ["early.txt late.txt", "late.txt early.txt"] {
        let (_, rows, messages) = collect(&scratch, files);
        assert_eq!(column(&rows, "id"), ["anna", "cho"]);
        assert_eq!(
            (column(&rows, "flags"), column(&rows, "counts")),
            (vec!["id-corrected", "void"], vec!["yes", "no"])
        );
        assert!(
            rows[1].text("score").is_empty() && messages.contains("cho used gave 1 sitting"),
            "{messages}"
        );
    }
}

#[test]
fn a_kiosk_copied_during_an_exam_gives_two_rows_that_say_so() {
    let exam = Exam::new(20, &fixed_length(3));
    let (scratch, mut desk) = (exam.scratch(), exam.desk());
    let mut copy = exam.boot(desk.does(admit("ana")).kiosk.store().clone()).unwrap();
    scratch.write(
        "codes.txt",
        format!("{}\n{}", desk.finishes(|_| false), copy.does(Command::Resume).finishes(|_| true)),
    );
    let (_, rows, _) = collect(&scratch, "codes.txt");
    assert!(rows.len() == 2 && rows.iter().all(|row| row.text("flags").contains("forked")), "{rows:?}");
}

#[test]
fn a_corrected_id_does_not_displace_that_examinees_own_sitting() {
    let exam = Exam::new(20, &fixed_length(3));
    let (scratch, mut desk) = (exam.scratch(), exam.desk());
    let [_, own] = ["ana", "bo"].map(|id| desk.does(admit(id)).finishes(|_| true));
    desk.does(Command::CorrectId { sitting: 1, examinee: "bo" });
    let (_, rows, _) = collect(scratch.write("codes.txt", format!("{}\n{own}", desk.code(1))), "codes.txt");
    let counted: Vec<_> =
        rows.iter().filter(|row| row.text("counts") == "yes").map(|row| row.text("flags")).collect();
    assert_eq!((rows.len(), counted), (2, vec!["repeated"]));
}
