//! One file that holds the firmware and a bank.

use std::path::Path;
use std::process::{Command, Output};

use ihex::{Reader, Record};

use super::banks::{fixed_length, sealed, two_pl, wording_for};
use super::device::{CODE_PROMPT, Device, ID_PROMPT, result_code};
use crate::support::{BINARY, PASSPHRASE, Scratch, repository};

fn run_hex(bank: &Path, file: &Path, options: &[&str]) -> Output {
    let mut command = Command::new(repository().join("firmware-example/hex"));
    command.arg("microbit").args([bank, file]).args(options);
    command.env("THETABOX_PROGRAM", &*BINARY).env("THETABOX_PASSPHRASE", PASSPHRASE).output().unwrap()
}

/// Writes `board.hex` from `bank`. Returns what the script printed, and what the file puts in flash.
///
/// It takes only what every micro:bit's interface chip does: short records at rising, linear addresses.
pub fn written(scratch: &Scratch, options: &[&str]) -> (String, Vec<u8>) {
    let output = run_hex(&scratch.path("bank"), &scratch.path("board.hex"), options);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let (text, mut flash, mut base) = (String::from_utf8(scratch.read("board.hex")).unwrap(), Vec::new(), 0);
    for record in Reader::new(&text).map(Result::unwrap) {
        match record {
            Record::Data { offset, value } => {
                assert_eq!(base + usize::from(offset), flash.len());
                assert!(value.len() <= 16 && usize::from(offset) + value.len() <= 1 << 16);
                flash.extend(value);
            }
            Record::ExtendedLinearAddress(upper) => base = usize::from(upper) << 16,
            Record::StartLinearAddress(_) | Record::EndOfFile => {}
            other => panic!("{other:?}"),
        }
    }
    assert!(text.ends_with(":00000001FF\n"));
    (String::from_utf8(output.stdout).unwrap(), flash)
}

#[test]
fn the_file_alone_gives_a_sealed_exam_in_qemu() {
    let model = two_pl(20);
    let (exam, scratch) = sealed(&model, &wording_for(&model), &fixed_length(2));
    let (notes, flash) = written(&scratch, &[]);
    assert!(notes.contains("ERASES EVERY RESULT") && flash.ends_with(exam.bytes), "{notes}");

    let script = r#". firmware-example/board.sh microbit && start_emulator -device "loader,file=$0""#;
    let mut qemu = Command::new("bash");
    qemu.args(["-c", script]).arg(scratch.path("board.hex")).current_dir(repository());
    let (mut device, screen) = Device::switch_on(&mut qemu);
    assert_eq!(screen, CODE_PROMPT);
    device.unlock_code = notes.split_once(CODE_PROMPT).unwrap().1.trim().into();
    assert!(device.unlock().ends_with(ID_PROMPT));
    device.expect("007", "Question 1");
    device.expect("a", "Question 2");
    device.reset();
    device.unlock();
    device.expect("resume", "Question 2");
    let receipt = exam.receipt(result_code(&device.enter("b\r")));
    assert_eq!((receipt.examinee, receipt.answers.len()), ("007", 2));
}

#[test]
fn a_mistaken_call_writes_no_file() {
    let scratch = Scratch::new();
    scratch.write("bank", "a bank").write("large", vec![0; 200_000]);
    for (bank, file, phrase) in [
        ("bank", "bank", "usage:"),
        ("absent", "board.hex", "cannot read the bank"),
        ("large", "board.hex", "too large"),
        ("bank", "absent/board.hex", "no folder"),
        ("bank", "board.hex", "not a thetabox bank"),
    ] {
        let output = run_hex(&scratch.path(bank), &scratch.path(file), &[]);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && message.contains(phrase), "{message}");
    }
    assert!(!scratch.path("board.hex").exists() && scratch.read("bank") == b"a bank");
}
