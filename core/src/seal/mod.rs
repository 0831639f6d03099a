//! Keys, and what a sealed bank holds about its own. docs/reference/security.md says what they protect.

mod attachment;
mod key;
#[cfg(feature = "passphrase")]
mod passphrase;
mod record;
#[cfg(any(target_os = "none", test))]
mod serial_aes;

pub(crate) use key::{Cipher, TAG_LEN};
pub use key::{Key, WrappedKey};
#[cfg(feature = "passphrase")]
pub use passphrase::StretchBlock;
pub use record::{Seal, Stretch};
