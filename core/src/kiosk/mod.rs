//! The one state machine behind every kiosk. A front end only stores records and draws screens.

#[cfg(feature = "parts")]
mod answer_sheet;
mod budget;
mod entered;
mod entry;
#[cfg(feature = "parts")]
mod free_form;
mod interface;
mod live;
mod machine;
#[cfg(feature = "parts")]
mod moving;
#[cfg(feature = "parts")]
mod parts;
#[cfg(feature = "parts")]
mod practice;
mod proctor;
mod scratch;
mod sitting;
mod writing;

#[cfg(feature = "parts")]
pub use free_form::{Completion, Listed};
pub use interface::{Admission, Asking, Command, Entry, Screen, Writing};
pub use machine::Kiosk;
#[cfg(feature = "parts")]
pub use moving::WORKSPACE_FOR_MOVES;
#[cfg(feature = "parts")]
pub use parts::ShownParts;
