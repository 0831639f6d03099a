//! The cost of all that lies between an answer and the next question, on a sealed bank with its journal in flash.

#![no_std]
#![no_main]

mod bench;
mod examinee;

use bench::{Bench, counted};
use embedded_storage::nor_flash::ReadNorFlash;
use thetabox_core::{Admission, Bank, Command, Error, FlashStore, Provision, Screen};
use thetabox_firmware::board::{Board, Hardware, Image, entry};
use thetabox_firmware::boot;
use thetabox_firmware::capacity::Kiosk;
use thetabox_firmware::fault::Fault;

/// benches/src/device.rs provisions the board with the code of fifteen zero bytes.
const UNLOCK_CODE: &str = "0000-0000-0000-0000-0000-0000";

#[entry]
fn main() -> ! {
    let bench = &mut Bench::new(Hardware::start());
    if let Err(fault) = open_and_measure(bench) {
        writeln!(bench, "{fault}");
    }
    semihosting::process::exit(0)
}

fn open_and_measure(bench: &mut Bench) -> Result<(), Fault> {
    let image = Image::find().ok_or(Fault::NoBank)?;
    let bank = boot::open(image.bank);
    let bank = bank.as_ref().map_err(|&error| error)?;
    let provision = Provision::from_code(image.provisioning)?;
    let mut store = FlashStore::new(image.journal(), 0..image.journal().capacity() as u32)?;
    store.install(&provision)?;
    let mut workspace = [0; Hardware::WORKSPACE_BYTES];
    let mut kiosk = Kiosk::open(bank, provision.unlock(bank, UNLOCK_CODE)?, store, &mut workspace);
    Ok(measure(bench, bank, kiosk.as_mut().map_err(|&mut error| error)?)?)
}

#[inline(never)]
fn measure(bench: &mut Bench, bank: &Bank<'_>, kiosk: &mut Kiosk<'_>) -> Result<(), Error> {
    let (mut steps, mut apply_total, mut screen_total, mut worst, mut worst_last) = (0, 0, 0, 0, 0);
    for (theta, number) in examinee::ABILITIES.into_iter().zip(1..) {
        if !kiosk.has_room()? {
            erase(kiosk)?;
        }
        let admission = Admission { examinee: "007", entropy: &[number; 16], ..Admission::default() };
        kiosk.apply(0, Command::Start(admission))?;
        while let Some(place) = choice(bank, kiosk, theta) {
            let (applied, apply) = counted(bench, || kiosk.apply(0, Command::Choose(place)));
            applied?;
            let (goes_on, screen) = counted(bench, || matches!(kiosk.screen(), Ok(Screen::Question(_))));
            if goes_on {
                (steps, apply_total, screen_total) = (steps + 1, apply_total + apply, screen_total + screen);
                worst = worst.max(apply + screen);
            } else {
                worst_last = worst_last.max(apply + screen);
            }
        }
    }
    writeln!(bench, "steps={steps}\napply={}\nscreen={}", apply_total / steps, screen_total / steps);
    writeln!(bench, "worst={worst}\nlast={worst_last}");
    Ok(())
}

/// The place of the option that this examinee picks, if a question is shown. The bank's right options start with `a`.
fn choice(bank: &Bank<'_>, kiosk: &mut Kiosk<'_>, theta: f32) -> Option<u8> {
    let Screen::Question(asking) = kiosk.screen().ok()? else { return None };
    let is_right = examinee::score(bank, theta, asking.item) == 1;
    asking.options.iter().position(|option| option.starts_with('a') == is_right).map(|place| place as u8)
}

fn erase(kiosk: &mut Kiosk<'_>) -> Result<(), Error> {
    for sitting in 1..=kiosk.sittings() {
        let revision = kiosk.summary(sitting)?.revision;
        kiosk.apply(0, Command::ConfirmExport { sitting, revision })?;
    }
    kiosk.apply(0, Command::Erase)
}
