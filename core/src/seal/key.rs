//! AES-128-SIV (RFC 5297), the one cipher. It takes no nonce, so a device with no randomness cannot misuse it.

use core::fmt;

use aes_siv::KeyInit;
use aes_siv::siv::CmacSiv;
use zeroize::Zeroize;

use crate::Error;
use crate::encoding::record;

pub(crate) const TAG_LEN: usize = 16;

#[cfg(target_os = "none")]
type Aes = super::serial_aes::SerialAes;
#[cfg(not(target_os = "none"))]
type Aes = aes::Aes128;

/// A secret key, wiped when dropped. A bank's key opens its questions, its journals and its results.
///
/// It comes from [`Bank::open_key`](crate::Bank::open_key), [`Provision::unlock`](crate::Provision::unlock) or
/// `Bank::unlock`.
// Every use starts its context with a word for its purpose, so that no tag is valid for another purpose.
#[derive(Clone, Eq)]
#[repr(align(4))] // A board then copies it by words, each time that it sets up the cipher.
pub struct Key([u8; 32]);

record! {
    /// One key, encrypted under another.
    pub struct WrappedKey {
        /// The cipher's tag.
        pub tag: [u8; 16],
        /// The ciphertext.
        pub bytes: [u8; 32],
    }
}

impl Key {
    /// A key of these secret bytes.
    pub const fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// The secret bytes, to send over a channel that keeps them so.
    #[doc(hidden)]
    pub const fn to_bytes(&self) -> [u8; 32] {
        self.0
    }

    /// Authenticates `parts`.
    #[doc(hidden)]
    pub fn tag(&self, parts: &[&[u8]]) -> [u8; TAG_LEN] {
        self.encrypt(parts, &mut [])
    }

    /// A key that depends on this one and on `context`, and tells nothing of either.
    #[doc(hidden)]
    pub fn derive(&self, context: &[&[u8]]) -> Self {
        let mut derived = Self([0; 32]);
        self.encrypt(context, &mut derived.0);
        derived
    }

    /// Encrypts `key` under this one.
    #[doc(hidden)]
    pub fn wrap(&self, key: &Self) -> WrappedKey {
        let mut bytes = key.0;
        WrappedKey { tag: self.encrypt(&[b"key"], &mut bytes), bytes }
    }

    pub(crate) fn unwrapped(&self, wrapped: &WrappedKey) -> Result<Self, Error> {
        let mut key = Self(wrapped.bytes);
        if self.decrypt(&[b"key"], &mut key.0, &wrapped.tag) { Ok(key) } else { Err(Error::WrongSecret) }
    }

    #[inline(never)]
    pub(crate) fn encrypt(&self, context: &[&[u8]], data: &mut [u8]) -> [u8; TAG_LEN] {
        self.cipher().encrypt(context, data)
    }

    /// Whether `data` is authentic. Only then is it decrypted.
    #[must_use]
    #[inline(never)]
    pub(crate) fn decrypt(&self, context: &[&[u8]], data: &mut [u8], tag: &[u8; TAG_LEN]) -> bool {
        self.cipher().decrypt(context, data, tag)
    }

    #[inline(never)]
    pub(crate) fn cipher(&self) -> Cipher {
        Cipher(CmacSiv::new((&self.0).into()))
    }
}

/// A key that is set up for use. It takes eight times the key's RAM, so only a journal keeps one.
pub(crate) struct Cipher(CmacSiv<Aes>);

impl Cipher {
    #[inline(never)]
    pub fn encrypt(&mut self, context: &[&[u8]], data: &mut [u8]) -> [u8; TAG_LEN] {
        // It fails only for a context of over 126 parts.
        self.0.encrypt_inout_detached(context, data.into()).unwrap_or_default().into()
    }

    /// Whether `data` is authentic. Only then is it decrypted.
    #[must_use]
    #[inline(never)]
    pub fn decrypt(&mut self, context: &[&[u8]], data: &mut [u8], tag: &[u8; TAG_LEN]) -> bool {
        self.0.decrypt_inout_detached(context, data.into(), tag.into()).is_ok()
    }
}

impl PartialEq for Key {
    /// Takes the same time wherever two keys differ.
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |differ, (a, b)| core::hint::black_box(differ | (a ^ b))) == 0
    }
}

impl Drop for Key {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Key(secret)")
    }
}

#[cfg(test)]
mod tests {
    use data_encoding::HEXLOWER;

    use super::Key;

    #[test]
    fn the_cipher_is_that_of_rfc_5297_appendix_a1() {
        let key = Key(core::array::from_fn(|at| if at < 16 { 0xFF - at as u8 } else { 0xE0 + at as u8 }));
        let context: [u8; 24] = core::array::from_fn(|at| 0x10 + at as u8);
        let mut data: [u8; 14] = core::array::from_fn(|at| 0x11 * (at as u8 + 1));
        let tag = key.encrypt(&[&context], &mut data);
        assert_eq!(HEXLOWER.encode(&tag), "85632d07c6e8f37f950acd320a2ecc93");
        assert_eq!(HEXLOWER.encode(&data), "40c02b9690c4dc04daef7f6afe5c");
        assert!(!key.decrypt(&[b"another context"], &mut data, &tag));
        assert!(key.decrypt(&[&context], &mut data, &tag) && data[13] == 0xEE);
    }
}
