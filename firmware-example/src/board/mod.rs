//! All that the kiosk needs from hardware, and the boards that provide it.

#![expect(unsafe_code, reason = "registers and flash are reached by address")]

#[cfg_attr(feature = "microbit", path = "microbit.rs")]
#[cfg_attr(feature = "mps2-an386", path = "mps2_an386.rs")]
#[cfg_attr(feature = "virt", path = "virt.rs")]
mod chosen;
#[cfg(target_arch = "arm")]
mod cortex;
mod emulator;
mod flash;
mod inbox;
mod interface;
mod register;
pub mod stack;

pub use chosen::{Hardware, entry};
pub use emulator::halt;
pub use flash::{Flash, Image};
pub use inbox::Inbox;
pub use interface::{Board, LOST};
use register::registers;
