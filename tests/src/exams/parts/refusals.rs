//! What a device cannot give, and what `pack` cannot ask.

use thetabox_core::format::{BankFile, Entries};
use thetabox_core::{Capability, Error, FileKind, Table};

use super::fixtures::*;
use crate::support::Scratch;

#[test]
fn a_bank_needs_only_what_it_uses_and_names_what_a_device_lacks() {
    let gift = |text: &str| form("quiz.gift", text, "");
    let ten: String = (1..=10).map(|number| format!(" ~w{number}")).collect();
    for (exam, needed, words) in [
        (gift("// [tag:all-or-nothing]\nPair.{=a -> x =b -> y}"), Capability::Parts, "questions in parts"),
        (gift("// [tag:marks=2]\nSo?{T}"), Capability::Marks, "marks"),
        (gift(&format!("Which?{{=right{ten}}}")), Capability::ManyOptions, "long lists of options"),
        (
            with_sound("item,question,a,b,key,audio\nq1,Which?,x,y,A,sound.wav\n", ""),
            Capability::Sound,
            "sounds",
        ),
    ] {
        let others = Vec::from_iter(Capability::ALL.iter().copied().filter(|&it| it != needed));
        let refusal = exam.bank.check_capabilities(&others).unwrap_err();
        assert_eq!(refusal, Error::CannotGive(needed));
        assert_eq!(refusal.to_string(), format!("this device cannot give the bank's {words}; use a tablet"));
        assert_eq!(exam.bank.check_capabilities(&[needed, Capability::Images]), Ok(()));
    }
    assert_eq!(gift("Is \\\\(x^2\\\\) <b>even</b>?{T}").bank.check_capabilities(&[]), Ok(()));
}

#[test]
fn a_terminal_names_the_questions_that_it_cannot_play() {
    with_sound(LISTENING, "").scratch().refuses("take bank --id 007", &["heard", "use a tablet"]);
}

#[test]
fn pack_lists_every_problem_and_can_skip_them() {
    let scratch = Scratch::new();
    let faulty = "tex,,What is $\\nosuchmacro{x}$?,x,y,,,A,,\nspot,hotspot,Point.,,,,,,,\n";
    scratch.write("quiz.csv", format!("{QUIZ}{faulty}"));
    let pack = "pack --items quiz.csv --unsealed -o bank";
    scratch.refuses(pack, &["tex", "nosuchmacro", "`hotspot`", "--skip-unsupported"]);
    assert!(!scratch.path("bank").exists());

    let output = scratch.run(&format!("{pack} --skip-unsupported"), b"");
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(["left out", "nosuchmacro", "`hotspot`"].iter().all(|it| notes.contains(it)), "{notes}");
    let exam = unsealed(scratch.read("bank"));
    assert_eq!(exam.receipt(&sit(&exam, "007", &RIGHT)).outcome.estimate.theta, 12.5);

    scratch.write("none.csv", format!("{}\n{faulty}", QUIZ.lines().next().unwrap()));
    scratch.refuses("pack --items none.csv --unsealed -o empty --skip-unsupported", &["nosuchmacro"]);
}

/// The file that a bank was packed from is the one that a teacher corrects.
#[test]
fn a_file_with_questions_that_were_skipped_still_corrects_keys() {
    let scratch = class(&quiz(""));
    scratch
        .write("corrected.csv", QUIZ.replace("A,0.5", "B,0.5") + "tex,,What is $\\nosuchmacro$?,x,y,,,A,,\n");
    assert_eq!(collected(&scratch, "--items corrected.csv"), [12.0, 7.0, 0.5]);
}

#[test]
fn responses_are_refused_from_a_bank_whose_shares_of_marks_do_not_rise() {
    let file = *form("quiz.csv", QUIZ, "").bank.file();
    let mut body = Vec::from_iter(file.secrets.bytes.iter());
    // The codebook has the order's shares in hundredths.
    let at = body.windows(5).position(|it| it == [0, 25, 50, 75, 100]).unwrap();
    body[at + 1..at + 4].copy_from_slice(&[110, 97, 109]);
    let file = BankFile { secrets: Entries { bytes: Table::new(&body), ..file.secrets }, ..file };
    let exam = unsealed(thetabox::model::framed(FileKind::Bank, &file).unwrap());
    class(&exam).refuses("collect bank results --responses r.csv", &["how responses are coded"]);
}
