//! Measures the core on an emulated board.

#![no_std]
#![no_main]

mod bench;
mod plain_scan;
mod steps;

use bench::{Bench, counted};
use thetabox_firmware::board::{self, Hardware, entry};
use thetabox_firmware::console::Console;
use thetabox_firmware::kiosk;

#[entry]
fn main() -> ! {
    let bench = &mut Console::new(Hardware::start());
    let bytes = board::flashed_bank().unwrap();
    writeln!(bench, "session bytes={}", size_of::<kiosk::Session<'_>>());
    writeln!(bench, "small session bytes={}", size_of::<thetabox_core::Session<'_, 60, 32>>());
    let (bank, instructions) = counted(bench, || kiosk::open(bytes).unwrap());
    writeln!(bench, "open={instructions}");
    steps::measure(bench, &bank);
    semihosting::process::exit(0)
}
