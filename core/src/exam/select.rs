//! Finds the most informative items without looking at most of the bank.

use crate::bank::layout::partition_point;
use crate::format::{Band, BankLayout, ItemRecord};
use crate::{ItemId, Rules};

/// Widens the bounds past any rounding error, so that pruning never changes the choice.
const SLACK: f32 = 1.0001;

/// The best few items offered so far, best first; among equals, the first in the bank.
pub(super) struct Shortlist {
    entries: heapless::Vec<(f32, ItemId), { Rules::SHORTLIST }>,
    room: usize,
}

impl Shortlist {
    pub fn new(room: usize) -> Self {
        Self { entries: heapless::Vec::new(), room: room.min(Rules::SHORTLIST) }
    }

    pub fn entries(&self) -> &[(f32, ItemId)] {
        &self.entries
    }

    /// Returns the merit that later offers must reach, if this one changed it.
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
    let mut search = Search { bank, theta, is_open, best, variance_to_beat: f32::INFINITY };
    let mut start = 0;
    for band in bank.bands.iter() {
        if band.least_variance > search.variance_to_beat {
            break;
        }
        let end = usize::from(band.end);
        let middle = partition_point(start..end, |item| {
            bank.items.get(item).is_some_and(|record| record.difficulty < theta)
        });
        // Alternating sides finds a good item early, which shortens both walks.
        let (mut below, mut above) = ((start..middle).rev(), middle..end);
        let (mut down, mut up) = (true, true);
        while down || up {
            up = up && above.next().is_some_and(|item| search.visit(ItemId(item as u16), &band));
            down = down && below.next().is_some_and(|item| search.visit(ItemId(item as u16), &band));
        }
        start = end;
    }
}

struct Search<'s, F> {
    bank: &'s BankLayout<'s>,
    theta: f32,
    is_open: F,
    best: &'s mut Shortlist,
    variance_to_beat: f32,
}

impl<F: Fn(ItemId) -> bool> Search<'_, F> {
    /// Returns whether an item of the band that is farther from θ could still win.
    #[inline]
    fn visit(&mut self, item: ItemId, band: &Band) -> bool {
        if !(self.is_open)(item) {
            return true;
        }
        let Some(record) = self.bank.items.get(item.index()) else { return false };
        let squared_distance = (self.theta - record.difficulty) * (self.theta - record.difficulty);
        if band.least_variance + band.falloff * squared_distance > self.variance_to_beat {
            return false;
        }
        if self.could_win(record, squared_distance) {
            self.weigh(item);
        }
        true
    }

    /// A right/wrong item has at most `a² / (2 + 2 cosh z)`. The start of cosh's series spares most an `exp`.
    #[inline]
    fn could_win(&self, record: ItemRecord, squared_distance: f32) -> bool {
        let squared_slope = record.discrimination * record.discrimination;
        let z2 = squared_slope * squared_distance;
        record.steps > 0 || 4.0 + z2 * (1.0 + z2 * (1.0 / 12.0)) <= squared_slope * self.variance_to_beat
    }

    #[inline(never)]
    fn weigh(&mut self, item: ItemId) {
        let Some(record) = self.bank.items.get(item.index()) else { return };
        if let Some(least) = self.best.offer(self.bank.curve(record).information(self.theta), item) {
            self.variance_to_beat = SLACK / least;
        }
    }
}
