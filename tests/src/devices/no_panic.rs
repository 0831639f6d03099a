//! The core cannot panic on a device.

use std::collections::BTreeSet;
use std::process::Command;

use crate::support::repository;

/// The `cipher` crate asserts there that the remainder of a division by the block size is under the block size, which
/// the optimiser does not see. The next test runs it at every length.
const EXEMPT: &str = "xor_with_keystream";

/// The standard library's ways into a panic. Any other is a caller of these, and so is found too.
fn starts_a_panic(symbol: &str) -> bool {
    symbol.contains("4core") && ["panicking", "_fail"].iter().any(|word| symbol.contains(word))
}

#[test]
fn no_path_to_a_panic_survives_the_optimiser() {
    let listing = repository().join("target/firmware/no-panic.s");
    // What holds at one level of optimisation holds at all, and the highest sees furthest.
    let script = r#". firmware-example/board.sh mps2-an386 &&
        CARGO_PROFILE_RELEASE_OPT_LEVEL=3 board_cargo rustc --quiet --package thetabox-no-panic -- --emit "asm=$0""#;
    let output =
        Command::new("bash").args(["-c", script]).arg(&listing).current_dir(repository()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let listing = std::fs::read_to_string(listing).unwrap();
    let (mut function, mut panicking) = ("", BTreeSet::new());
    for line in listing.lines() {
        if let Some(label) = line.strip_suffix(':').filter(|label| !label.starts_with('.')) {
            function = label;
        } else if !line.trim_start().starts_with('.') && starts_a_panic(line) && !starts_a_panic(function) {
            panicking.insert(function);
        }
    }
    assert!(panicking.iter().any(|function| function.contains("canary")), "the search is blind");
    panicking.retain(|function| !function.contains("canary") && !function.contains(EXEMPT));
    assert!(panicking.is_empty(), "these can panic: {panicking:#?}");
}

#[test]
fn the_cipher_takes_every_length() {
    let (key, secret) =
        (thetabox_core::Key::from_bytes([1; 32]), thetabox_core::format::Secret { name: "", body: &[] });
    let tags: BTreeSet<_> = (0..2100).map(|length| secret.encrypt(0, &key, &mut vec![0; length])).collect();
    assert_eq!(tags.len(), 2100);
}
