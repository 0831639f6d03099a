//! Opens a bank and runs a session, with no text and no result code. It is built only to be measured.

#![no_std]
#![no_main]

use core::hint::black_box;

use thetabox_core::{Bank, Error, Outcome, SittingId, Step};
use thetabox_firmware::board::{self, entry};
use thetabox_firmware::kiosk::Session;

fn exam() -> Result<Outcome, Error> {
    let bank = Bank::open(black_box(&[]))?;
    let mut session = Session::start(&bank, black_box(SittingId([0; 16])))?;
    while let Step::Ask(_) = black_box(session.step()) {
        session.mark(black_box(0))?;
    }
    session.outcome()
}

#[entry]
fn main() -> ! {
    black_box(&exam());
    board::halt()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    board::halt()
}
