//! Secrets that travel with a bank but are no part of it, such as a roster.

use super::{Key, TAG_LEN};
use crate::{Error, FileKind};

const CONTEXT: &[&[u8]] = &[b"attachment"];

impl Key {
    /// Encrypts `data` in place, and returns the tag that goes in front of it.
    #[doc(hidden)]
    pub fn seal_attachment(&self, data: &mut [u8]) -> [u8; TAG_LEN] {
        self.encrypt(CONTEXT, data)
    }

    /// Verifies a tag and the data after it, and decrypts the data in place.
    #[doc(hidden)]
    pub fn open_attachment<'a>(&self, sealed: &'a mut [u8]) -> Result<&'a [u8], Error> {
        let altered = Error::Altered { kind: FileKind::Bank };
        let (tag, data) = sealed.split_first_chunk_mut().ok_or(altered)?;
        if self.decrypt(CONTEXT, data, tag) { Ok(data) } else { Err(altered) }
    }
}
