//! The core cannot panic on a device.

use std::process::Command;

use crate::support::repository;

#[test]
fn no_path_to_a_panic_survives_linking() {
    // What holds at one level of optimisation holds at all. Only the highest sees through the cipher's buffers.
    let script = ". firmware-example/board.sh mps2-an386 && CARGO_PROFILE_RELEASE_OPT_LEVEL=3 board_cargo build --quiet --bin thetabox-no-panic --package thetabox-no-panic --package thetabox-firmware";
    let output = Command::new("bash").args(["-c", script]).current_dir(repository()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
