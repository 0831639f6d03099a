//! Only starts the board. Its size is taken from the other programs'.

#![no_std]
#![no_main]

mod sized;

use thetabox_firmware::board::{self, entry};

#[entry]
fn main() -> ! {
    board::halt()
}
