//! Typed answers that were marked wrong, and keys that accept more of them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use thetabox_core::format::Event;
use thetabox_core::{Answer, ItemId, Marking, Question, Reply, Transcript};
use thetabox_files::text::quoted;

use super::Collection;
use super::marker::Marker;
use crate::Note;

const SHOWN_FOR_A_QUESTION: usize = 8;

/// How many typed each spelling.
type Spellings<'t> = BTreeMap<&'t str, usize>;

/// What was typed for those of `answers` that earned nothing.
pub(super) fn wrong_texts(transcript: &Transcript<'_>, answers: &[Answer]) -> Vec<(ItemId, String)> {
    let is_wrong = |item| answers.iter().any(|answer| answer.item == item && answer.score == 0);
    let wrong = transcript.facts().filter_map(|fact| match fact.event {
        Event::Answer { item, reply: Reply::Typed(text), .. } if is_wrong(item) => Some((item, text.into())),
        _ => None,
    });
    wrong.collect()
}

/// The same key as `pack` now writes it.
pub(super) fn as_packed_now(marking: Marking<'_>) -> Marking<'_> {
    match marking {
        Marking::LiteralText { accepted, match_case } => Marking::Text { accepted, match_case },
        other => other,
    }
}

/// Whether a typed key still accepts all that it did. The question is then the one that was calibrated.
pub(super) fn only_accepts_more(asked: &Question<'_>, corrected: &Question<'_>) -> bool {
    let accepts = |text: &str| corrected.score_stored(Reply::Typed(text)) == Ok(1);
    match as_packed_now(asked.marking) {
        Marking::Number { low, high } => {
            accepts(low) && accepts(high) && (low == high || corrected.input() == asked.input())
        }
        Marking::Text { accepted, match_case } => {
            matches!(corrected.marking, Marking::Text { match_case: now, .. } if match_case || !now)
                && accepted.lines().all(accepts)
        }
        _ => false,
    }
}

impl Collection<'_> {
    /// Lists the commonest wrong answers to each typed question, among the sittings that count.
    pub(super) fn wrong_typed_answers(&self) -> Option<Note> {
        let mut questions = BTreeMap::<(usize, u16), Spellings<'_>>::new();
        for sitting in self.counted() {
            for (item, text) in &sitting.wrong_texts {
                *questions.entry((sitting.bank, item.0)).or_default().entry(text).or_default() += 1;
            }
        }
        let (mut lines, mut is_literal) = (Vec::new(), false);
        for ((bank, item), spellings) in questions {
            let marker @ Marker { open, plain, .. } = &self.banks[bank];
            let (name, marking) = (plain.name(ItemId(item))?, marker.question(ItemId(item))?.marking);
            let place = if self.banks.len() > 1 { format!(" in {}", open.name) } else { String::new() };
            lines.push(format!("\n  {}{place}: {}", quoted(name), commonest(marking, spellings)));
            is_literal |= matches!(marking, Marking::LiteralText { .. });
        }
        (!lines.is_empty()).then(|| Note::WrongTyped { lines: lines.concat(), is_literal })
    }
}

/// Spellings of one answer are counted together, under the commonest of them.
fn commonest(marking: Marking<'_>, spellings: Spellings<'_>) -> String {
    let mut spellings = Vec::from_iter(spellings);
    spellings.sort_by_key(|&(_, count)| Reverse(count));
    let mut answers = BTreeMap::new();
    for (text, count) in spellings {
        answers.entry(marking.compared_form(text)).or_insert((text, 0)).1 += count;
    }
    let mut answers = Vec::from_iter(answers.into_values());
    answers.sort_by_key(|&(_, count)| Reverse(count));
    let further = answers.len().saturating_sub(SHOWN_FOR_A_QUESTION);
    let shown = answers.iter().take(SHOWN_FOR_A_QUESTION).map(|(text, count)| format!("`{text}` ({count})"));
    shown.chain((further > 0).then(|| format!("and {further} more"))).collect::<Vec<_>>().join(", ")
}
