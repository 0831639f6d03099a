//! A result is verified, scored again, replayed and printed.

use thetabox_core::{Code, FileKind};

use super::exams::{self, BANK_COUNT, SEALED};
use super::input;
use super::wrapping::{self, body, decrypted, encrypted, framed};

pub fn samples() -> Vec<Vec<u8>> {
    let mut samples = Vec::new();
    for (which, bank) in SEALED.iter().enumerate() {
        for code in exams::sit(bank, &wrapping::key(), exams::eventful_journal(bank)).unwrap() {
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
    exams::collect(bank, &wrapping::key(), &text) > 0
}
