//! The kiosk's peak stack, from opening the bank to printing a result code.

use thetabox_firmware::board::Board;
use thetabox_firmware::console::Console;
use thetabox_firmware::kiosk;

use crate::Bench;

const PAINT: u32 = 0xA5C3_5A3C;
const PAINTED_WORDS: usize = 3 * 1024;
/// Leaves `measure`'s own frame alone.
const MARGIN_WORDS: usize = 64;

/// An examinee called `a`, who always answers A.
struct Scripted(bool);

impl Board for Scripted {
    fn send(&mut self, byte: u8) {
        core::hint::black_box(byte);
    }

    fn receive(&mut self) -> Option<u8> {
        self.0 = !self.0;
        core::hint::black_box(Some(if self.0 { b'a' } else { b'\r' }))
    }

    fn sleep(&mut self) {}

    fn microseconds(&mut self) -> u32 {
        0
    }

    fn random(&mut self) -> Option<[u8; 16]> {
        Some([1; 16])
    }
}

#[inline(never)]
fn sit(bank: &[u8]) {
    kiosk::sit(&mut Console::new(Scripted(false)), &kiosk::open(bank).unwrap()).unwrap();
}

#[inline(never)]
pub fn measure(bench: &mut Bench, bank: &[u8]) {
    let marker = 0_u32;
    let top = core::hint::black_box(&raw const marker).addr();
    let word = |depth: usize| core::ptr::with_exposed_provenance_mut::<u32>(top - 4 * depth);
    for depth in MARGIN_WORDS..PAINTED_WORDS {
        // SAFETY: this is RAM under the stack pointer, which no handler and no static uses.
        unsafe { word(depth).write_volatile(PAINT) };
    }
    sit(bank);
    // SAFETY: as above.
    let deepest =
        (MARGIN_WORDS..PAINTED_WORDS).rfind(|&depth| unsafe { word(depth).read_volatile() } != PAINT);
    writeln!(bench, "stack={}", 4 * deepest.unwrap());
}
