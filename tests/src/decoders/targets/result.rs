//! A result is verified, scored again, replayed and printed, and a handover is sat to its end.

use thetabox::take::{MemoryStore, workspace_for};
use thetabox_core::{Bank, Code, FileKind, Kiosk};

use super::exams::{self, BANK_COUNT, SEALED};
use super::input;
use super::wrapping::{self, body, decrypted, encrypted, framed};

pub fn samples() -> Vec<Vec<u8>> {
    let mut samples = Vec::new();
    for (which, bank) in SEALED.iter().enumerate() {
        let (journal, mut workspace) = (|| exams::eventful_journal(bank), workspace_for(bank));
        let mut kiosk: Kiosk<'_, _> = Kiosk::open(bank, wrapping::key(), journal(), &mut workspace).unwrap();
        let results = exams::sit(bank, &wrapping::key(), journal()).unwrap();
        for code in results.into_iter().chain([kiosk.handover(2).unwrap()]) {
            let mut buffer = vec![0; code.len()];
            let body = body(Code::decode(FileKind::Result, &code, &mut buffer).unwrap());
            samples.push(input(2 * BANK_COUNT + which, &decrypted([b"result", &body[..8]], &body[8..])));
            samples.extend(
                (which == 0)
                    .then(|| [input(0, code.as_bytes()), input(BANK_COUNT, body)])
                    .into_iter()
                    .flatten(),
            );
        }
    }
    samples
}

pub fn run(input: &[u8]) -> bool {
    let Some((&first, rest)) = input.split_first() else { return false };
    let bank = &SEALED[usize::from(first) % BANK_COUNT];
    let fingerprint = bank.fingerprint().to_le_bytes();
    let code = |body: &[u8]| Code(framed(b"TBXR", body)).to_string().into_bytes();
    let text = match usize::from(first) / BANK_COUNT {
        0 => rest.to_vec(),
        1 => code(rest),
        _ => code(&[&fingerprint[..], &encrypted([b"result", &fingerprint], rest)].concat()),
    };
    (exams::collect(bank, &wrapping::key(), &text) > 0) | go_on(bank, &text).is_some()
}

fn go_on(bank: &Bank<'_>, handover: &[u8]) -> Option<usize> {
    let (mut store, mut workspace) = (MemoryStore::default(), workspace_for(bank));
    let mut kiosk: Kiosk<'_, _> = Kiosk::open(bank, wrapping::key(), &mut store, &mut workspace).unwrap();
    kiosk.take_over(str::from_utf8(handover).ok()?, b"fresh").ok()?;
    drop(kiosk);
    let codes = exams::sit(bank, &wrapping::key(), store).ok()?;
    Some(exams::collect(bank, &wrapping::key(), codes.join("\n").as_bytes()))
}
