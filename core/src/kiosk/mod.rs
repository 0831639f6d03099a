//! The one state machine behind every kiosk. A front end only stores records and draws screens.

mod budget;
mod entry;
mod interface;
mod live;
mod machine;
#[cfg(feature = "parts")]
mod parts;
mod proctor;
mod sitting;
mod writing;

pub use interface::{Admission, Asking, Command, Entry, Screen, Writing};
pub use machine::Kiosk;
#[cfg(feature = "parts")]
pub use parts::ShownParts;
