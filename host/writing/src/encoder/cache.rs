//! Keeps essays' vectors on disk between runs.
//!
//! A file is named by a hash of the encoder and the text, and holds floats and a checksum, but no text. The cache
//! only ever saves time: a file that is damaged, or cannot be read or written, is a vector to be made again.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, fs};

use data_encoding::HEXLOWER;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

/// Changes whenever the same encoder and text would give other values.
const RECIPE: &str = "layer means 1";

pub(super) struct Cache {
    folder: PathBuf,
    fingerprint: String,
}

impl Cache {
    /// The user's cache for one encoder, unless it is turned off.
    pub fn of_user(fingerprint: &str) -> Option<Self> {
        let root = match env::var_os("THETABOX_CACHE").filter(|folder| !folder.is_empty()) {
            Some(setting) if setting == "off" => return None,
            Some(folder) => folder.into(),
            None if cfg!(test) => return None,
            None => dirs::cache_dir()?.join("thetabox"),
        };
        Some(Self { folder: root.join("vectors"), fingerprint: fingerprint.to_owned() })
    }

    pub fn entry(&self, text: &str) -> Entry<'_> {
        let key = Sha256::new().chain_update(RECIPE).chain_update(&self.fingerprint).chain_update(text);
        Entry { cache: self, name: HEXLOWER.encode(&key.finalize()) }
    }
}

/// The place of one text's values.
pub(super) struct Entry<'a> {
    cache: &'a Cache,
    name: String,
}

impl Entry<'_> {
    pub fn read(&self) -> Option<Vec<f32>> {
        let bytes = fs::read(self.cache.folder.join(&self.name)).ok()?;
        let (values, checksum) = bytes.split_last_chunk()?;
        (self.checksum(values) == *checksum)
            .then(|| values.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect())
    }

    pub fn write(&self, values: &[f32]) -> io::Result<()> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.cache.folder)?;
        let mut bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        bytes.extend(self.checksum(&bytes));
        // Only its owner can read a temporary file.
        let mut draft = NamedTempFile::new_in(&self.cache.folder)?;
        draft.write_all(&bytes)?;
        draft.persist(self.cache.folder.join(&self.name))?;
        Ok(())
    }

    fn checksum(&self, values: &[u8]) -> [u8; 32] {
        Sha256::new().chain_update(&self.name).chain_update(values).finalize().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_private_and_serves_only_its_own_encoder_and_text_while_whole() {
        let root = tempfile::tempdir().unwrap();
        let [cache, other] =
            ["a", "b"].map(|name| Cache { folder: root.path().join("new"), fingerprint: name.into() });
        let entry = cache.entry("text");
        entry.write(&[1.5, -2.0]).unwrap();
        assert_eq!(entry.read(), Some(vec![1.5, -2.0]));
        assert_eq!((other.entry("text").read(), cache.entry("text.").read()), (None, None));

        let path = cache.folder.join(&entry.name);
        #[cfg(unix)]
        for path in [&path, &cache.folder] {
            assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(path).unwrap()) & 0o077, 0);
        }
        let whole = fs::read(&path).unwrap();
        for damaged in [&whole[4..], &whole[..8], &[&[1], &whole[1..]].concat()] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(entry.read(), None);
        }
    }
}
