//! Gives the exam in flash to one examinee after another.

#![no_std]
#![no_main]

use core::panic::PanicInfo;

use thetabox_firmware::board::{self, Hardware, entry};
use thetabox_firmware::boot;
use thetabox_firmware::console::Console;

#[entry]
fn main() -> ! {
    board::stack::paint();
    let mut console = Console::new(Hardware::start());
    let Err(fault) = boot::run(&mut console);
    writeln!(console, "error: {fault}");
    board::halt()
}

#[panic_handler]
fn panic(_: &PanicInfo<'_>) -> ! {
    writeln!(Console::new(Hardware::start()), "\nerror: the firmware has a bug, and has stopped");
    board::halt()
}
