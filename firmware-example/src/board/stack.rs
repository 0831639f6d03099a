//! Finds how deep the stack has been, from how much of a pattern it has left alone.

use core::ptr::with_exposed_provenance_mut;

const PAINT: u32 = 0xA5C3_5A3C;
/// Painting stops this far below the stack pointer, so that [`paint`] does not overwrite its own frame.
const MARGIN_BYTES: usize = 64;

// The runtime's linker script gives the stack all RAM between these.
unsafe extern "C" {
    static __sheap: u32;
    static _stack_start: u32;
}

/// Fills the stack that is not yet in use.
#[inline(never)]
pub fn paint() {
    let marker = 0_u32;
    let in_use = core::hint::black_box(&raw const marker).addr() - MARGIN_BYTES;
    let mut word = with_exposed_provenance_mut::<u32>((&raw const __sheap).addr());
    while word.addr() < in_use {
        // SAFETY: this is RAM under the stack pointer, which no handler and no static uses.
        unsafe { word.write_volatile(PAINT) };
        word = word.wrapping_add(1);
    }
}

/// The most bytes in use since [`paint`], and the bytes that there are.
pub fn peak() -> (usize, usize) {
    let (bottom, top) = ((&raw const __sheap).addr(), (&raw const _stack_start).addr());
    let mut word = with_exposed_provenance_mut::<u32>(bottom);
    // SAFETY: this is RAM, and the search ends at this function's frame at the latest.
    while unsafe { word.read_volatile() } == PAINT {
        word = word.wrapping_add(1);
    }
    (top - word.addr(), top - bottom)
}
