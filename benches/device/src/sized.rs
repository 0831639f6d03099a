//! What the programs that are built only to be sized share. None has text, a journal or a result code.

#![allow(dead_code, reason = "each program uses a part")]

use core::hint::black_box;

use thetabox_core::{Bank, Error, SittingId, Step};
use thetabox_firmware::board;
use thetabox_firmware::capacity::Session;

/// A bank that the compiler knows nothing of, so every model and rule is linked, but no code to open it.
pub fn unseen_bank() -> Result<&'static Bank<'static>, Error> {
    black_box(Err(Error::NoNetwork))
}

/// Sits an exam, with an EAP estimate after every answer, and hands it to `end`.
pub fn sit<T>(bank: &Bank<'_>, end: impl FnOnce(&mut Session<'_>) -> T) -> Result<T, Error> {
    let mut session = Session::start(bank, black_box(SittingId([0; 16])))?;
    while let Step::Ask(_) = black_box(session.step()) {
        session.mark(black_box(0))?;
        black_box(session.estimate());
    }
    Ok(end(&mut session))
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    board::halt()
}
