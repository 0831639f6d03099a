//! A key as an examinee is told it. Options are shuffled, so it names them by their content, and its signs need no
//! translation.

use thetabox_core::Arrangement;

use super::composite::percent;
use super::{Composite, FULL_CREDIT, Part, PartKey, TypedKey};
use crate::content::{Content, Node, Role};

/// A range that reaches this far has no end on that side.
const ENDLESS: f64 = 1e15;
/// A range is told as a value and its tolerance if that is at most this share of the value.
const WIDEST_TOLERANCE: f64 = 0.1001;

impl Composite {
    /// The best answer, and then any that earn less. A question in parts has a line for each.
    pub(crate) fn in_words(&self) -> Content {
        let list = |role, lines: Vec<Vec<Node>>| {
            let item = |line| Node::Group(Role::ListItem, Content::new(line).nodes().into());
            vec![Node::Group(role, lines.into_iter().map(item).collect())]
        };
        let row = |part: &Part| [part.prompt.nodes(), &[Node::Text(" — ".into())], &part.in_words()].concat();
        Content::new(match (self.arrangement, &self.parts[..]) {
            (Arrangement::Single, [only]) if only.takes_several() => list(Role::BulletedList, only.answers()),
            (Arrangement::Single | Arrangement::Gaps, [only]) => only.in_words(),
            (Arrangement::Match, rows) => list(Role::BulletedList, rows.iter().map(row).collect()),
            (_, parts) => list(
                Role::NumberedList { numerals: '1', start: 1 },
                parts.iter().map(Part::in_words).collect(),
            ),
        })
    }
}

impl Part {
    fn takes_several(&self) -> bool {
        self.options().is_some_and(|list| list.most > 1)
    }

    fn in_words(&self) -> Vec<Node> {
        let answers = self.answers();
        let has_slash =
            answers.iter().flatten().any(|node| matches!(node, Node::Text(text) if text.contains('/')));
        let between = match () {
            () if self.takes_several() => " + ",
            () if has_slash => " | ",
            () => " / ",
        };
        answers.join(&Node::Text(between.into()))
    }

    /// Each answer that earns something, the best first.
    fn answers(&self) -> Vec<Vec<Node>> {
        let mut answers: Vec<(Content, i32)> = match &self.key {
            PartKey::Options(list) if list.most > 1 => {
                list.right().into_iter().map(|right| (list.options[right].clone(), FULL_CREDIT)).collect()
            }
            PartKey::Options(list) => {
                list.options.iter().cloned().zip(list.credits.iter().copied()).collect()
            }
            PartKey::Typed(keys) => {
                let each =
                    keys.iter().flat_map(|(key, credit)| key.singly().into_iter().map(|key| (key, *credit)));
                each.map(|(key, credit)| (key.in_words().into(), credit)).collect()
            }
        };
        answers.retain(|&(_, credit)| credit > 0);
        answers.sort_by_key(|&(_, credit)| -credit);
        let with_share = |(answer, credit): (Content, i32)| {
            let share = (credit < FULL_CREDIT).then(|| Node::Text(format!(" ({:.0}%)", percent(credit))));
            answer.nodes().iter().cloned().chain(share).collect()
        };
        answers.into_iter().map(with_share).collect()
    }
}

impl TypedKey {
    fn in_words(&self) -> String {
        match self {
            Self::Text { accepted, .. } => accepted.clone(),
            Self::Pattern { pattern, .. } => {
                pattern.split("\\*").map(|piece| piece.replace('*', "…")).collect::<Vec<_>>().join("*")
            }
            Self::Number { low, high } => {
                let Some(range) = self.range().filter(|_| low != high) else { return low.clone() };
                let ([least, most], middle) = (range.ends(), range.with_tolerance());
                match middle.split_once(':') {
                    _ if most == ENDLESS => format!("≥ {low}"),
                    _ if least == -ENDLESS => format!("≤ {high}"),
                    Some((value, tolerance)) if most - least <= WIDEST_TOLERANCE * (most + least).abs() => {
                        let is_padded = range.denominator > 1;
                        let trimmed = tolerance.trim_end_matches('0').trim_end_matches('.');
                        format!("{value} ± {}", if is_padded { trimmed } else { tolerance })
                    }
                    _ => format!("{low} … {high}"),
                }
            }
        }
    }
}
