//! Typed answers that were marked wrong.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use thetabox_core::format::{PartKey, Parts};
use thetabox_core::{ItemId, Marking};
use thetabox_files::text::{number, quoted};

use super::marker::Marker;
use super::replies::as_parts;
use super::{Collection, Sitting};
use crate::Note;

const SHOWN_FOR_A_QUESTION: usize = 8;

/// How many typed each spelling.
pub(super) type Spellings<'t> = BTreeMap<&'t str, usize>;

/// Each typed answer that earned nothing, with its item and the number of its part.
fn wrong_texts<'s>(sitting: &'s Sitting, marker: &Marker<'_>) -> Vec<(ItemId, usize, &'s str)> {
    let mut wrong = Vec::new();
    for (item, text) in &sitting.texts {
        let Some(parts) = marker.question(*item).and_then(|question| as_parts(&question).ok()) else {
            continue;
        };
        for (part, (line, credit)) in text.split('\n').zip(parts.credits(text)).enumerate() {
            let is_wrong = matches!(parts.parts[part].1, PartKey::Typed(_))
                && !line.is_empty()
                && credit.unwrap_or(0) == 0;
            wrong.extend(is_wrong.then_some((*item, part, line)));
        }
    }
    wrong
}

impl Collection<'_> {
    /// Lists the commonest wrong answers to each typed question, among the sittings that count.
    pub(super) fn wrong_typed_answers(&self) -> Option<Note> {
        let mut questions = BTreeMap::<(usize, u16, usize), Spellings<'_>>::new();
        for sitting in self.counted() {
            for (item, part, text) in wrong_texts(sitting, &self.banks[sitting.bank]) {
                *questions.entry((sitting.bank, item.0, part)).or_default().entry(text).or_default() += 1;
            }
        }
        let (mut lines, mut is_literal) = (Vec::new(), false);
        for ((bank, item, part), spellings) in questions {
            let marker @ Marker { open, plain, .. } = &self.banks[bank];
            let (name, marking) = (plain.name(ItemId(item))?, marker.question(ItemId(item))?.marking);
            let place = if self.banks.len() > 1 { format!(" in {}", open.name) } else { String::new() };
            let is_gap = |bytes| Parts::decode(bytes).is_ok_and(|parts| parts.parts.len() > 1);
            let gap = matches!(marking, Marking::Parts(bytes) if is_gap(bytes))
                .then(|| format!(", gap {}", part + 1))
                .unwrap_or_default();
            lines.push(format!("\n  {}{gap}{place}: {}", quoted(name), commonest(marking, spellings)));
            is_literal |= matches!(marking, Marking::LiteralText { .. });
        }
        (!lines.is_empty()).then(|| Note::WrongTyped { lines: lines.concat(), is_literal })
    }
}

/// Spellings of one answer are counted together, under the commonest of them.
pub(super) fn commonest_first<'t>(marking: Marking<'_>, spellings: Spellings<'t>) -> Vec<(&'t str, usize)> {
    let mut spellings = Vec::from_iter(spellings);
    spellings.sort_by_key(|&(_, count)| Reverse(count));
    let mut answers = BTreeMap::new();
    for (text, count) in spellings {
        let value = number(text).filter(|_| matches!(marking, Marking::Number { .. }));
        let answer = value.map_or_else(|| marking.compared_form(text), |value| value.to_string());
        answers.entry(answer).or_insert((text, 0)).1 += count;
    }
    let mut answers = Vec::from_iter(answers.into_values());
    answers.sort_by_key(|&(_, count)| Reverse(count));
    answers
}

fn commonest(marking: Marking<'_>, spellings: Spellings<'_>) -> String {
    let answers = commonest_first(marking, spellings);
    let further = answers.len().saturating_sub(SHOWN_FOR_A_QUESTION);
    let shown = answers.iter().take(SHOWN_FOR_A_QUESTION).map(|(text, count)| format!("`{text}` ({count})"));
    shown.chain((further > 0).then(|| format!("and {further} more"))).collect::<Vec<_>>().join(", ")
}
