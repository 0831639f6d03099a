//! A set of items in one bit each.

use crate::ItemId;

/// The `ITEM_WORDS` that a [`Session`](crate::Session) needs for banks of up to `items` items.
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
    pub fn contains(&self, item: ItemId) -> bool {
        self.0.get(item.index() / 32).is_some_and(|word| word >> (item.0 % 32) & 1 == 1)
    }
}
