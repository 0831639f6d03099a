//! A small change to a sentence, which may undo a typo.

use std::ops::Range;

use super::kana::look_alikes;
use crate::characters::difference;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    Insert,
    Delete,
    Undouble,
    Swap,
    Replace,
    ReplaceParticle,
    ReplaceLookAlike,
    Respell,
}

impl Operation {
    pub const COUNT: usize = Self::Respell as usize + 1;

    /// The gain, in nats, that such an edit often has by chance. Any deletion leaves less to be surprised at.
    pub fn handicap(self, removed: usize) -> f32 {
        match self {
            Self::Insert | Self::Undouble => -0.5,
            Self::ReplaceParticle | Self::ReplaceLookAlike => 2.0,
            Self::Swap | Self::Respell => 3.0,
            Self::Replace => 4.5,
            Self::Delete => 3.5 * removed as f32,
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Edit {
    pub operation: Operation,
    pub range: Range<usize>,
    pub replacement: Vec<char>,
}

impl Edit {
    /// The slip of one kana, or of two in their order, by which `meant` was `typed` at `offset` in a text.
    pub fn between(typed: &[char], meant: &[char], offset: usize) -> Option<Self> {
        let (start, removed, replacement) = difference(typed, meant);
        let operation = match (removed, replacement) {
            ([], [_]) => Operation::Insert,
            ([_], []) if typed[..start].ends_with(removed) => Operation::Undouble,
            ([_], []) => Operation::Delete,
            (&[old], &[new]) if look_alikes(old).contains(&new) => Operation::ReplaceLookAlike,
            ([_], [_]) => Operation::Replace,
            ([a, b], [c, d]) if (a, b) == (d, c) => Operation::Swap,
            _ => return None,
        };
        let range = offset + start..offset + start + removed.len();
        Some(Self { operation, range, replacement: replacement.to_vec() })
    }

    pub fn apply(&self, text: &[char]) -> Vec<char> {
        [&text[..self.range.start], &self.replacement, &text[self.range.end..]].concat()
    }

    /// The characters between this edit and `range`.
    pub fn distance(&self, range: &Range<usize>) -> usize {
        self.range.start.saturating_sub(range.end).max(range.start.saturating_sub(self.range.end))
    }
}
