//! How a job comes by a sealed bank's key.

use std::path::Path;

use thetabox_core::{Bank, Key, StretchBlock};
use unicode_normalization::UnicodeNormalization;

use super::RecoveryKey;
use crate::{Error, Result};

/// A bank's key. An unsealed bank takes any passphrase.
pub fn unlock(bank: &Bank<'_>, passphrase: &str) -> Result<Key> {
    Ok(bank.unlock(&normalised(passphrase), &mut memory(bank.stretch_blocks()))?)
}

/// A tablet's keyboard and the office's may spell the same passphrase in different code points.
pub(super) fn normalised(passphrase: &str) -> String {
    passphrase.nfkc().collect()
}

pub(super) fn memory(blocks: usize) -> Vec<StretchBlock> {
    vec![StretchBlock::default(); blocks]
}

/// Someone who can open sealed banks: a passphrase, a [`RecoveryKey`], or a front end that asks a person.
pub trait Keyholder {
    /// The key of the sealed bank in the file at `path`.
    fn unlock(&mut self, bank: &Bank<'_>, path: &Path) -> Result<Key>;

    /// The key of any bank. Nobody is asked for that of an unsealed one.
    fn key(&mut self, bank: &Bank<'_>, path: &Path) -> Result<Key> {
        bank.open_key()
            .map_or_else(|| self.unlock(bank, path), Ok)
            .map_err(|cause| Error::in_file(path, cause))
    }
}

impl Keyholder for &str {
    fn unlock(&mut self, bank: &Bank<'_>, _: &Path) -> Result<Key> {
        unlock(bank, self)
    }
}

impl Keyholder for &RecoveryKey {
    fn unlock(&mut self, bank: &Bank<'_>, _: &Path) -> Result<Key> {
        RecoveryKey::unlock(self, bank)
    }
}
