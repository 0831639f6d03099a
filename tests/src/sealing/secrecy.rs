//! Nothing can be read or changed without the key.

use thetabox::seal::{provision, unlock, unseal};
use thetabox::take::{MemoryStore, read_result};
use thetabox_core::format::{self, BankFile};
use thetabox_core::{Bank, Code, Error, FileKind, ItemId, Provision, SealedResult};

use crate::exams::fixtures::{fixed_length, sheet, try_pack, typical};
use crate::journal::fixtures::{Exam, admit};
use crate::support::PASSPHRASE;

fn contains(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

/// Gives changed bytes the checksum that they need, as anyone can. CRC-64/XZ, from its definition.
fn with_checksum(mut file: Vec<u8>) -> Vec<u8> {
    file.truncate(file.len() - 8);
    let shift = |crc: u64, _| (crc >> 1) ^ ((crc & 1) * 0xC96C_5795_D787_0F42);
    let checksum = !file.iter().fold(u64::MAX, |crc, &byte| (0..8).fold(crc ^ u64::from(byte), shift));
    [file, checksum.to_le_bytes().into()].concat()
}

fn each_flip(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..8 * bytes.len()).map(|bit| {
        let mut changed = bytes.to_vec();
        changed[bit / 8] ^= 1 << (bit % 8);
        changed
    })
}

#[test]
fn a_sealed_bank_shows_no_wording_and_nothing_that_depends_on_the_keys() {
    let plain = |key: fn(usize) -> u8| {
        let mut questions = sheet(40, 2);
        questions.items.iter_mut().enumerate().for_each(|(item, row)| row.key = Some(key(item)));
        try_pack(None, Some(&questions), "").unwrap().bytes
    };
    let (one, other) = (plain(|_| 0), plain(|item| item as u8 % 4));
    let (sealed, resealed) = (Exam::sealing(&one), Exam::sealing(&other));
    for text in ["What is", "right", "worse", "of the above"] {
        assert!(contains(&one, text) && !contains(sealed.bytes, text), "{text}");
    }
    assert_eq!((sealed.bank.question(ItemId(0)), sealed.bank.codebook()), (None, Err(Error::Sealed)));
    // With other keys, all that differs is ciphertext, and not even its length.
    let public = |file: &BankFile<'static>| (file.layout, file.secrets.ends);
    assert_eq!(public(sealed.bank.file()), public(resealed.bank.file()));
    assert_eq!(unseal(sealed.bank, &sealed.key).unwrap(), one);
}

#[test]
fn no_bit_of_a_sealed_bank_can_be_changed_unnoticed() {
    let plain = try_pack(Some(&typical(2)), Some(&sheet(2, 1)), &format!("minutes = 5\n{}", fixed_length(2)))
        .unwrap()
        .bytes;
    let exam = Exam::sealing(&plain);
    for changed in each_flip(exam.bytes).map(with_checksum) {
        let opened = Bank::open(&changed).map_err(Into::into).and_then(|bank| unseal(&bank, &exam.key));
        // A change to the salt or the wrapped key only shuts the passphrase out.
        assert!(opened.is_err() || opened.is_ok_and(|opened| opened == plain));
    }
}

#[test]
fn every_single_bit_change_to_a_result_is_refused() {
    let exam = Exam::new(20, &fixed_length(10));
    let code = exam.desk().does(admit("007")).finishes(|number| number % 2 == 0);
    let accepts = |text: &[u8]| read_result(text, exam.bank, &exam.key, &mut Vec::new()).is_ok();
    assert!(accepts(code.as_bytes()));
    assert!(!each_flip(code.as_bytes()).any(|text| accepts(&text)));
    assert!(!(0..code.len()).any(|length| accepts(&code.as_bytes()[..length])));

    let file = Code::decode(FileKind::Result, &code, &mut vec![0; code.len()]).unwrap().to_vec();
    assert!(!each_flip(&file).any(|changed| accepts(Code(changed).to_string().as_bytes())));
    let forged = each_flip(&file).map(with_checksum).filter(|forged| *forged != file);
    assert!(!forged.map(|forged| Code(forged).to_string()).any(|code| accepts(code.as_bytes())));
}

#[test]
fn records_and_results_show_neither_the_examinee_nor_by_their_length_the_marks() {
    let exam = Exam::new(20, &fixed_length(10));
    let sit = |rightly| {
        let mut desk = exam.desk();
        let code = desk.does(admit("Hanako Yamada")).finishes(|_| rightly);
        (
            Code::decode(FileKind::Result, &code, &mut vec![0; code.len()]).unwrap().to_vec(),
            desk.kiosk.into_store(),
        )
    };
    let lengths = |store: &MemoryStore| store.records.iter().map(Vec::len).collect::<Vec<_>>();
    let ((able, able_records), (weak, weak_records)) = (sit(true), sit(false));
    assert!(!contains(&able, "Hanako") && !contains(&able_records.records.concat(), "Hanako"));
    assert_eq!((able.len(), lengths(&able_records)), (weak.len(), lengths(&weak_records)));
    assert!(format::unframe(FileKind::Result, &able).is_ok());
}

#[test]
fn a_result_opens_only_with_its_own_bank() {
    let (exam, other) = (Exam::new(20, &fixed_length(3)), Exam::new(21, &fixed_length(3)));
    let code = exam.desk().does(admit("007")).finishes(|_| true);
    let open = |bank, key| SealedResult::from_code(&code, &mut [0; 400]).unwrap().open(bank, key).err();
    assert_eq!(open(other.bank, &other.key), Some(Error::OtherBank { kind: FileKind::Result }));
    assert_eq!(open(exam.bank, &other.key), Some(Error::Altered { kind: FileKind::Result }));
}

#[test]
fn passphrases_and_unlock_codes_forgive_only_the_keyboard() {
    let exam = Exam::new(5, &fixed_length(3));
    assert_eq!(unlock(exam.bank, " ｐｌｕｍ\u{3000}tide anchor seven\n").unwrap(), exam.key);
    assert!(["", "plum", &PASSPHRASE.to_uppercase()].iter().all(|wrong| unlock(exam.bank, wrong).is_err()));

    let [(first, code), (second, _)] = [(); 2].map(|()| provision(exam.bank, &exam.key).unwrap());
    let (board, code) = (Provision::from_code(&first.code().to_string()).unwrap(), code.to_string());
    let sloppy = code.replace('-', " ").replace('0', "O").replace('1', "l").to_lowercase();
    assert_eq!(board.unlock(exam.bank, &sloppy), Ok(exam.key.clone()));
    for wrong in [&code[1..], &format!("{code}2"), ""] {
        assert_eq!(board.unlock(exam.bank, wrong), Err(Error::WrongSecret));
    }
    assert!(second.unlock(exam.bank, &code) == Err(Error::WrongSecret) && first.entropy != second.entropy);
}
