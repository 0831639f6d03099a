//! What version 2 adds to a bank. The bytes here are written out from docs/reference/formats.md.

use thetabox::model::framed;
use thetabox::seal::unseal;
use thetabox_core::format::BankFile;
use thetabox_core::{Bank, Capability, Error, FileKind};

use super::fixtures::{sheet, try_pack};
use crate::journal::fixtures::Exam;

fn plain() -> Vec<u8> {
    try_pack(None, Some(&sheet(3, 1)), "navigation = 'forward'").unwrap().bytes
}

fn followed_by(bank: &[u8], sections: &[u8]) -> Vec<u8> {
    let file = *Bank::open(bank).unwrap().file();
    framed(FileKind::Bank, &BankFile { layout: &[file.layout, sections].concat(), ..file }).unwrap()
}

#[test]
fn a_bank_with_nothing_to_add_stays_at_version_1() {
    assert_eq!(plain()[4..6], [1, 0]);
}

#[test]
fn sections_are_found_by_their_tags_and_must_be_whole() {
    let bytes = followed_by(&plain(), &[0, 100, 2, 7, 8, 101, 0]);
    let bank = Bank::open(&bytes).unwrap();
    assert_eq!([100, 101, 102].map(|tag| bank.section(tag)), [Some(&[7, 8][..]), Some(&[]), None]);
    assert!(matches!(Bank::open(&followed_by(&plain(), &[0, 100, 2, 7])), Err(Error::Malformed { .. })));
}

#[test]
fn a_device_refuses_by_name_what_it_cannot_give() {
    let bytes = followed_by(&plain(), &[0b10]);
    let bank = Bank::open(&bytes).unwrap();
    assert_eq!(bank.check_capabilities(&[Capability::Images]), Err(Error::CannotWrite));
    assert_eq!(bank.check_capabilities(&[Capability::Writing]), Ok(()));
    let bit_14 = followed_by(&plain(), &[0x80, 0x80, 1]);
    assert_eq!(Bank::open(&bit_14).err(), Some(Error::UnknownCapability(14)));
}

#[test]
fn the_seal_covers_the_sections() {
    let unsealed = followed_by(&plain(), &[0, 100, 1, 7]);
    let exam = Exam::sealing(&unsealed);
    assert_eq!(unseal(exam.bank, &exam.key).unwrap(), unsealed);
    let altered = followed_by(exam.bytes, &[101, 0]);
    assert!(matches!(Bank::open(&altered).unwrap().check_key(&exam.key), Err(Error::Altered { .. })));
}
