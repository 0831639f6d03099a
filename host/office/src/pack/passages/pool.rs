//! How many passages it takes to fill an exam.

/// The passages and discrete items that must fill one share of every exam.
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
        let questions = (self.share * f32::from(length) + ROUNDING).floor();
        Some((self.passages(questions, max_questions, rate)? - ROUNDING).ceil() as u16)
    }
}

/// More than the error in a share of the longest exam.
pub(super) const ROUNDING: f32 = 0.02;
