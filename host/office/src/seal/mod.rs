//! Hides a bank's questions and keys, and hands out the ways to open it.
//!
//! ```
//! use thetabox_office::{exam::Exam, pack::pack};
//! use thetabox_office::seal::{RecoveryKey, seal, unlock};
//! use thetabox_office::questions::ItemSheet;
//! use thetabox_core::Stretch;
//! use thetabox_core::{Bank, ItemId};
//!
//! let items = ItemSheet::parse("items.csv", b"item,question,option_a,option_b,key\nq1,2 + 2?,4,5,A")?;
//! let plain = pack(None, Some(&items), &Exam::default(), thetabox_files::Progress::Hidden)?.bytes;
//! let sealed = seal(&plain, "plum tide anchor", &RecoveryKey::fresh()?, Stretch::DEFAULT)?;
//! let bank = Bank::open(&sealed)?;
//! assert_eq!(bank.question(ItemId(0)), None);
//! let key = unlock(&bank, "plum tide anchor")?;
//! assert_eq!(bank.reveal(ItemId(0), &key, &mut [0; 64])?.text, "2 + 2?");
//! # Ok::<(), thetabox_office::Error>(())
//! ```

mod keyholder;
mod random;
mod recovery;

pub use keyholder::{Keyholder, unlock};
use keyholder::{memory, normalised};
pub use random::random;
pub use recovery::RecoveryKey;
use thetabox_core::format::{BankFile, Seal, Secret};
use thetabox_core::{Bank, FileKind, Key, Provision, Stretch, Table, UnlockCode};
use thetabox_stats::model::OwnedTable;

use crate::Result;
use crate::error::BankError;
use crate::pack::{OwnedEntries, framed};

/// Seals the bytes of an unsealed bank.
///
/// The bank's key follows from its contents and the recovery key. So the same bank sealed again, under any
/// passphrase, has the same fingerprint and opens the same results; only the salt is fresh.
pub fn seal(plain: &[u8], passphrase: &str, recovery: &RecoveryKey, stretch: Stretch) -> Result<Vec<u8>> {
    let bank = Bank::open(plain)?;
    let passphrase = normalised(passphrase);
    if bank.is_sealed() {
        return Err(BankError::AlreadySealed.into());
    } else if !bank.has_wording() {
        return Err(thetabox_core::Error::NoWording.into());
    } else if passphrase.trim().is_empty() {
        return Err(BankError::EmptyPassphrase.into());
    }
    let (seed, salt) = (recovery.key().tag(&[b"seed", plain]), random()?);
    let key = Seal::recover(&seed, &recovery.key());
    let stretched = stretch.key(&passphrase, &salt, &mut memory(stretch.kibibytes as usize))?;
    let tag = Seal::tag_of(bank.file().layout, &key);
    let seal = OwnedTable::from_iter([Seal { tag, seed, salt, stretch, key: stretched.wrap(&key) }]);
    rewrite(&bank, seal.view(), |index, secret| {
        let mut body = secret.body.to_vec();
        let tag = secret.encrypt(index, &key, &mut body);
        Ok([&tag[..], &body].concat())
    })
}

/// The bytes of a bank as they were before sealing. Keep them in memory.
pub fn unseal(bank: &Bank<'_>, key: &Key) -> Result<Vec<u8>> {
    bank.check_key(key)?;
    rewrite(bank, Table::default(), |index, secret| {
        Ok(bank.reveal_secret(index, key, &mut vec![0; secret.body.len()])?.to_vec())
    })
}

/// What one board needs, with fresh entropy and a fresh unlock code.
pub fn provision(bank: &Bank<'_>, key: &Key) -> Result<(Provision, UnlockCode)> {
    bank.check_key(key)?;
    let code = UnlockCode::new(random()?);
    Ok((Provision::new(bank, key, random()?, &code), code))
}

fn rewrite(
    bank: &Bank<'_>,
    seal: Table<'_, Seal>,
    body_of: impl Fn(usize, Secret<'_>) -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    let mut secrets = OwnedEntries::default();
    for index in 0..bank.file().secrets.ends.len() {
        let secret = bank.secret(index).ok_or(thetabox_core::Error::Altered { kind: FileKind::Bank })?;
        secrets.push_secret(secret.name, &body_of(index, secret)?);
    }
    framed(&BankFile { seal, layout: bank.file().layout, secrets: secrets.view() }, bank.version())
}
