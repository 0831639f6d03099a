//! Measures the core on an emulated board.

#![no_std]
#![no_main]

mod bench;
mod examinee;
mod plain_scan;
mod steps;

use bench::counted;
use thetabox_firmware::board::{Hardware, Image, entry};
use thetabox_firmware::boot;
use thetabox_firmware::capacity::Session;
use thetabox_firmware::console::Console;

#[entry]
fn main() -> ! {
    let bench = &mut Console::new(Hardware::start());
    let bytes = Image::find().unwrap().bank;
    writeln!(bench, "session bytes={}", size_of::<Session<'_>>());
    writeln!(
        bench,
        "small session bytes={}",
        size_of::<thetabox_core::session!('_, questions: 60, items: 1024, width: 64)>()
    );
    let (bank, instructions) = counted(bench, || boot::open(bytes).unwrap());
    writeln!(bench, "open={instructions}");
    steps::measure(bench, &bank);
    steps::measure_final_scores(bench, &bank);
    semihosting::process::exit(0)
}
