//! What happens when the bytes of a bank are damaged.

use proptest::prelude::*;
use thetabox::model::{OwnedTable, Parameters};
use thetabox::synthetic;
use thetabox_core::{Bank, Error, ModelKind, Step};

use super::fixtures::*;
use crate::support::seeded;

/// Banks that between them use every table but the network's.
static BANKS: std::sync::LazyLock<Vec<Vec<u8>>> = std::sync::LazyLock::new(|| {
    let mut items: Vec<_> =
        (0..9).map(|item| Parameters::two_pl(1.0 + item as f32 / 4.0, item as f32 / 3.0 - 1.0)).collect();
    items[0].guessing = 0.2;
    items[1].difficulties = OwnedTable::from_iter([-1.0, 0.0, 1.0]);
    let mut questions = sheet(10, 2);
    questions.items.iter_mut().for_each(|row| {
        (row.question, row.options) = ("?".into(), ["w", "x", "y", "z"].map(Into::into).into())
    });
    (questions.items[1].key, questions.items[9].pretest, questions.items[2].enemies) =
        (None, true, vec!["q4".into()]);
    let model = synthetic::as_if_trained(synthetic::model(ModelKind::Gpcm, items));
    let shared = "minutes = 1\ntopics = { t0 = 0.5, t1 = 0.5 }\ngrades.pass = 500\nstop = { min_items = 2, max_items = 3, confidence = 0.9, se = 0.3 }\n";
    [
        "exposure.max_rate = 0.8",
        "exposure.max_rate = 1\nselection.rule = 'posterior-variance'\nscoring.method = 'wle'",
    ]
    .map(|rules| try_pack(Some(&model), Some(&questions), &format!("{shared}{rules}")).unwrap().bytes)
    .into()
});

/// CRC-64/XZ, bit by bit from its definition.
fn checksum(bytes: &[u8]) -> u64 {
    let shift = |crc: u64, _| (crc >> 1) ^ ((crc & 1) * 0xC96C_5795_D787_0F42);
    !bytes.iter().fold(u64::MAX, |crc, &byte| (0..8).fold(crc ^ u64::from(byte), shift))
}

fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 8);
    bytes.extend(checksum(&bytes).to_le_bytes());
    bytes
}

/// Calls everything that a device would. Returns whether the bank opened.
fn exercise(bytes: &[u8]) -> bool {
    let Ok(bank) = Bank::open(bytes) else { return false };
    let mut session = start(&bank, 1);
    while let Step::Ask(item) = session.step() {
        let order =
            bank.question(item).map(|question| session.option_order(item, &question)).unwrap_or_default();
        session.choose(*order.first().unwrap_or(&0)).or_else(|_| session.mark(0)).unwrap();
    }
    let receipt = session.finish("x").unwrap();
    assert!(receipt.outcome.estimate.theta.is_finite());
    assert_eq!(receipt.report::<64>(&bank).unwrap().topics().count(), bank.topics().len());
    true
}

#[test]
fn every_truncation_is_named_and_every_flipped_bit_refused() {
    let bytes = &BANKS[0];
    for length in 0..bytes.len() {
        assert!(
            matches!(Bank::open(&bytes[..length]), Err(Error::Truncated { found, .. }) if found == length)
        );
    }
    for bit in 0..8 * bytes.len() {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(Bank::open(&damaged).is_err());
    }
}

#[test]
fn no_changed_byte_behind_a_valid_checksum_panics() {
    let mut opened = 0;
    for bytes in BANKS.iter() {
        assert!(exercise(&resealed(bytes.clone())));
        for (position, value) in
            (10..bytes.len() - 8).flat_map(|at| [0, 1, 0x47, 0x7F, 0x80, 0xFF].map(|value| (at, value)))
        {
            let mut changed = bytes.clone();
            changed[position] = value;
            opened += usize::from(exercise(&resealed(changed)));
        }
    }
    assert!(opened > 1000, "only {opened} reached a session");
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn nor_do_several(which in 0..2_usize, changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 2..5)) {
        let mut bytes = BANKS[which].clone();
        for (position, value) in changes {
            *position.get_mut(&mut bytes) = value;
        }
        exercise(&resealed(bytes));
    }
}
