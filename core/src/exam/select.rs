//! Finds the most informative items without looking at most of the bank.

use super::item_set::ItemBits;
use crate::ItemId;
use crate::bank::{Band, BankLayout, ItemRecord, Rules};
use crate::encoding::Record;

/// Widens the bounds past any rounding error, so that pruning never changes the choice.
const SLACK: f32 = 1.0001;

/// The best few items offered so far, best first; among equals, the first in the bank.
pub(super) struct Shortlist {
    /// Merits are never negative, so their bits are in the same order, and compare without an FPU.
    entries: heapless::Vec<(u32, ItemId), { Rules::SHORTLIST }>,
    room: usize,
}

impl Shortlist {
    #[inline]
    pub fn new(room: usize) -> Self {
        Self { entries: heapless::Vec::new(), room: room.min(Rules::SHORTLIST) }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The best item has rank 0.
    #[inline]
    pub fn item(&self, rank: usize) -> Option<ItemId> {
        self.entries.get(rank).map(|&(_, item)| item)
    }

    /// The sum of the merits.
    pub fn total(&self) -> f32 {
        self.entries.iter().map(|&(merit, _)| f32::from_bits(merit)).sum()
    }

    /// Keeps `item` if it is among the best. Returns the merit that later offers must reach, if that has changed.
    #[inline]
    pub fn offer(&mut self, merit: f32, item: ItemId) -> Option<f32> {
        let mut carried = (merit.abs().to_bits(), item);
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
        self.entries.last().filter(|_| self.entries.len() == self.room).map(|last| f32::from_bits(last.0))
    }
}

type Row = [u8; ItemRecord::WIDTH];

/// A search for the items that have the most information at `theta`.
pub(super) struct Search<'s> {
    bank: &'s BankLayout<'s>,
    theta: f32,
    closed: ItemBits<'s>,
    allows: Option<&'s dyn Fn(ItemId) -> bool>,
    best: &'s mut Shortlist,
    variance_to_beat: f32,
}

impl<'s> Search<'s> {
    /// A search among the items that are not `closed`, and that `allows` lets through, if it is given.
    #[inline]
    pub fn new(
        bank: &'s BankLayout<'s>,
        theta: f32,
        closed: ItemBits<'s>,
        allows: Option<&'s dyn Fn(ItemId) -> bool>,
        best: &'s mut Shortlist,
    ) -> Self {
        Self { bank, theta, closed, allows, best, variance_to_beat: f32::INFINITY }
    }

    /// Fills the shortlist.
    #[inline(never)]
    pub fn run(&mut self) {
        let (all, mut start) = (self.bank.items.rows(), 0);
        for band in self.bank.bands.iter() {
            let Some(rows) = all.get(start..band.end.into()) else { break };
            if band.least_variance > self.variance_to_beat {
                break;
            }
            self.walk(rows, start, &band);
            start = band.end.into();
        }
    }

    /// Goes up and then down from θ through a band, whose first item is `start`, until nothing farther could win.
    #[inline(never)]
    fn walk(&mut self, rows: &[Row], start: usize, band: &Band) {
        let (theta, closed, Band { least_variance, falloff, .. }) = (self.theta, self.closed, *band);
        let middle = start + rows.partition_point(|row| decode(row).difficulty < theta);
        let (mut from, mut direction) = (middle, 1);
        loop {
            for index in closed.absent(from, direction) {
                let Some(row) = rows.get(index.wrapping_sub(start)) else { break };
                let item = ItemId(index as u16);
                if self.allows.is_some_and(|allows| !allows(item)) {
                    continue;
                }
                let record = decode(row);
                let squared_distance = (theta - record.difficulty) * (theta - record.difficulty);
                if least_variance + falloff * squared_distance > self.variance_to_beat {
                    break;
                }
                if self.could_win(record, squared_distance) || self.has_steps(item) {
                    self.weigh(item);
                }
            }
            if direction < 0 {
                return;
            }
            (from, direction) = (middle.wrapping_sub(1), -1);
        }
    }

    /// A right/wrong item has at most `a² / (2 + 2 cosh z)`. The first terms of cosh's series rule
    /// most items out without calling `exp`.
    #[inline(always)]
    fn could_win(&self, record: ItemRecord, squared_distance: f32) -> bool {
        let squared_slope = record.discrimination * record.discrimination;
        let z2 = squared_slope * squared_distance;
        4.0 + z2 * (1.0 + z2 * (1.0 / 12.0)) <= squared_slope * self.variance_to_beat
    }

    #[inline(always)]
    fn has_steps(&self, item: ItemId) -> bool {
        !self.bank.steps.is_empty() && self.bank.shapes.get(item.index()).is_some_and(|shape| shape.steps > 0)
    }

    #[inline(never)]
    fn weigh(&mut self, item: ItemId) {
        if let Some(curve) = self.bank.curve(item.index())
            && let Some(least) = self.best.offer(curve.information(self.theta), item)
        {
            self.variance_to_beat = SLACK / least;
        }
    }
}

#[inline(always)]
fn decode(row: &Row) -> ItemRecord {
    ItemRecord::take(&mut row.as_slice()).unwrap_or_default()
}
