//! A bank is described, sat, collected from and simulated.

use thetabox::simulate::{Examinees, simulate};
use thetabox::take::MemoryStore;
use thetabox::{Progress, inspect};
use thetabox_core::Bank;

use super::wrapping::{self, body, framed};
use super::{exams, input};

pub fn samples() -> Vec<Vec<u8>> {
    let wrapped = exams::BANKS.iter().flat_map(|file| [1, 2].map(|wrapping| input(wrapping, body(file))));
    let sealed = wrapping::sealed_bank(&exams::BANKS[0]).unwrap();
    wrapped.chain([input(0, &sealed), input(1, body(&sealed))]).collect()
}

pub fn run(input: &[u8]) -> bool {
    let file = match input.split_first() {
        Some((0, file)) => file.to_vec(),
        Some((1, body)) => framed(b"TBXB", body),
        Some((_, body)) => wrapping::sealed_bank(&framed(b"TBXB", body)).unwrap_or_default(),
        None => return false,
    };
    let Ok(bank) = Bank::open(&file) else { return false };
    inspect::outline(&inspect::describe(&file, None).unwrap());
    let key = bank.open_key().unwrap_or_else(wrapping::key);
    let mut buffer = vec![0; bank.longest_question()];
    for item in bank.items() {
        if let Some(image) = bank.reveal(item, &key, &mut buffer).ok().and_then(|question| question.image) {
            bank.reveal_image(image.index, &key, &mut vec![0; bank.image_len(image.index)]).ok();
        }
    }
    for place in 0..bank.written_questions() {
        bank.reveal_written(place, &key, &mut buffer).ok();
    }
    for index in (0..2 * bank.items().len() + usize::from(bank.written_questions())).chain([usize::MAX]) {
        bank.presentation(index, &key).ok();
    }
    bank.questions_with_media().for_each(drop);
    if bank.network().is_none_or(exams::is_quick) {
        if let Ok(codes) = exams::sit(&bank, &key, MemoryStore::default()) {
            exams::collect(&bank, &key, codes.join("\n").as_bytes());
        }
        simulate(&bank, Examinees::Simulated(2), 0, Progress::Hidden).ok();
    }
    true
}
