//! Opens a bank, selects items, and concludes by any of the four methods. It is built only to be sized.

#![no_std]
#![no_main]

mod sized;

use core::hint::black_box;

use thetabox_firmware::board::{self, entry};

#[entry]
fn main() -> ! {
    let bank = thetabox_core::Bank::open(black_box(&[]));
    black_box(&bank.and_then(|bank| sized::sit(&bank, |session| session.outcome())));
    board::halt()
}
