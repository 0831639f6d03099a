//! The one state machine behind every kiosk. A front end only stores records and draws screens.

mod budget;
mod entry;
mod interface;
mod live;
mod machine;
mod proctor;
mod sitting;
mod writing;

pub use interface::{Admission, Asking, Command, Entry, Screen, Writing};
pub use machine::Kiosk;
