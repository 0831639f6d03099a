//! Written answers as they grow. The journal holds only what changed, so it grows with the typing and not the text.

use serde::{Deserialize, Serialize};

use crate::bank::CAN_WRITE;
use crate::encoding::Table;

/// The most bytes of UTF-8 in a character.
const WIDEST: usize = 4;
/// Each draft starts with its length in bytes.
const HEADER_LEN: usize = size_of::<u32>();
/// Stands for each character of an edit whose record was lost, so that the later edits land where they belong.
const UNKNOWN: &str = "\u{fffd}";

/// A change to a written answer: all between its first and last characters becomes `text`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit<'a> {
    /// The question's place among the written ones.
    pub place: u8,
    /// The number of characters kept at the start.
    pub before: u16,
    /// The number kept at the end.
    pub after: u16,
    /// What comes between them.
    pub text: &'a str,
}

impl<'a> Edit<'a> {
    /// The shortest edit that makes `new` of `old`, unless they are the same.
    pub(crate) fn between(place: u8, old: &str, new: &'a str) -> Option<Self> {
        let (mut gone, mut come, mut before, mut after) = (old, new, 0_u16, 0_u16);
        while let Some(first) = gone.chars().next()
            && let Some(rests) = gone.strip_prefix(first).zip(come.strip_prefix(first))
        {
            ((gone, come), before) = (rests, before.saturating_add(1));
        }
        while let Some(last) = gone.chars().next_back()
            && let Some(rests) = gone.strip_suffix(last).zip(come.strip_suffix(last))
        {
            ((gone, come), after) = (rests, after.saturating_add(1));
        }
        (!gone.is_empty() || !come.is_empty()).then_some(Self { place, before, after, text: come })
    }
}

/// One sitting's written answers, each with room for its limit.
pub(crate) struct Drafts<'b> {
    limits: Table<'b, u16>,
    bytes: &'b mut [u8],
}

impl<'b> Drafts<'b> {
    /// The most bytes in an answer with this limit.
    pub fn text_len(limit: u16) -> usize {
        WIDEST * usize::from(limit)
    }

    /// The bytes that answers with these limits need.
    #[inline(always)]
    pub fn len(limits: Table<'_, u16>) -> usize {
        if CAN_WRITE { limits.iter().map(|limit| HEADER_LEN + Self::text_len(limit)).sum() } else { 0 }
    }

    /// Takes empty drafts from the end of `buffer`, and returns the rest of it too.
    #[inline(always)]
    pub fn split_off(limits: Table<'b, u16>, buffer: &'b mut [u8]) -> (&'b mut [u8], Self) {
        if !CAN_WRITE {
            return (buffer, Self { limits, bytes: &mut [] });
        }
        let rest = buffer.len().saturating_sub(Self::len(limits));
        let (rest, bytes) = buffer.split_at_mut_checked(rest).unwrap_or_default();
        bytes.fill(0);
        (rest, Self { limits, bytes })
    }

    pub fn clear(&mut self) {
        self.bytes.fill(0);
    }

    pub fn text(&self, place: u8) -> &str {
        let read = || {
            let (length, room) = self.bytes.get(self.start(place)?..)?.split_first_chunk()?;
            core::str::from_utf8(room.get(..u32::from_le_bytes(*length) as usize)?).ok()
        };
        read().unwrap_or_default()
    }

    /// Passes over an edit that no kiosk makes: one past the limit, or of a question that the bank lacks.
    pub fn apply(&mut self, Edit { place, before, after, text }: Edit<'_>) -> Option<()> {
        let (limit, before, after) =
            (self.limits.get(place.into())?, usize::from(before), usize::from(after));
        if before + after + text.chars().count() > limit.into() {
            return None;
        }
        let old = self.text(place);
        let (mut kept, old_len) = (old.chars(), old.len());
        let lost_after = after.saturating_sub(kept.by_ref().rev().take(after).count());
        let tail_start = kept.as_str().len();
        let lost_before = before.saturating_sub(kept.by_ref().take(before).count());
        let head_len = tail_start.saturating_sub(kept.as_str().len());

        let unknown = |count| core::iter::repeat_n(UNKNOWN, count).flat_map(str::bytes);
        let middle = unknown(lost_before).chain(text.bytes()).chain(unknown(lost_after));
        let middle_len = UNKNOWN.len() * (lost_before + lost_after) + text.len();
        let (start, tail_len) = (self.start(place)?, old_len.saturating_sub(tail_start));
        let (length, room) = self.bytes.get_mut(start..)?.split_first_chunk_mut()?;
        let new_len = head_len + middle_len + tail_len;
        let changed = room.get_mut(head_len..old_len.max(new_len))?;
        // Two reversals move the tail, where `copy_within` has a path to a panic.
        reverse(changed.get_mut(..old_len.saturating_sub(head_len))?);
        let changed = changed.get_mut(..middle_len + tail_len)?;
        reverse(changed);
        changed.iter_mut().zip(middle).for_each(|(byte, new)| *byte = new);
        *length = (new_len as u32).to_le_bytes();
        Some(())
    }

    fn start(&self, place: u8) -> Option<usize> {
        let earlier = self.limits.slice(0..place.into()).filter(|_| usize::from(place) < self.limits.len());
        earlier.map(Self::len)
    }
}

/// `slice::reverse` would link a path to a panic.
fn reverse(bytes: &mut [u8]) {
    let mut bytes = bytes.iter_mut();
    while let (Some(first), Some(last)) = (bytes.next(), bytes.next_back()) {
        core::mem::swap(first, last);
    }
}

#[cfg(all(test, feature = "written"))]
mod tests {
    extern crate std;
    use std::string::String;
    use std::vec;

    use proptest::prelude::*;

    use super::{Drafts, Edit, Table};

    /// Two questions of eight characters each.
    const LIMITS: &[u8] = &[8, 0, 8, 0];

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn edits_rebuild_every_version(versions in prop::collection::vec((0..2_u8, "[ab語𠮷\n]{0,8}"), 0..12)) {
            let mut buffer = vec![7; Drafts::len(Table::new(LIMITS))];
            let (_, mut drafts) = Drafts::split_off(Table::new(LIMITS), &mut buffer);
            let mut expected = [String::new(), String::new()];
            for (place, text) in versions {
                if let Some(edit) = Edit::between(place, drafts.text(place), &text) {
                    prop_assert!(drafts.apply(edit).is_some());
                }
                expected[usize::from(place)] = text;
                prop_assert_eq!([drafts.text(0), drafts.text(1)], expected.each_ref());
            }
        }
    }

    #[test]
    fn a_lost_edit_leaves_a_gap_and_moves_nothing() {
        let mut buffer = [0; 72];
        let (_, mut drafts) = Drafts::split_off(Table::new(LIMITS), &mut buffer);
        for (old, new) in [("", "ab"), ("ab語d", "ab語def"), ("ab語def", "ab語dxef")] {
            drafts.apply(Edit::between(0, old, new).unwrap());
        }
        assert_eq!(drafts.text(0), "ab\u{fffd}\u{fffd}xef");
        assert_eq!(drafts.apply(Edit { place: 0, before: 7, after: 0, text: "yz" }), None);
        assert_eq!(drafts.apply(Edit { place: 2, before: 0, after: 0, text: "y" }), None);
    }
}
