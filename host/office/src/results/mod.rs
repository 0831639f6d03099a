//! What a kiosk leaves behind: result codes, and journals.

mod codes;
mod form;
mod journal;

pub(crate) use codes::{PROVISION_START, RECOVERY_KEY_START, codes_in, with_frames_joined};
pub use codes::{find_result, read_result};
pub use form::form_of;
pub use journal::{MemoryStore, journal_header, record_prefix};
