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

    #[inline(always)]
    pub fn contains(self, item: ItemId) -> bool {
        self.0.get(item.index() / 32).is_some_and(|word| word >> (item.0 % 32) & 1 == 1)
    }
}
