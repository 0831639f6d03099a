//! What the measuring programs share. Each prints one `name=value` a line for `benches/run device`.

use core::hint::black_box;

use thetabox_firmware::board::{self, Board, Hardware};
use thetabox_firmware::console::Console;

pub type Bench = Console;

/// The result of `work`, and the instructions that it took.
pub fn counted<T>(bench: &mut Bench, work: impl FnOnce() -> T) -> (T, u32) {
    let start = bench.board.microseconds();
    let result = black_box(black_box(work)());
    let microseconds = bench.board.microseconds().wrapping_sub(start);
    (result, (u64::from(microseconds) * 1000 / 1024) as u32)
}

/// It prints no message, because the micro:bit has no room for that formatting code beside a whole kiosk.
#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    if let Some(location) = info.location() {
        let console = &mut Console::new(Hardware::start());
        console.print(&["panicked in ", location.file()]);
        writeln!(console, ", line {}", location.line());
    }
    board::halt()
}
