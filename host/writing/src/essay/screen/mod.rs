//! Finds the essays that a person must score. A regression gives any text a number, however unlike its training.

mod signs;
mod topic;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::topic::Topics;
use super::reading::Reading;
use super::text::{Language, hash_word};
use super::vocabulary::Vocabulary;
use crate::math::quantile;

/// An essay is too short under this share of the second percentile of its question's training essays' lengths.
const SHORT: f32 = 0.4;
/// The share of an essay that may be in another script, or unreadable.
const FOREIGN: f32 = 0.25;
/// The typical word order is measured on this many training essays.
const SAMPLE: usize = 500;

/// Why an essay goes to a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Referral {
    /// It has no words.
    Empty,
    /// Much of it is in another script.
    WrongLanguage,
    /// It repeats itself or the prompt.
    Padded,
    /// It is far shorter than the training essays.
    TooShort,
    /// Much of it is gibberish, or another language in the same script.
    Unreadable,
    /// Its words are in no order.
    Jumbled,
    /// It has little of the vocabulary that its prompt calls for.
    OffTopic,
    /// The model has no scale for its question.
    UnknownQuestion,
}

impl Referral {
    /// The reason, for the person who is to look.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::WrongLanguage => "wrong language",
            Self::Padded => "padded: repeats itself or the prompt",
            Self::TooShort => "too short: far shorter than the training essays",
            Self::Unreadable => "unreadable: gibberish or another language",
            Self::Jumbled => "jumbled: words in no order",
            Self::OffTopic => "off topic: few of the words that the prompt calls for",
            Self::UnknownQuestion => "unknown question: the model has no marks for it",
        }
    }
}

/// What sound essays look like.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Screen {
    /// The least length for each question, by its hash.
    shortest: Vec<(u32, f32)>,
    /// The median of [`signs::order`].
    order: f32,
    topics: Topics,
}

impl Screen {
    pub fn train(readings: &[&Reading<'_>], vocabulary: &Vocabulary) -> Self {
        let mut lengths = IndexMap::<u32, Vec<f32>>::new();
        for reading in readings {
            lengths.entry(hash_word(&reading.essay.question)).or_default().push(reading.document.length());
        }
        let sample = readings.iter().step_by(readings.len().div_ceil(SAMPLE));
        let orders =
            sample.map(|reading| signs::order(&reading.document, vocabulary.others(&reading.document)));
        Self {
            shortest: lengths
                .into_iter()
                .map(|(question, all)| (question, SHORT * quantile(all, 0.02)))
                .collect(),
            order: quantile(orders.map(|gains| signs::mean_and_error(&gains).0).collect(), 0.5),
            topics: Topics::train(readings),
        }
    }

    pub fn check(&self, readings: &[&Reading<'_>], vocabulary: &Vocabulary) -> Vec<Option<Referral>> {
        let mut referrals: Vec<_> =
            readings.par_iter().map(|reading| self.fault(reading, vocabulary)).collect();
        let sound = readings.iter().zip(&referrals).filter(|pair| pair.1.is_none()).map(|pair| *pair.0);
        let off_topic = self.topics.strays(&sound.collect::<Vec<_>>());
        let sound = referrals.iter_mut().filter(|referral| referral.is_none());
        sound.zip(off_topic).for_each(|(referral, is_off)| *referral = is_off.then_some(Referral::OffTopic));
        referrals
    }

    fn fault(&self, reading: &Reading<'_>, vocabulary: &Vocabulary) -> Option<Referral> {
        let (essay, others) = (&reading.document, vocabulary.others(&reading.document));
        let other =
            if vocabulary.language() == Language::English { Language::Japanese } else { Language::English };
        let question = hash_word(&reading.essay.question);
        let own = self.shortest.iter().find(|entry| entry.0 == question).map(|entry| entry.1);
        let shortest = own.or_else(|| self.shortest.iter().map(|entry| entry.1).reduce(f32::min));
        let length = essay.length();
        Some(if essay.is_empty() && essay.repeated.0 == 0 {
            Referral::Empty
        } else if essay.length_in(Some(other)) + essay.length_in(None) > FOREIGN * length {
            Referral::WrongLanguage
        } else if signs::is_padded(essay, &reading.prompt) {
            Referral::Padded
        } else if length < shortest.unwrap_or(0.0) {
            Referral::TooShort
        } else if signs::unreadable_length(essay, others) > FOREIGN * length {
            Referral::Unreadable
        } else if signs::is_jumbled(&signs::order(essay, others), self.order) {
            Referral::Jumbled
        } else {
            return None;
        })
    }
}
