//! A copy of firmware-example outside the checkout, edited as docs/reference/porting.md says.

use std::process::Command;

use super::device::{Device, ID_PROMPT};
use crate::support::{BINARY, Scratch, repository};

#[test]
fn a_copy_of_the_firmware_runs_and_writes_nothing_beside_itself() {
    let (scratch, checkout) = (Scratch::new(), repository());
    let script = r#"set -e
        "$0/tests/setup" thumbv6m-none-eabi qemu-system-arm
        mkdir "$1"
        cp -R "$0/firmware-example" "$1/mine"
        cd "$1/mine"
        sed -e '/^members/d' -e "s|\.\./core|$0/core|" "$0/firmware-example/Cargo.toml" >Cargo.toml
        # These spare later runs a build of the dependencies, and lend the checkout's QEMU.
        mkdir -p target "$0/target/firmware-copy"
        ln -s "$0/target/firmware-copy" target/firmware
        ln -s "$0/target/tools" target/tools"#;
    let projects = scratch.path("projects");
    assert!(
        Command::new("bash").args(["-c", script]).arg(checkout).arg(&projects).status().unwrap().success()
    );

    let mut run = Command::new(projects.join("mine/run"));
    run.arg("microbit").arg(checkout.join("core/sample.bank")).env("THETABOX_PROGRAM", &*BINARY);
    let (mut device, screen) = Device::switch_on(&mut run);
    assert!(screen.ends_with(ID_PROMPT), "{screen}");
    device.expect("007", "Question 1");
    assert_eq!(std::fs::read_dir(projects).unwrap().count(), 1);
}
