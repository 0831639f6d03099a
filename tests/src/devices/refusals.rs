//! A bank that a board cannot give is refused at boot, with the cause and the numbers.

use std::path::Path;
use std::process::Stdio;

use super::banks::{fixed_length, packed, two_pl, wording_for};
use super::device::{BOARDS, run_command};
use crate::exams::parts::fixtures::{QUIZ, form};
use crate::exams::passages::fixtures::Reading;
use crate::support::Scratch;

#[track_caller]
fn assert_refused(board: &str, bank: &Path, phrases: &[&str]) {
    let output = run_command(board, bank).arg("--unprovisioned").stdin(Stdio::null()).output().unwrap();
    let message = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(!output.status.success(), "{board}: {message}");
    for phrase in phrases {
        assert!(message.contains(phrase), "{board}: no `{phrase}` in: {message}");
    }
}

#[test]
fn a_truncated_damaged_or_mistaken_file_is_named() {
    let (scratch, model) = (Scratch::new(), two_pl(20));
    packed(&scratch, &model, &wording_for(&model), &fixed_length(5));
    let mut bytes = scratch.read("exam.bank");
    scratch.write("truncated", &bytes[..500]);
    bytes[500] ^= 1;
    scratch.write("damaged", &bytes);
    for board in BOARDS {
        let sizes = format!("it has 500 bytes and needs {}", bytes.len());
        assert_refused(board, &scratch.path("truncated"), &["the bank is truncated", &sizes]);
        assert_refused(board, &scratch.path("damaged"), &["the bank is damaged"]);
    }
    assert_refused(
        "virt",
        &scratch.path("model"),
        &["this is a thetabox model, but a thetabox bank is needed"],
    );
    assert_refused("virt", &scratch.path("absent"), &["cannot read the bank"]);
    assert_refused("uno", &scratch.path("exam.bank"), &["no board 'uno'", "microbit"]);
}

#[test]
fn a_bank_without_wording_is_refused() {
    let scratch = Scratch::new();
    scratch.write("model", two_pl(20).to_bytes().unwrap()).write("exam.toml", fixed_length(5));
    scratch.succeeds("pack model --exam exam.toml -o bare");
    assert_refused("microbit", &scratch.path("bare"), &["no questions to show", "pack it again"]);
}

#[test]
fn a_bank_too_large_for_the_device_is_refused() {
    let (scratch, many, few) = (Scratch::new(), two_pl(2049), two_pl(120));
    let bank = packed(&scratch, &many, &wording_for(&many), &fixed_length(5));
    assert_refused("mps2-an386", &bank, &["too large", "2049 items", "room for 2048"]);
    let bank = packed(&scratch, &few, &wording_for(&few), &fixed_length(101));
    assert_refused("virt", &bank, &["too long", "101 questions", "room for 100"]);
    let bank =
        packed(&scratch, &few, &wording_for(&few).replace("Which", &"long ".repeat(400)), &fixed_length(5));
    let size = format!("{} bytes", scratch.read("exam.bank").len());
    assert_refused("microbit", &bank, &["too large", &size, "room for 177920"]);
}

#[test]
fn a_bank_that_leaves_no_room_for_the_journal_is_refused() {
    let (scratch, model) = (Scratch::new(), two_pl(100));
    let padded = |bytes| wording_for(&model).replace("Which", &"x".repeat(bytes));
    let bare = std::fs::read(packed(&scratch, &model, &padded(200), &fixed_length(5))).unwrap().len();
    let bank = packed(&scratch, &model, &padded(200 + (177_000 - bare) / 100), &fixed_length(5));
    assert_refused("microbit", &bank, &["no room for a sitting"]);
}

#[test]
fn a_bank_that_a_board_cannot_show_is_refused() {
    let (scratch, model) = (Scratch::new(), two_pl(10));
    let long = wording_for(&model).replace("Which", &"long ".repeat(1300));
    assert_refused(
        "microbit",
        &packed(&scratch, &model, &long, &fixed_length(5)),
        &["6144 bytes", "the bank needs"],
    );

    scratch
        .write("dot.svg", "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'><circle r='1'/></svg>");
    scratch.write(
        "items.csv",
        "item,question,option_a,option_b,key,image,image_alt\nq1,Round?,yes,no,A,dot.svg,A dot\n",
    );
    scratch.succeeds("pack --items items.csv -o pictured --unsealed");
    for board in BOARDS {
        assert_refused(board, &scratch.path("pictured"), &["cannot show", "use a tablet"]);
    }

    scratch
        .write("quiz.gift", "Round?{T}\n\nWhy?{}")
        .succeeds("pack --items quiz.gift -o written --unsealed");
    for board in BOARDS {
        assert_refused(board, &scratch.path("written"), &["cannot ask written questions", "use a tablet"]);
    }
}

#[test]
fn a_bank_with_parts_is_refused_by_a_board_that_lacks_them() {
    let scratch = form("quiz.csv", QUIZ, "").scratch();
    assert_refused(
        "microbit",
        &scratch.path("bank"),
        &["cannot give the bank's questions in parts", "tablet"],
    );
}

#[test]
fn passages_are_refused_by_a_board_that_lacks_them() {
    let (scratch, reading) = (Scratch::new(), Reading::of(&[5; 4]));
    let bank = packed(&scratch, &reading.model, &reading.table(), &fixed_length(10));
    assert_refused("microbit", &bank, &["cannot give the bank's passages", "tablet"]);
}
