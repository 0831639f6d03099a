//! Selects items and estimates by EAP. It is built only to be sized.

#![no_std]
#![no_main]

mod sized;

use core::hint::black_box;

use thetabox_firmware::board::{self, entry};

#[entry]
fn main() -> ! {
    black_box(&sized::unseen_bank().and_then(|bank| sized::sit(bank, |_| ())));
    board::halt()
}
