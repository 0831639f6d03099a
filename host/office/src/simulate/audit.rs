//! Checks finished exams against the rules, apart from the code that is meant to keep them.

use thetabox_core::{Answer, Bank, StopReason};

pub(super) struct Auditor<'b> {
    bank: &'b Bank<'b>,
    shares: Vec<f32>,
    /// Scratch space: all false, and all zero, between exams.
    asked: Vec<bool>,
    by_topic: Vec<u16>,
}

impl<'b> Auditor<'b> {
    pub fn new(bank: &'b Bank<'b>) -> Self {
        let shares: Vec<f32> = bank.topics().filter_map(|topic| topic.share).collect();
        Self { bank, by_topic: vec![0; shares.len()], shares, asked: vec![false; bank.items().len()] }
    }

    /// Whether the exam had no item twice, no pair of enemies, a lawful length, each topic's share, and whole passages.
    pub fn approves(&mut self, answers: &[Answer], stop_reason: StopReason) -> bool {
        let (bank, rules) = (self.bank, self.bank.rules());
        let (mut sound, mut length) = (true, 0);
        for &Answer { item, .. } in answers {
            sound &= !self.asked[item.index()] && !bank.enemies(item).any(|enemy| self.asked[enemy.index()]);
            self.asked[item.index()] = true;
            if bank.is_scored(item) {
                length += 1;
                if let Some(count) = bank.topic_of(item).and_then(|topic| self.by_topic.get_mut(topic)) {
                    *count += 1;
                }
            }
        }
        answers.iter().for_each(|answer| self.asked[answer.item.index()] = false);
        for (count, share) in self.by_topic.iter_mut().zip(&self.shares) {
            sound &= (f32::from(std::mem::take(count)) - share * f32::from(length)).abs() <= 1.001;
        }
        let shortest = if stop_reason == StopReason::NoItemLeft { 0 } else { rules.min_items };
        sound && (shortest..=rules.max_items).contains(&length) && self.keeps_passages_whole(answers)
    }

    /// Whether no passage was returned to or got too many questions, in an exam that takes passages as units.
    fn keeps_passages_whole(&self, answers: &[Answer]) -> bool {
        let (bank, mut read) = (self.bank, Vec::new());
        let Some(limits) = bank.passage_rules() else { return true };
        answers.chunk_by(|one, other| bank.passage_of(one.item) == bank.passage_of(other.item)).all(|run| {
            let Some(passage) = bank.passage_of(run[0].item) else { return true };
            let (is_new, scored) =
                (!read.contains(&passage), run.iter().filter(|it| bank.is_scored(it.item)).count());
            read.push(passage);
            is_new && scored <= limits.max_questions.into()
        })
    }
}
