//! How many passages it takes to fill an exam.

use std::collections::BTreeMap;

/// The passages and discrete items that must fill one share of every exam.
#[derive(Clone)]
pub(super) struct Pool {
    /// Such as "the bank" or "topic `poetry`".
    pub name: String,
    pub share: f32,
    /// The scored questions that each passage could give, most first.
    pub sizes: Vec<usize>,
    pub discrete: usize,
}

impl Pool {
    /// The most questions that it can give.
    pub fn questions(&self, max_questions: u8) -> usize {
        self.discrete + self.sizes.iter().map(|&size| size.min(max_questions.into())).sum::<usize>()
    }

    /// The fewest passages, on average, that give these `questions` if none is seen by more than `rate` of examinees.
    pub fn passages(&self, questions: f32, max_questions: u8, rate: f32) -> Option<f32> {
        let (mut left, mut passages) = ((questions - rate * self.discrete as f32).max(0.0), 0.0);
        for size in self.sizes.iter().map(|&size| size.min(max_questions.into()) as f32) {
            let used = rate.min(left / size);
            (left, passages) = (left - used * size, passages + used);
        }
        (left < ROUNDING).then_some(passages)
    }

    /// The same in whole passages, for an exam of `length`.
    pub fn whole_passages(&self, length: u16, max_questions: u8, rate: f32) -> Option<u16> {
        self.whole_passages_for((self.share * f32::from(length) + ROUNDING).floor(), max_questions, rate)
    }

    fn whole_passages_for(&self, questions: f32, max_questions: u8, rate: f32) -> Option<u16> {
        Some((self.passages(questions, max_questions, rate)? - ROUNDING).ceil() as u16)
    }
}

/// The fewest passages in an exam of `length`, if each of its `strands` may be up to one question off its share.
pub(super) fn fewest_off_shares(strands: &[Pool], length: u16, max_questions: u8, rate: f32) -> Option<u16> {
    // For each number of questions, the fewest passages that give it from the strands so far.
    let mut fewest = BTreeMap::from([(0, 0)]);
    for pool in strands {
        let share = pool.share * f32::from(length);
        let before = std::mem::take(&mut fewest);
        for questions in (share - 1.0 - ROUNDING).ceil() as u16..=(share + 1.0 + ROUNDING) as u16 {
            let Some(passages) = pool.whole_passages_for(questions.into(), max_questions, rate) else {
                break;
            };
            for (asked, read) in &before {
                let known = fewest.entry(questions.saturating_add(*asked)).or_insert(u16::MAX);
                *known = passages.saturating_add(*read).min(*known);
            }
        }
    }
    fewest.get(&length).copied()
}

/// More than the error in a share of the longest exam.
pub(super) const ROUNDING: f32 = 0.02;
