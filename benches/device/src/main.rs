//! Measures the core on an emulated board, and prints one `name=value` a line for `benches/run device`.

#![no_std]
#![no_main]

mod functions;
mod plain_scan;
mod stack;
mod steps;

use core::hint::black_box;

use thetabox_firmware::board::{self, Board, Hardware, entry};
use thetabox_firmware::console::Console;
use thetabox_firmware::kiosk;

type Bench = Console<Hardware>;

/// The result of `work`, and the instructions that it took.
fn counted<T>(bench: &mut Bench, work: impl FnOnce() -> T) -> (T, u32) {
    let start = bench.board.microseconds();
    let result = black_box(black_box(work)());
    let microseconds = bench.board.microseconds().wrapping_sub(start);
    (result, (u64::from(microseconds) * 1000 / 1024) as u32)
}

#[entry]
fn main() -> ! {
    let bench = &mut Console::new(Hardware::start());
    let bytes = board::flashed_bank().unwrap();
    stack::measure(bench, bytes);
    writeln!(bench, "session bytes={}", size_of::<kiosk::Session<'_>>());
    writeln!(bench, "small session bytes={}", size_of::<thetabox_core::Session<'_, 60, 32>>());
    functions::measure(bench);
    let (bank, instructions) = counted(bench, || kiosk::open(bytes).unwrap());
    writeln!(bench, "open={instructions}");
    steps::measure(bench, &bank);
    semihosting::process::exit(0)
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    writeln!(Console::new(Hardware::start()), "{info}");
    board::halt()
}
