//! The topics of a bank, and their shares of the exam.

use indexmap::IndexMap;
use thetabox_core::format::MAX_TOPICS;
use thetabox_files::text::{fold, some_of};

use super::entry::Entry;
use crate::Result;
use crate::error::BankError;
use crate::exam::{Exam, suggestion};

/// Shares are stored in about this many parts, which halves, thirds, sevenths and percentages all divide.
const PARTS: f64 = 63_000.0;

pub(super) struct Blueprint<'a> {
    /// Each topic's name, under the form that it is matched by.
    names: IndexMap<String, &'a str>,
    /// Empty without a blueprint.
    pub weights: Vec<u16>,
}

fn matched(topic: &str) -> String {
    fold(topic.trim())
}

impl<'a> Blueprint<'a> {
    /// Reads the blueprint from the rules, and drops the entries that it has no place for.
    pub fn settle(exam: &'a Exam, entries: &mut Vec<Entry<'a>>, notes: &mut Vec<String>) -> Result<Self> {
        let mut found = IndexMap::new();
        for topic in entries.iter().filter_map(Entry::topic) {
            found.entry(matched(topic)).or_insert(topic);
        }
        if exam.topics.is_empty() {
            if found.len() > usize::from(u8::MAX) {
                notes.push(format!(
                    "results have no summary by topic: there are {} topics, over 255",
                    found.len()
                ));
                found.clear();
            }
            return Ok(Self { names: found, weights: Vec::new() });
        }
        let found = Self { names: found, weights: Vec::new() };
        let total = check_shares(exam)?;
        let mut blueprint = Self { names: IndexMap::new(), weights: Vec::new() };
        for (topic, share) in exam.topics.iter().filter(|(_, share)| share.0 > 0.0) {
            found.find("topics", topic)?;
            if blueprint.names.insert(matched(topic), topic).is_some() {
                return Err(BankError::rule("topics", format!("[topics] has `{topic}` twice")).into());
            }
            blueprint.weights.push((f64::from(share.0) / total * PARTS).round().max(1.0) as u16);
        }
        let unplaced = |entry: &mut Entry<'a>| !entry.is_pretest() && blueprint.position(entry).is_none();
        let dropped: Vec<&str> = entries.extract_if(.., unplaced).map(|entry| entry.name).collect();
        if !dropped.is_empty() {
            notes.push(format!("left out {}: its topic has no share under [topics]", some_of(dropped)));
        }
        Ok(blueprint)
    }

    /// The position of a topic that this `section` of the rules names.
    pub fn find(&self, section: &str, topic: &str) -> Result<usize> {
        self.names.get_index_of(&matched(topic)).ok_or_else(|| {
            let advice = match suggestion(topic, self.names()) {
                _ if self.names.is_empty() => return BankError::NoTopics(topic.into()).into(),
                none if none.is_empty() => format!("; the topics are {}", some_of(self.names())),
                likely => likely,
            };
            let fault = format!("[{section}] has `{topic}`, but no usable item has that topic{advice}");
            BankError::rule(section, fault).into()
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.names.values().copied()
    }

    pub fn position(&self, entry: &Entry<'_>) -> Option<usize> {
        self.names.get_index_of(&matched(entry.topic()?))
    }

    /// What each topic of the blueprint has to offer; without one, the bank as a whole.
    pub fn supplies(&self, scored: &[Entry<'_>]) -> Vec<Supply<'a>> {
        if self.weights.is_empty() {
            return vec![Supply { topic: None, items: scored.len(), weight: 1, total: 1 }];
        }
        let total = self.weights.iter().copied().map(usize::from).sum();
        let supply = |(name, &weight): (&'a str, &u16)| Supply {
            topic: Some(name),
            items: 0,
            weight: weight.into(),
            total,
        };
        let mut supplies: Vec<_> = self.names().zip(&self.weights).map(supply).collect();
        scored.iter().filter_map(|entry| self.position(entry)).for_each(|topic| supplies[topic].items += 1);
        supplies
    }
}

/// The items that must fill one share of every exam.
pub(super) struct Supply<'a> {
    pub topic: Option<&'a str>,
    pub items: usize,
    weight: usize,
    total: usize,
}

impl Supply<'_> {
    pub fn share(&self) -> f32 {
        self.weight as f32 / self.total as f32
    }

    /// The most of its items that an exam of `length` asks.
    pub fn needed(&self, length: u16) -> usize {
        (usize::from(length) * self.weight).div_ceil(self.total)
    }

    /// The longest exam that it can serve.
    pub fn longest_exam(&self) -> usize {
        self.items * self.total / self.weight
    }

    /// The mean exposure of its items in exams of `length`.
    pub fn mean_exposure(&self, length: u16) -> f32 {
        f32::from(length) * self.share() / self.items as f32
    }
}

/// Returns the shares' total.
fn check_shares(exam: &Exam) -> Result<f64> {
    if exam.topics.len() > MAX_TOPICS {
        return Err(BankError::rule(
            "topics",
            format!("[topics] has {} topics, and the most is {MAX_TOPICS}", exam.topics.len()),
        )
        .into());
    }
    if let Some((topic, share)) = exam.topics.iter().find(|(_, share)| !(0.0..=1e4).contains(&share.0)) {
        return Err(BankError::rule(
            "topics",
            format!("[topics] gives `{topic}` the share {}, which is not a share", share.0),
        )
        .into());
    }
    let total: f64 = exam.topics.values().map(|share| f64::from(share.0)).sum();
    // Shares written to two digits may each be off by half of the last.
    let rounding = 0.005 * exam.topics.len() as f64 + 1e-6;
    let is_whole = [1.0, 100.0].iter().any(|whole| (total / whole - 1.0).abs() <= rounding.min(0.04));
    if is_whole || exam.stop.max_items.is_some_and(|length| length > 0 && total == f64::from(length)) {
        return Ok(total);
    }
    Err(BankError::rule(
        "topics",
        format!(
            "the shares under [topics] add up to {}; make them add up to 1, to 100, or to max_items",
            total as f32
        ),
    )
    .into())
}
