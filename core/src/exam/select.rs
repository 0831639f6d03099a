//! Finds the most informative item without looking at most of the bank.

use crate::ItemId;
use crate::format::{Band, BankLayout};

/// Widens the bands' bounds past any rounding error, so that pruning never changes the choice.
const SLACK: f32 = 1.0001;

/// The open item with the most information at `theta`; among equals, the first in the bank.
pub(super) fn most_informative(
    bank: &BankLayout<'_>,
    theta: f32,
    is_open: impl Fn(ItemId) -> bool,
) -> Option<ItemId> {
    let mut search = Search { bank, theta, is_open, best: None, most: -1.0, variance_to_beat: f32::INFINITY };
    let mut start = 0;
    for band in bank.bands.iter() {
        if band.least_variance > search.variance_to_beat {
            break;
        }
        let middle = first_at_or_above(bank, start, band.end, theta);
        // Alternating sides finds a good item early, which shortens both walks.
        let (mut below, mut above) = ((start..middle).rev(), middle..band.end);
        let (mut down, mut up) = (true, true);
        while down || up {
            up = up && above.next().is_some_and(|item| search.visit(ItemId(item), &band));
            down = down && below.next().is_some_and(|item| search.visit(ItemId(item), &band));
        }
        start = band.end;
    }
    search.best
}

struct Search<'s, F> {
    bank: &'s BankLayout<'s>,
    theta: f32,
    is_open: F,
    best: Option<ItemId>,
    most: f32,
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
        let distance = self.theta - record.difficulty;
        if band.least_variance + band.falloff * distance * distance > self.variance_to_beat {
            return false;
        }
        let information = self.bank.curve(record).information(self.theta);
        if information > self.most || (information == self.most && Some(item) < self.best) {
            (self.best, self.most, self.variance_to_beat) = (Some(item), information, SLACK / information);
        }
        true
    }
}

fn first_at_or_above(bank: &BankLayout<'_>, mut low: u16, mut high: u16, theta: f32) -> u16 {
    while low < high {
        let middle = low.midpoint(high);
        if bank.items.get(middle.into()).is_some_and(|record| record.difficulty < theta) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}
