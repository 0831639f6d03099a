//! A journal, in a file or on flash, is collected from, resumed and exported.

use thetabox::take::MemoryStore;
use thetabox_core::{Bank, FlashStore, Provision, Store, UnlockCode};

use super::exams::{self, BANK_COUNT, SEALED};
use super::flash::Flash;
use super::input;
use super::wrapping::{self, decrypted, encrypted, framed};

pub fn samples() -> Vec<Vec<u8>> {
    let mut samples = Vec::new();
    for (which, bank) in SEALED.iter().enumerate() {
        let records = exams::eventful_journal(bank).records;
        let plain =
            |record: &Vec<u8>| [&record[..2], &decrypted([b"record", &record[..2]], &record[2..])].concat();
        samples.push(input(3 * BANK_COUNT + which, &listed(records.iter().map(plain))));
        if which == 0 {
            let mut flash = Flash::holding(&[]);
            let mut store = FlashStore::new(&mut flash, Flash::RANGE).unwrap();
            store
                .install(&Provision::new(bank, &wrapping::key(), [0; 32], &UnlockCode::new([0; 15])))
                .unwrap();
            records.iter().for_each(|record| store.append(record).unwrap());
            store.save_clock(&records[records.len() - 1]).unwrap();
            samples.extend([
                input(0, &file(bank, &records)),
                input(BANK_COUNT, flash.used()),
                input(2 * BANK_COUNT, &listed(records)),
            ]);
        }
    }
    samples
}

pub fn run(input: &[u8]) -> bool {
    let Some((&first, rest)) = input.split_first() else { return false };
    let (form, which) = (usize::from(first) / BANK_COUNT, usize::from(first) % BANK_COUNT);
    let (bank, key) = (&SEALED[which], wrapping::key());
    let sealed = |plain: &[u8]| {
        let (sitting, fact) = plain.split_at(plain.len().min(2));
        [sitting, &encrypted([b"record", sitting], fact)].concat()
    };
    let codes = if form == 1 {
        FlashStore::new(&mut Flash::holding(rest), Flash::RANGE)
            .and_then(|store| exams::sit(bank, &key, store))
    } else {
        let contents = match form {
            0 => rest.to_vec(),
            2 => file(bank, &records(rest).map(<[u8]>::to_vec).collect::<Vec<_>>()),
            _ => file(bank, &records(rest).map(sealed).collect::<Vec<_>>()),
        };
        // Collecting names each lost sitting, and an authentic record may claim to be of the 65,535th.
        if form < 3 || records(rest).all(|record| !matches!(record, [16..=255, ..] | [_, 1..=255, ..])) {
            exams::collect(bank, &key, &contents);
        }
        let Ok((store, _)) = MemoryStore::parse(&contents) else { return false };
        exams::sit(bank, &key, store)
    };
    codes.is_ok_and(|codes| exams::collect(bank, &key, codes.join("\n").as_bytes()) > 1)
}

/// Each record after a byte for its length.
fn listed(records: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    records.into_iter().flat_map(|record| input(record.len(), &record)).collect()
}

fn records(mut list: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = usize::from(*list.split_off_first()?);
        list.split_off(..length.min(list.len()))
    })
}

/// The file in which `take` keeps these records.
fn file(bank: &Bank<'_>, records: &[Vec<u8>]) -> Vec<u8> {
    static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    let mut file = framed(b"TBXJ", &bank.fingerprint().to_le_bytes());
    for record in records {
        let length = (record.len() as u16).to_le_bytes();
        file.extend(
            [&length[..], &CRC.checksum(&[&length[..], record].concat()).to_le_bytes(), record].concat(),
        );
    }
    file
}
