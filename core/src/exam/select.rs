//! Finds the most informative items without looking at most of the bank.

use crate::bank::layout::partition_point;
use crate::format::{BankLayout, ItemRecord};
use crate::{ItemId, Rules};

/// Widens the bounds past any rounding error, so that pruning never changes the choice.
const SLACK: f32 = 1.0001;

/// The best few items offered so far, best first; among equals, the first in the bank.
pub(super) struct Shortlist {
    entries: heapless::Vec<(f32, ItemId), { Rules::SHORTLIST }>,
    room: usize,
}

impl Shortlist {
    #[inline]
    pub fn new(room: usize) -> Self {
        Self { entries: heapless::Vec::new(), room: room.min(Rules::SHORTLIST) }
    }

    #[inline]
    pub fn entries(&self) -> &[(f32, ItemId)] {
        &self.entries
    }

    /// Returns the merit that later offers must reach, if this one changed it.
    #[inline]
    pub fn offer(&mut self, merit: f32, item: ItemId) -> Option<f32> {
        let mut carried = (merit, item);
        for entry in &mut self.entries {
            if carried.0 > entry.0 || (carried.0 == entry.0 && carried.1 < entry.1) {
                core::mem::swap(entry, &mut carried);
            }
        }
        if self.entries.len() < self.room {
            let _ = self.entries.push(carried);
        } else if carried.1 == item {
            return None;
        }
        self.entries.last().filter(|_| self.entries.len() == self.room).map(|last| last.0)
    }
}

/// Fills `best` with the open items that have the most information at `theta`.
pub(super) fn most_informative(
    bank: &BankLayout<'_>,
    theta: f32,
    best: &mut Shortlist,
    is_open: impl Fn(ItemId) -> bool,
) {
    let mut variance_to_beat = f32::INFINITY;
    let mut start = 0;
    let has_steps =
        |item: ItemId| !bank.steps.is_empty() && bank.shapes.get(item.index()).is_some_and(|it| it.steps > 0);
    for band in bank.bands.iter() {
        if band.least_variance > variance_to_beat {
            break;
        }
        let end = usize::from(band.end);
        let difficulty = |item: usize| bank.items.get(item).map(|record| record.difficulty);
        let middle = partition_point(start..end, |item| difficulty(item).is_some_and(|b| b < theta));
        for (mut index, direction) in [(middle, 1), (middle.wrapping_sub(1), -1)] {
            while (start..end).contains(&index)
                && let Some(record) = bank.items.get(index)
            {
                let item = ItemId(index as u16);
                index = index.wrapping_add_signed(direction);
                if !is_open(item) {
                    continue;
                }
                let squared_distance = (theta - record.difficulty) * (theta - record.difficulty);
                if band.least_variance + band.falloff * squared_distance > variance_to_beat {
                    break;
                }
                if (could_win(record, squared_distance, variance_to_beat) || has_steps(item))
                    && let Some(least) = weigh(bank, item, theta, best)
                {
                    variance_to_beat = SLACK / least;
                }
            }
        }
        start = end;
    }
}

/// A right/wrong item has at most `a² / (2 + 2 cosh z)`. The start of cosh's series spares most an `exp`.
#[inline]
fn could_win(record: ItemRecord, squared_distance: f32, variance_to_beat: f32) -> bool {
    let squared_slope = record.discrimination * record.discrimination;
    let z2 = squared_slope * squared_distance;
    4.0 + z2 * (1.0 + z2 * (1.0 / 12.0)) <= squared_slope * variance_to_beat
}

#[inline(never)]
fn weigh(bank: &BankLayout<'_>, item: ItemId, theta: f32, best: &mut Shortlist) -> Option<f32> {
    best.offer(bank.curve(item.index())?.information(theta), item)
}
