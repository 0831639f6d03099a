//! Every random draw of a sitting, as a hash of its id.
//!
//! A draw depends on what it is for, and not on the draws before it, so a resumed sitting repeats them all.

use super::SittingId;
use crate::ItemId;
use crate::bank::MAX_OPTIONS;

#[derive(Debug, Clone, Copy)]
pub(super) enum Purpose {
    Admission,
    Randomesque,
    PretestPlace,
    PretestItem,
    OptionOrder,
    FormPlace,
    FormDraw,
    PretestOnPassage,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Chance([u32; 2]);

impl Chance {
    pub fn of(sitting: SittingId) -> Self {
        let words = sitting.0.as_chunks().0;
        let absorb = |state: u32, word: &[u8; 4]| mix(state ^ u32::from_le_bytes(*word));
        Self([0x9e37_79b9, 0x7f4a_7c15].map(|start| words.iter().fold(start, absorb)))
    }

    /// Draws of the same sitting that are unrelated to these.
    #[cfg(feature = "parts")]
    pub fn salted(self, salt: u32) -> Self {
        Self(self.0.map(|word| mix(word ^ mix(salt))))
    }

    /// A uniform draw from 0 to 65,535. `index` is below 2²⁴.
    #[inline]
    pub fn draw(self, purpose: Purpose, index: u32) -> u32 {
        let [first, second] = self.0;
        mix(mix(first ^ ((purpose as u32) << 24 | index)) ^ second) >> 16
    }

    /// The draw that exposure control holds against an item's admission.
    #[inline]
    pub fn admission(self, item: ItemId) -> u32 {
        self.draw(Purpose::Admission, item.0.into())
    }

    /// A uniform draw from 0 to `count` − 1.
    #[inline]
    pub fn below(self, purpose: Purpose, index: u32, count: u16) -> u16 {
        ((self.draw(purpose, index) * u32::from(count)) >> 16) as u16
    }

    /// Fisher and Yates's shuffle. No option crosses a fixed one, so "all of the above" keeps its meaning.
    pub fn option_order(self, item: ItemId, count: usize, fixed: u32) -> heapless::Vec<u8, MAX_OPTIONS> {
        let mut order = heapless::Vec::new();
        let mut first_free = 0;
        for option in 0..count as u16 {
            let place = if fixed >> option & 1 == 1 {
                first_free = option + 1;
                option
            } else {
                let index = u32::from(item.0) << 8 | u32::from(option);
                first_free + self.below(Purpose::OptionOrder, index, option - first_free + 1)
            };
            let displaced =
                order.get_mut(usize::from(place)).map(|held| core::mem::replace(held, option as u8));
            let _ = order.push(displaced.unwrap_or(option as u8));
        }
        order
    }
}

/// MurmurHash3's finaliser, whose 32-bit multiplications are single instructions on a Cortex-M0.
#[inline]
fn mix(mut x: u32) -> u32 {
    x = (x ^ x >> 16).wrapping_mul(0x85eb_ca6b);
    x = (x ^ x >> 13).wrapping_mul(0xc2b2_ae35);
    x ^ x >> 16
}
