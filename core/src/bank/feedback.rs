//! What a practice shows once an answer is checked: the key, and what the author says of that answer.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::typed::Comma;
use super::{Bank, ItemId, Marking, Parts, Reply, Section};
use crate::{Capability, Error, FileKind, Key, encoding};

/// How an answer compares with the best one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    /// It has the question's highest score.
    Right,
    /// It has a lower score, above 0.
    PartlyRight,
    /// It scores 0.
    Wrong,
}

/// A piece of content for the examinee.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    /// Its text form.
    pub text: String,
    /// Its presentation tree as JSON, or empty if the text is all that there is to show.
    pub tree: String,
}

/// What a practice says of one answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Feedback {
    /// Whether the answer is right.
    pub verdict: Verdict,
    /// The score that it earns.
    pub score: u8,
    /// The right answer, told by its content and never by a letter. A scale has none.
    pub key: Option<Remark>,
    /// The author's feedback that applies to this answer, the most specific first.
    pub remarks: Vec<Remark>,
}

/// When a remark is shown. Parts and options are numbered from 0, as the bank has them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields are told above")]
pub enum Occasion<'a> {
    /// After any answer.
    Always,
    /// After an answer with this verdict.
    Verdict(Verdict),
    /// If this option is ticked.
    Chosen { part: u8, option: u8 },
    /// If it is not.
    NotChosen { part: u8, option: u8 },
    /// If this is the part's first such key to accept what was typed. An empty remark only keeps later ones away.
    Typed {
        part: u8,
        #[serde(borrow)]
        key: Marking<'a>,
    },
}

/// The secret that a practice holds for each item.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemFeedback<'a> {
    /// The right answer.
    pub key: Option<Remark>,
    /// All the author's remarks, in the order in which they are shown.
    #[serde(borrow)]
    pub remarks: Vec<(Occasion<'a>, Remark)>,
}

/// What [`Section::FEEDBACK`] holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeedbackSection {
    /// The position among the secrets of the first item's feedback.
    pub first: u32,
    /// How many of the bank's pictures and recordings only feedback shows. They are its last.
    pub media: u16,
}

impl Bank<'_> {
    /// Whether the bank shows its keys and feedback to whoever sits it.
    pub fn is_practice(&self) -> bool {
        self.needs(Capability::Practice)
    }

    /// What a practice says of `reply`, which names options by their positions in the bank, as a stored answer does.
    pub fn feedback(&self, item: ItemId, reply: Reply<'_>, key: &Key) -> Result<Feedback, Error> {
        let section = self.feedback_section().ok_or(FileKind::Bank.malformed("it holds no feedback"))?;
        let room = |position| vec![0; self.secret(position).map_or(0, |secret| secret.body.len())];
        let mut buffer = room(item.index());
        let question = self.reveal(item, key, &mut buffer)?;
        let highest = match question.marking {
            Marking::Parts(bytes) => Parts::decode(bytes)?.thresholds.len(),
            Marking::Scale => question.options.len().saturating_sub(1),
            _ => 1,
        };
        let score = question.score_stored(reply)?;
        let verdict = match usize::from(score) {
            0 => Verdict::Wrong,
            score if score < highest => Verdict::PartlyRight,
            _ => Verdict::Right,
        };
        let position = (section.first as usize).saturating_add(item.index());
        let mut buffer = room(position);
        let stored: ItemFeedback<'_> =
            encoding::decode(FileKind::Bank, self.reveal_secret(position, key, &mut buffer)?)?;
        Ok(Feedback { verdict, score, key: stored.key, remarks: applying(stored.remarks, reply, verdict) })
    }

    pub(super) fn feedback_section(&self) -> Option<FeedbackSection> {
        postcard::from_bytes(self.section(Section::FEEDBACK)?).ok()
    }
}

fn applying(remarks: Vec<(Occasion<'_>, Remark)>, reply: Reply<'_>, verdict: Verdict) -> Vec<Remark> {
    let line = |part: u8| match reply {
        Reply::Typed(text) | Reply::Parts(text) => {
            text.split('\n').nth(part.into()).unwrap_or_default().trim()
        }
        Reply::Option(_) => "",
    };
    let is_chosen = |part, option: u8| {
        reply == Reply::Option(option) || line(part).as_bytes().contains(&option.saturating_add(b'A'))
    };
    let mut answered = Vec::new();
    let applies = |(occasion, remark): &(Occasion<'_>, Remark)| {
        let is_due = match *occasion {
            Occasion::Always => true,
            Occasion::Verdict(own) => own == verdict,
            Occasion::Chosen { part, option } => is_chosen(part, option),
            Occasion::NotChosen { part, option } => !is_chosen(part, option),
            Occasion::Typed { part, .. } if line(part).is_empty() || answered.contains(&part) => false,
            Occasion::Typed { part, key } => {
                let accepts = key.accepts(line(part), Comma::Decimal) == Ok(true);
                answered.extend(accepts.then_some(part));
                accepts
            }
        };
        is_due && !remark.text.is_empty()
    };
    remarks.into_iter().filter(applies).map(|(_, remark)| remark).collect()
}
