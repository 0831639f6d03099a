//! Which items share a passage.

use super::{Bank, ItemId, Section};
use crate::encoding::Table;

impl Bank<'_> {
    /// The number of the passage that an item is about.
    #[doc(hidden)]
    pub fn passage_of(&self, item: ItemId) -> Option<u16> {
        Table::new(self.section(Section::PASSAGES)?).get(item.index()).filter(|&passage| passage != u16::MAX)
    }
}
