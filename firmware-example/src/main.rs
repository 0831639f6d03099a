//! Gives the exam in flash to one examinee after another.

#![no_std]
#![no_main]

use core::convert::Infallible;
use core::panic::PanicInfo;

use thetabox_firmware::board::{self, Hardware, entry};
use thetabox_firmware::console::Console;
use thetabox_firmware::kiosk::{self, Fault};

#[entry]
fn main() -> ! {
    let mut console = Console::new(Hardware::start());
    let Err(fault) = serve(&mut console);
    writeln!(console, "error: {fault}");
    board::halt()
}

fn serve(console: &mut Console<Hardware>) -> Result<Infallible, Fault> {
    let bank = kiosk::open(board::flashed_bank().ok_or(Fault::NoBank)?)?;
    loop {
        kiosk::sit(console, &bank)?;
    }
}

#[panic_handler]
fn panic(_: &PanicInfo<'_>) -> ! {
    writeln!(Console::new(Hardware::start()), "\nerror: the firmware has a bug, and has stopped");
    board::halt()
}
