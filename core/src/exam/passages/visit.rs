//! Where a sitting stands among its passages.

use crate::{Answer, Bank};

/// The passage of the latest answer.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub passage: u16,
    /// The questions asked on it, with any pretest ones.
    pub asked: u16,
    pub scored: u16,
}

impl Visit {
    pub fn latest(bank: &Bank<'_>, answers: &[Answer]) -> Option<Self> {
        let passage = bank.passage_of(answers.last()?.item)?;
        let own = answers.iter().rev().take_while(|answer| bank.passage_of(answer.item) == Some(passage));
        let scored = own.clone().filter(|answer| bank.is_scored(answer.item)).count() as u16;
        Some(Self { passage, asked: own.count() as u16, scored })
    }
}

/// The number of passages that have had a scored question.
pub(super) fn passages_read(bank: &Bank<'_>, answers: &[Answer]) -> u16 {
    let scored = answers.iter().filter(|answer| bank.is_scored(answer.item));
    let mut previous = None;
    let passages = scored.filter_map(|answer| bank.passage_of(answer.item));
    passages.filter(|&passage| previous.replace(passage) != Some(passage)).count() as u16
}
