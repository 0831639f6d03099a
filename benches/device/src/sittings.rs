//! A thousand seeded sittings, for the tests to replay on the host.
//!
//! Each is a line: `item:score` for every answer, and then the bits of θ and of its standard error.

#![no_std]
#![no_main]

#[expect(dead_code, reason = "nothing is counted here")]
mod bench;
mod examinee;

use thetabox_core::{SittingId, Step};
use thetabox_firmware::board::{Hardware, Image, entry};
use thetabox_firmware::boot;
use thetabox_firmware::capacity::Session;
use thetabox_firmware::console::Console;

#[entry]
fn main() -> ! {
    let mut console = Console::new(Hardware::start());
    let bank = boot::open(Image::find().unwrap().bank).unwrap();
    for seed in 0..1000_u16 {
        let theta = f32::from(seed) * 0.006 - 3.0;
        let mut session = Session::start(&bank, SittingId(u128::from(seed).to_le_bytes())).unwrap();
        while let Step::Ask(item) = session.step() {
            let score = examinee::score(&bank, theta, item);
            session.mark(score).unwrap();
            write!(console, "{}:{score} ", item.0);
        }
        let estimate = session.outcome().unwrap().estimate;
        writeln!(console, "{} {}", estimate.theta.to_bits(), estimate.se.to_bits());
    }
    semihosting::process::exit(0)
}
