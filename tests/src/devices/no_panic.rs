//! The core cannot panic on a device.

use std::process::Command;

use proptest::prelude::*;
use thetabox::take::{HostReceipt, HostSession};
use thetabox_core::{Bank, SittingId, Step};

use super::banks::{fixed_length, packed, two_pl, wording_for};
use crate::support::{Scratch, repository, seeded};

#[test]
fn no_path_to_a_panic_survives_linking() {
    let script = ". firmware-example/board.sh microbit && board_cargo build --quiet --package thetabox-no-panic --package thetabox-firmware";
    let output = Command::new("bash").args(["-c", script]).current_dir(repository()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_result_code_is_written_or_refused_in_a_buffer_of_any_size() {
    let (scratch, model) = (Scratch::new(), two_pl(20));
    let bytes = std::fs::read(packed(&scratch, &model, &wording_for(&model), &fixed_length(10))).unwrap();
    let bank = Bank::open(&bytes).unwrap();
    let mut session = HostSession::start(&bank, SittingId([7; 16])).unwrap();
    while let Step::Ask(_) = session.step() {
        session.choose(0).unwrap();
    }
    let receipt = session.finish("007").unwrap();
    let code = receipt.code(&mut [0; 300]).unwrap().to_string();
    let needed = code.len() * 5 / 8;
    for size in 0..300 {
        let mut buffer = vec![0; size];
        let written = receipt.code(&mut buffer).ok().map(|code| code.to_string());
        assert_eq!(written.as_ref(), (size >= needed).then_some(&code));
        assert_eq!(
            HostReceipt::from_code(&code, &mut buffer).ok().as_ref(),
            (size >= needed).then_some(&receipt)
        );
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn text_that_is_no_result_code_is_refused(bytes: Vec<u8>, in_alphabet: bool, size in 0..100_usize) {
        let letter = |byte: &u8| char::from(if in_alphabet { b'A' + byte % 26 } else { *byte });
        let text: String = bytes.iter().map(letter).collect();
        prop_assert!(HostReceipt::from_code(&text, &mut vec![0; size]).is_err());
    }
}
