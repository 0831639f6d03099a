//! The facts of every sitting: encrypted, numbered, and only ever appended to.

mod draft;
#[cfg(feature = "flash")]
mod driver;
#[cfg(feature = "flash")]
mod entry;
mod event;
#[cfg(feature = "flash")]
mod flash;
#[cfg(feature = "parts")]
mod handover;
mod log;
#[cfg(feature = "flash")]
mod queue;
mod result;
mod store;
mod summary;

pub(crate) use draft::Drafts;
pub use draft::Edit;
pub use event::{Event, Fact, Opening};
#[cfg(feature = "flash")]
pub use flash::FlashStore;
#[cfg(feature = "parts")]
pub(crate) use handover::write_handover;
pub(crate) use log::{Cursor, Journal, RECORD_OVERHEAD};
pub(crate) use result::{RESULT_OVERHEAD, write_result};
pub use result::{SealedResult, Transcript};
pub use store::{Need, Store};
pub use summary::Summary;
