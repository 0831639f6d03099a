//! A thousand seeded sittings on each board, against the same on the host.

use std::collections::HashSet;
use std::process::{Command, Stdio};

use rand::RngExt;
use thetabox::model::Parameters;
use thetabox::synthetic;
use thetabox::take::HostSession;
use thetabox_core::{Bank, ItemId, ModelKind, SittingId, Step};

use super::banks::{packed, wording_for};
use super::device::BOARDS;
use crate::support::{Scratch, repository};

const SCRIPT: &str = r#"set -e; . firmware-example/board.sh "$0"; load_bank "$1"
    board_cargo build --quiet --package thetabox-device-costs --package thetabox-firmware --bin sittings
    emulate sittings"#;

#[test]
fn a_thousand_seeded_sittings_give_the_same_items_and_bits() {
    let (scratch, random) = (Scratch::new(), &mut synthetic::generator(1, 0));
    let item = |_| Parameters::two_pl(random.random_range(0.5..2.5), random.random_range(-3.0..3.0));
    let model = synthetic::model(ModelKind::TwoPl, (0..300).map(item));
    let path =
        packed(&scratch, &model, &wording_for(&model), "[stop]\nmin_items = 8\nmax_items = 30\nse = 0.3");
    let [printed, others @ ..] = BOARDS.map(|board| {
        let mut bash = Command::new("bash");
        bash.args(["-c", SCRIPT, board]).arg(&path).current_dir(repository()).stdin(Stdio::null());
        let output = bash.output().unwrap();
        assert!(output.status.success(), "{board}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    });
    assert!(others.iter().all(|other| *other == printed), "the boards differ");

    let bytes = scratch.read("exam.bank");
    let bank = Bank::open(&bytes).unwrap();
    for (line, seed) in printed.lines().zip(0_u128..) {
        let mut host = HostSession::start(&bank, SittingId(seed.to_le_bytes())).unwrap();
        for (item, score) in line.split(' ').filter_map(|answer| answer.split_once(':')) {
            assert_eq!(host.step(), Step::Ask(ItemId(item.parse().unwrap())), "sitting {seed}");
            host.mark(score.parse().unwrap()).unwrap();
        }
        assert!(matches!(host.step(), Step::Stop(_)), "sitting {seed}");
        let estimate = host.outcome().unwrap().estimate;
        let bits = format!(" {} {}", estimate.theta.to_bits(), estimate.se.to_bits());
        assert!(line.ends_with(&bits), "sitting {seed}: the host has{bits}, and the boards {line}");
    }
    assert_eq!(printed.lines().collect::<HashSet<_>>().len(), 1000);
}
