//! The core cannot panic on a device.

use std::process::Command;

use crate::support::repository;

#[test]
fn no_path_to_a_panic_survives_linking() {
    let script = ". firmware-example/board.sh microbit && board_cargo build --quiet --package thetabox-no-panic --package thetabox-firmware";
    let output = Command::new("bash").args(["-c", script]).current_dir(repository()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
