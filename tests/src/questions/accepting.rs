//! Typed answers at the office: from a board, from an earlier release, and accepted after the exam.

use thetabox_core::{Bank, Capability, Command, ItemId, Marking};

use crate::devices::banks::receipt;
use crate::devices::device::{Device, result_code};
use crate::exams::fixtures::{fixed_length, try_pack, typical};
use crate::journal::fixtures::{Exam, admit};
use crate::support::{Record, Scratch, records, repository};

/// The questions of the stored samples.
const QUESTIONS: &str =
    "item,question,key,type\nunit,How long?,5 cm,text\ncity,Where?,Lima,text\npi,Pi?,3.1416,number\n";

fn sample(path: &str) -> Vec<u8> {
    std::fs::read(repository().join("tests/samples").join(path)).unwrap()
}

fn collected(scratch: &Scratch, options: &str) -> (Vec<Record>, String) {
    let output = scratch.run(&format!("collect bank results.txt {options}"), b"");
    let [table, notes] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{notes}");
    (records(&table), notes)
}

/// The first release packed this bank, and gave 2 marks for `5cm`, `LIMA` and `3,1416`.
#[test]
fn a_stored_result_keeps_its_score_until_the_office_gives_the_questions_again() {
    let scratch = Scratch::new();
    scratch.write("bank", sample("v1-typed/bank")).write("results.txt", sample("v1-typed/result.txt"));
    let (rows, notes) = collected(scratch.write("q.csv", QUESTIONS), "");
    assert_eq!((rows[0].text("score"), rows[0].text("flags")), ("2", ""));
    assert!(notes.contains("`unit`: `5cm` (1)") && notes.contains("An earlier release"), "{notes}");
    let (rows, _) = collected(&scratch, "--items q.csv");
    assert_eq!((rows[0].text("score"), rows[0].text("flags")), ("3", ""));
}

#[test]
fn a_bank_with_a_text_key_says_that_it_needs_this_release() {
    let stored = sample("v2/typed.bank");
    let bank = Bank::open(&stored).unwrap();
    assert!(bank.needs(Capability::TypedKeys) && bank.check_capabilities(&[]).is_ok());
    assert_eq!(
        bank.question(ItemId(0)).unwrap().marking,
        Marking::Text { accepted: "5 cm", match_case: false }
    );
    let scratch = Scratch::new();
    scratch.write("q.csv", QUESTIONS).write("exam.toml", "navigation = 'forward'");
    scratch.succeeds("pack --items q.csv --exam exam.toml --unsealed -o bank");
    assert_eq!(scratch.read("bank"), stored);
}

#[test]
fn the_office_gives_the_mark_that_a_board_missed_and_raises_no_flag() {
    let scratch = Scratch::new();
    scratch
        .write("q.csv", QUESTIONS.replace("3.1416", "22/7"))
        .succeeds("pack --items q.csv --unsealed -o bank");
    let mut device = Device::boot("microbit", &scratch.path("bank"));
    let screen = ["s1", "5cm", "LIMA", "44/14"].map(|line| device.enter(format!("{line}\r"))).concat();
    assert!(receipt(&scratch.path("bank"), &screen).answers.iter().map(|answer| answer.score).eq([0, 1, 1]));
    let (rows, _) = collected(scratch.write("results.txt", result_code(&screen)), "");
    assert_eq!((rows[0].text("score"), rows[0].text("flags")), ("3", ""));
}

#[test]
fn the_commonest_wrong_answers_are_listed_and_can_be_accepted_though_calibrated() {
    let model = typical(1);
    let name = &model.items[0].item.name;
    let questions = |key: &str| format!("item,question,key,type\n{name},Hue?,{key},text\n");
    let sheet = thetabox::tables::ItemSheet::parse("q.csv", questions("colour").as_bytes()).unwrap();
    let exam = Exam::sealing(&try_pack(Some(&model), Some(&sheet), &fixed_length(1)).unwrap().bytes);
    let sit = |(id, typed): (usize, &str)| {
        exam.desk().does(admit(&format!("s{id}"))).does(Command::Type(typed)).code(1)
    };
    let codes: Vec<_> =
        ["colour", "color", "Color.", "color", "blue"].into_iter().enumerate().map(sit).collect();
    let scratch = exam.scratch();
    let (before, notes) = collected(scratch.write("results.txt", codes.join("\n")), "");
    assert!(
        notes.contains(&format!("`{name}`: `color` (3), `blue` (1)\n")) && notes.contains("--items"),
        "{notes}"
    );

    let (after, notes) = collected(scratch.write("q.csv", questions("colour | color")), "--items q.csv");
    let scores = |rows: &[Record]| rows.iter().map(|row| row.number("theta")).collect::<Vec<_>>();
    let (right, wrong) = (scores(&before)[0], scores(&before)[4]);
    assert_eq!(scores(&before), [right, wrong, wrong, wrong, wrong]);
    assert_eq!(scores(&after), [right, right, right, right, wrong]);
    assert!(right > wrong && notes.contains(&format!("`{name}`: `blue` (1)\n")), "{notes}");
    scratch
        .write("q.csv", questions("color"))
        .refuses("collect bank results.txt --items q.csv", &["calibrated"]);
}
