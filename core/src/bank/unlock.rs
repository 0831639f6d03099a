//! A bank's key from its passphrase.

use super::Bank;
use crate::{Error, Key, StretchBlock};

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
