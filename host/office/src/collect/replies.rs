//! What was chosen or typed in a sitting, and when.

use thetabox_core::format::{Event, OptionList, PartKey, Parts};
use thetabox_core::{Answer, Arrangement, ItemId, Marking, Question, Reply, Transcript};
use thetabox_stats::responses::option_letter;

use super::marker::Marker;
use super::sitting::Timing;
use super::{Flag, Sitting};
use crate::Result;

impl Sitting {
    pub(super) fn keep_replies(&mut self, transcript: &Transcript<'_>, marker: &Marker<'_>) {
        let is_timed = !marker.plain.is_free() && !self.flags.contains(&Flag::LostRecords);
        let mut shown_at = 0;
        self.timings.reserve_exact(self.answers.len());
        for fact in transcript.facts() {
            let Event::Answer { item, reply, .. } = fact.event else { continue };
            let seconds = fact.seconds.saturating_sub(std::mem::replace(&mut shown_at, fact.seconds));
            if !marker.dropped.contains(&item) {
                self.timings.push(Timing { at: fact.seconds, seconds: is_timed.then_some(seconds) });
                self.texts.extend(text_of((item, reply)));
            }
        }
    }

    /// An answer with a line for each part: what was typed, or the letters that its options have in the bank.
    pub(super) fn lines_of(&self, answer: Answer) -> &str {
        let text = || self.texts.iter().find(|(item, _)| *item == answer.item).map_or("", |(_, text)| text);
        answer.option.map_or_else(text, |option| option_letter(option))
    }
}

pub(super) fn text_of((item, reply): (ItemId, Reply<'_>)) -> Option<(ItemId, String)> {
    match reply {
        Reply::Typed(text) | Reply::Parts(text) => Some((item, text.into())),
        Reply::Option(_) => None,
    }
}

/// The positions in the bank of the options that a line of letters names.
pub(super) fn ticked(line: &str) -> impl Iterator<Item = usize> {
    line.bytes().filter(u8::is_ascii_uppercase).map(|letter| usize::from(letter - b'A'))
}

/// Any question as one in parts, so that all answers are read in one way.
pub(super) fn as_parts<'q>(question: &Question<'q>) -> Result<Parts<'q>> {
    let choice = |credit: &dyn Fn(u8) -> u8| {
        let credits = (0..question.options.len()).map(|at| credit(at as u8).into()).collect();
        PartKey::Options { list: 0, most: 1, credits }
    };
    let key = match question.marking {
        Marking::Parts(bytes) => return Ok(Parts::decode(bytes)?),
        Marking::Key(key) => choice(&|at| (at == key).into()),
        Marking::Scale => choice(&|at| at),
        typed => PartKey::Typed(vec![(typed, 1)]),
    };
    let lists = vec![OptionList { options: question.options.to_vec(), fixed: 0 }];
    Ok(Parts { arrangement: Arrangement::Single, lists, parts: vec![("", key)], thresholds: Vec::new() })
}
