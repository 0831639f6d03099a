//! A set of items in one bit each.

use crate::ItemId;

/// The 32-bit words that hold a bit for each of `items` items.
///
/// Stable Rust cannot divide a const generic, so [`session!`](crate::session!) and [`kiosk!`](crate::kiosk!) call this.
pub const fn words_for_items(items: usize) -> usize {
    items.div_ceil(u32::BITS as usize)
}

#[derive(Debug, Clone)]
pub(super) struct ItemSet<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> ItemSet<WORDS> {
    pub const CAPACITY: usize = WORDS * u32::BITS as usize;
    pub const EMPTY: Self = Self([0; WORDS]);

    pub fn insert(&mut self, item: ItemId) {
        if let Some(word) = self.0.get_mut(item.index() / 32) {
            *word |= 1 << (item.0 % 32);
        }
    }

    #[inline]
    pub fn view(&self) -> ItemBits<'_> {
        ItemBits(&self.0)
    }
}

/// An [`ItemSet`] of any capacity, so that one copy of the selection's code serves them all.
#[derive(Clone, Copy)]
pub(super) struct ItemBits<'s>(&'s [u32]);

impl ItemBits<'_> {
    /// The positions that are not in the set, going from `from` in a `direction` of 1 or −1.
    #[inline(always)]
    pub fn absent(self, mut from: usize, direction: isize) -> impl Iterator<Item = usize> + Clone {
        // The highest bit of `ahead` stands for position `origin`, and each lower one for a step farther.
        let (mut ahead, mut origin) = (0_u32, from);
        core::iter::from_fn(move || {
            while ahead == 0 {
                let (absent, place) = (!self.0.get(from / 32)?, from % 32);
                origin = from;
                (ahead, from) = if direction > 0 {
                    (absent.reverse_bits() << place, from - place + 32)
                } else {
                    (absent << (31 - place), (from - place).wrapping_sub(1))
                };
            }
            let steps = ahead.leading_zeros();
            ahead ^= 1 << 31 >> steps;
            Some(origin.wrapping_add_signed(steps as isize * direction))
        })
    }

    /// The number of positions under `end` that are not in the set.
    pub fn count_absent(self, end: usize) -> usize {
        let within =
            |(word, start): (&u32, usize)| (!word << 32_usize.saturating_sub(end - start)).count_ones();
        self.0.iter().zip((0..end).step_by(32)).map(within).sum::<u32>() as usize
    }

    /// The position that is not in the set, and has `rank` such before it.
    pub fn nth_absent(self, mut rank: usize) -> Option<usize> {
        for (word, start) in self.0.iter().zip((0..).step_by(32)) {
            match rank.checked_sub(word.count_zeros() as usize) {
                Some(rest) => rank = rest,
                None => return self.absent(start, 1).nth(rank),
            }
        }
        None
    }

    #[inline(always)]
    pub fn contains(self, item: ItemId) -> bool {
        self.0.get(item.index() / 32).is_some_and(|word| word >> (item.0 % 32) & 1 == 1)
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::ItemBits;

    #[test]
    fn counting_by_words_agrees_with_counting_by_bits() {
        let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        proptest!(config, |(words: [u32; 3], end in 0..=96_usize)| {
            let absent = (0..96).filter(|at| words[at / 32] >> (at % 32) & 1 == 0);
            prop_assert_eq!(ItemBits(&words).count_absent(end), absent.clone().filter(|&at| at < end).count());
            prop_assert_eq!(ItemBits(&words).nth_absent(end), absent.clone().nth(end));
        });
    }
}
