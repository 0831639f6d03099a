//! The keys of sealed banks. A passphrase is kept nowhere, and a key that it gave only in memory.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use foldhash::HashMap;
use thetabox_core::{Bank, Key};
use thetabox_files::disk::read_file;
use thetabox_office::seal::{Keyholder, RecoveryKey};
use thetabox_office::{Error, Result};

use crate::work::locked;

pub const RECOVERY_KEY: &str = "recovery.key";

#[derive(Debug, thiserror::Error)]
#[error("the bank is locked")]
pub struct Locked;

pub struct Keyring {
    recovery_key: PathBuf,
    /// By the bank's fingerprint.
    keys: Mutex<HashMap<u64, Key>>,
}

impl Keyring {
    pub fn new(office: &Path) -> Self {
        Self { recovery_key: office.join(RECOVERY_KEY), keys: Mutex::default() }
    }

    /// Keeps the key of each of the `banks` that `holder` opens, and says whether there was any.
    pub fn learn(&self, banks: &[PathBuf], holder: &mut dyn Keyholder) -> Result<bool> {
        let mut has_opened = false;
        for path in banks {
            let bytes = read_file(path)?;
            let bank = Bank::open(&bytes)?;
            if let Ok(key) = holder.unlock(&bank, path) {
                has_opened |= bank.is_sealed();
                locked(&self.keys).insert(bank.fingerprint(), key);
            }
        }
        Ok(has_opened)
    }
}

impl Keyholder for &Keyring {
    fn unlock(&mut self, bank: &Bank<'_>, _: &Path) -> Result<Key> {
        let own = Some(&self.recovery_key).filter(|path| !path.is_symlink());
        let recovered = || RecoveryKey::read(own?).and_then(|key| key.unlock(bank)).ok();
        locked(&self.keys)
            .get(&bank.fingerprint())
            .cloned()
            .or_else(recovered)
            .ok_or(Error::FrontEnd(Locked.into()))
    }
}
