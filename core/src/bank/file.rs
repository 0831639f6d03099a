//! The body of a bank file, and how its parts are sealed.

use serde::{Deserialize, Serialize};

use super::Entries;
use crate::Key;
use crate::encoding::Table;
use crate::seal::{Seal, TAG_LEN};

/// The body of a bank file.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BankFile<'a> {
    /// One record if the bank is sealed, and none otherwise.
    #[serde(borrow)]
    pub seal: Table<'a, Seal>,
    /// A [`BankLayout`](super::layout::BankLayout) in postcard, and in version 2 its sections. The seal covers both.
    pub layout: &'a [u8],
    /// Each item's [`Question`](super::Question) in postcard, then the host's codebook, then each image, then each
    /// [`WrittenQuestion`](crate::WrittenQuestion), then any presentations; every one a [`Secret`].
    #[serde(borrow)]
    pub secrets: Entries<'a>,
}

/// An entry of [`BankFile::secrets`]: the name in postcard, then the body.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Secret<'a> {
    /// A question's name, which is public; otherwise empty.
    pub name: &'a str,
    /// In a sealed bank, a tag and a ciphertext. Empty for an item with no wording.
    pub body: &'a [u8],
}

impl Secret<'_> {
    /// Encrypts `copy`, which holds the body of this entry of an unsealed bank, and returns the tag to go before it.
    pub fn encrypt(&self, index: usize, key: &Key, copy: &mut [u8]) -> [u8; TAG_LEN] {
        self.in_context(index, |context| key.encrypt(context, copy))
    }

    pub(super) fn in_context<T>(&self, index: usize, cipher: impl FnOnce(&[&[u8]]) -> T) -> T {
        cipher(&[b"secret", &(index as u32).to_le_bytes(), self.name.as_bytes()])
    }
}

impl Seal {
    /// The [`tag`](Self::tag) of a bank with this [`layout`](BankFile::layout).
    pub fn tag_of(layout: &[u8], key: &Key) -> [u8; TAG_LEN] {
        key.tag(&[b"layout", layout])
    }

    /// The key of the bank with this [`seed`](Self::seed).
    pub fn recover(seed: &[u8; 16], recovery_key: &Key) -> Key {
        recovery_key.derive(&[b"bank key", seed])
    }
}
