//! No answer is lost: the kiosk's state machine, its journal on flash, and `take`'s on disk.

mod ecc_flash;
mod entries;
pub mod fixtures;
mod flash;
mod flash_layout;
pub mod mock_flash;
mod power_cuts;
mod proctor;
mod terminal;
mod unreadable;
