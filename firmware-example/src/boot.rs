//! From power-on to an open kiosk: the bank's checks, provisioning and unlocking.

use core::convert::Infallible;

use embedded_storage::nor_flash::ReadNorFlash;
use thetabox_core::{Bank, Error, FileKind, FlashStore, Key, Provision};

use crate::board::{Board, Flash, Hardware, Image};
use crate::capacity::Kiosk;
use crate::console::{Console, Echo};
use crate::desk::Desk;
use crate::fault::Fault;

/// Opens a bank and checks that this kiosk can give it, before anyone sits down.
#[inline(never)]
pub fn open(bytes: &[u8]) -> Result<Bank<'_>, Error> {
    let bank = Bank::open(bytes)?;
    Kiosk::check(&bank, Hardware::WORKSPACE_BYTES)?;
    bank.check_text_only()?;
    Ok(bank)
}

/// Runs the kiosk until something fails.
#[inline(never)]
pub fn run(console: &mut Console) -> Result<Infallible, Fault> {
    let image = Image::find().ok_or(Fault::NoBank)?;
    // The bank and the kiosk are borrowed where they land, because a move would put a second copy on the stack.
    let bank = open(image.bank);
    let bank = bank.as_ref().map_err(|&error| error)?;
    let flash = image.journal();
    let pages = 0..flash.capacity() as u32;
    let mut store = FlashStore::new(flash, pages).map_err(|error| match error {
        // The range is whole pages, so it can only be too short.
        Error::Parameter(_) => Fault::NoRoom,
        error => error.into(),
    })?;
    let (provision, key) = unlock(console, bank, &mut store, image.provisioning)?;
    let mut workspace = [0; Hardware::WORKSPACE_BYTES];
    let mut kiosk = Kiosk::open(bank, key, store, &mut workspace);
    let kiosk = kiosk.as_mut().map_err(|&mut error| error)?;
    if kiosk.sittings() == 0 && !kiosk.has_room()? {
        return Err(Fault::NoRoom);
    }
    Desk { console, bank, kiosk, provision: &provision }.serve()
}

/// Waits until the board is provisioned and, if the bank is sealed, until the proctor has typed its code.
#[inline(never)]
fn unlock(
    console: &mut Console,
    bank: &Bank<'_>,
    store: &mut FlashStore<Flash>,
    in_image: &str,
) -> Result<(Provision, Key), Error> {
    let provision = loop {
        if let Some(provision) = store.provision()? {
            break provision;
        }
        let offered = provision_for(bank, in_image)
            .or_else(|_| provision_for(bank, &console.ask("Provisioning line: ", Echo::Plain)));
        match offered {
            Ok(provision) => store.install(&provision)?,
            Err(error) => console.refuse(error),
        }
    };
    if let Some(key) = bank.open_key() {
        return Ok((provision, key));
    }
    loop {
        let mut line = console.ask("Unlock code: ", Echo::Masked);
        // A new line replaces the old only together with its own code, so a stranger cannot lock the proctor out.
        let replacement = provision_for(bank, &line).ok();
        if replacement.is_some() {
            line = console.ask("Its unlock code: ", Echo::Masked);
        }
        let provision = replacement.unwrap_or(provision);
        match provision.unlock(bank, &line).and_then(|key| bank.check_key(&key).map(|()| key)) {
            Ok(key) => {
                if replacement.is_some() {
                    store.install(&provision)?;
                }
                return Ok((provision, key));
            }
            Err(error) => console.refuse(error),
        }
    }
}

fn provision_for(bank: &Bank<'_>, line: &str) -> Result<Provision, Error> {
    let provision = Provision::from_code(line)?;
    let is_ours = provision.bank == bank.fingerprint();
    if is_ours { Ok(provision) } else { Err(Error::OtherBank { kind: FileKind::Provision }) }
}
