//! The core's kiosk as a WebAssembly module, for a page that only draws and stores.
//!
//! The module imports nothing: the page hands it the time, random bytes and the stored journal. To call it, the
//! page writes a JSON request at the address from [`kiosk_request`], calls [`kiosk_call`], and reads
//! [`kiosk_length`] bytes of JSON reply. The bank and its files are too large for JSON, and travel bare.
//! `host/kiosk/page/scripts/engine.js` is the other end.
//!
//! The public modules are what the host shares with the page: both ends of the [link] to a hub, and [QR codes](qr).

#![cfg_attr(target_family = "wasm", expect(unsafe_code, reason = "the attribute that names an export"))]

#[forbid(unsafe_code)]
mod bytes;
#[forbid(unsafe_code)]
mod exam;
#[forbid(unsafe_code)]
pub mod frames;
#[forbid(unsafe_code)]
mod journal;
#[forbid(unsafe_code)]
pub mod link;
#[cfg(not(target_family = "wasm"))]
pub mod page;
#[forbid(unsafe_code)]
pub mod pin;
#[forbid(unsafe_code)]
mod protocol;
#[forbid(unsafe_code)]
pub mod qr;
#[forbid(unsafe_code)]
mod question;
#[forbid(unsafe_code)]
mod refusal;
#[forbid(unsafe_code)]
mod request;
#[forbid(unsafe_code)]
mod views;

use std::cell::RefCell;

pub use exam::TabletKiosk;
pub use journal::Journal;

thread_local! {
    static MESSAGE: RefCell<Vec<u8>> = RefCell::default();
    static TABLET: RefCell<protocol::Tablet> = RefCell::default();
}

/// Makes room for a request of `length` bytes, and returns its address.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn kiosk_request(length: usize) -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| {
        *message = vec![0; length];
        message.as_mut_ptr()
    })
}

/// Carries out the request, and returns the address of the reply.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn kiosk_call() -> *const u8 {
    MESSAGE.with_borrow_mut(|message| {
        *message = TABLET.with_borrow_mut(|tablet| tablet.reply_to(message));
        message.as_ptr()
    })
}

/// The length of the reply.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn kiosk_length() -> usize {
    MESSAGE.with_borrow(Vec::len)
}
