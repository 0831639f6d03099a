//! The kiosk's peak stack, from opening the bank to printing a result code.
//!
//! The kiosk all but fills a micro:bit, so this is a program of its own, and it formats no error.

#![no_std]
#![no_main]

use thetabox_firmware::board::{self, Board, Hardware, entry};
use thetabox_firmware::console::Console;
use thetabox_firmware::kiosk;

const PAINT: u32 = 0xA5C3_5A3C;
/// Leaves `measure`'s own frame alone.
const MARGIN_WORDS: usize = 64;

unsafe extern "C" {
    /// The lowest address that the linker script leaves to the stack.
    static _stack_end: u32;
}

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
    let sat =
        kiosk::open(bank).is_ok_and(|bank| kiosk::sit(&mut Console::new(Scripted(false)), &bank).is_ok());
    assert!(sat);
}

#[inline(never)]
fn measure(bench: &mut Console<Hardware>, bank: &[u8]) {
    let marker = 0_u32;
    let top = core::hint::black_box(&raw const marker).addr();
    let words = (top - (&raw const _stack_end).addr()) / 4;
    let word = |depth: usize| core::ptr::with_exposed_provenance_mut::<u32>(top - 4 * depth);
    for depth in MARGIN_WORDS..words {
        // SAFETY: this is RAM under the stack pointer, which no handler and no static uses.
        unsafe { word(depth).write_volatile(PAINT) };
    }
    sit(bank);
    // SAFETY: as above.
    let deepest = (MARGIN_WORDS..words).rfind(|&depth| unsafe { word(depth).read_volatile() } != PAINT);
    writeln!(bench, "stack={}", 4 * deepest.unwrap());
}

#[entry]
fn main() -> ! {
    measure(&mut Console::new(Hardware::start()), board::flashed_bank().unwrap_or_default());
    semihosting::process::exit(0)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    board::halt()
}
