//! From a passphrase to a key, by Argon2id.

/// One KiB of the memory that stretching a passphrase fills.
pub use argon2::Block as StretchBlock;
use argon2::{Algorithm, Argon2, Params, Version};

use super::{Key, Stretch};
use crate::{Bank, Error};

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

impl Bank<'_> {
    /// The number of blocks that [`unlock`](Self::unlock) needs.
    pub fn stretch_blocks(&self) -> usize {
        self.seal().map_or(0, |seal| seal.stretch.kibibytes as usize)
    }

    /// The bank's key. `passphrase` is in Unicode's form NFKC, so that every keyboard can type it.
    pub fn unlock(&self, passphrase: &str, memory: &mut [StretchBlock]) -> Result<Key, Error> {
        let Some(seal) = self.seal() else { return self.open_key().ok_or(Error::Sealed) };
        let key = seal.stretch.key(passphrase, &seal.salt, memory)?.unwrapped(&seal.key)?;
        self.check_key(&key).map(|()| key)
    }
}
