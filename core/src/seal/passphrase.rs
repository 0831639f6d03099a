//! From a passphrase to a key, by Argon2id.

/// One KiB of the memory that stretching a passphrase fills.
pub use argon2::Block as StretchBlock;
use argon2::{Algorithm, Argon2, Params, Version};

use super::{Key, Stretch};
use crate::Error;

impl Stretch {
    /// Stretches `passphrase`, less any spaces around it, in `memory`, which needs a block for each KiB.
    pub fn key(self, passphrase: &str, salt: &[u8; 16], memory: &mut [StretchBlock]) -> Result<Key, Error> {
        let mut bytes = [0; 32];
        Params::new(self.kibibytes, self.passes.into(), 1, None)
            .map(|cost| Argon2::new(Algorithm::Argon2id, Version::V0x13, cost))
            .and_then(|argon| {
                argon.hash_password_into_with_memory(passphrase.trim().as_bytes(), salt, &mut bytes, memory)
            })
            .map_err(|_| Error::Parameter("the memory for stretching a passphrase"))?;
        Ok(Key::from_bytes(bytes))
    }
}
