//! The office's way into its banks when a passphrase is forgotten.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use thetabox_core::format::{self, Seal};
use thetabox_core::{Bank, Code, FileKind, Key};
use thetabox_files::disk::{self, read_file};
use thetabox_stats::model::framed;

use super::random;
use crate::error::BankError;
use crate::{Error, Result};

const KIND: FileKind = FileKind::RecoveryKey;
const PREAMBLE: &str = "\
This thetabox recovery key opens every bank that was sealed with it, and their results.
Keep a copy, on paper if you like, and keep it away from the banks and the kiosks.
";

/// Opens every bank that was sealed with it. One serves a whole office.
pub struct RecoveryKey([u8; 32]);

impl RecoveryKey {
    /// The bundled example's key, which protects nothing.
    pub(crate) const EXAMPLE: Self = Self([0; 32]);

    /// A new key, from the system's random source.
    pub fn fresh() -> Result<Self> {
        random().map(Self)
    }

    /// A file in the user's configuration folder. Kept beside a bank, it would be lost on the same USB stick.
    pub fn default_path() -> Option<PathBuf> {
        let variable = std::env::var_os(if cfg!(windows) { "APPDATA" } else { "XDG_CONFIG_HOME" });
        let folder = variable.map(PathBuf::from).filter(|folder| folder.is_absolute());
        Some(folder.or_else(|| Some(std::env::home_dir()?.join(".config")))?.join("thetabox/recovery.key"))
    }

    /// Reads a key's file.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&read_file(path)?).map_err(|error| Error::file(path, error))
    }

    /// Reads the contents of a key's file, whose last line is the key.
    pub fn parse(contents: &[u8]) -> Result<Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(contents);
        let line = text.trim_end().lines().next_back().unwrap_or_default();
        let mut buffer = vec![0; line.len()];
        Ok(Self(format::open(KIND, Code::decode(KIND, line, &mut buffer)?)?.0))
    }

    /// Reads the key at `path`, or makes one there that only its owner can read. Also says whether it is new.
    pub fn read_or_create(path: &Path) -> Result<(Self, bool)> {
        if path.exists() {
            return Ok((Self::read(path)?, false));
        }
        let (key, folder) = (Self::fresh()?, disk::folder_of(path));
        let text = format!("{PREAMBLE}{}\n", Code(framed(KIND, &key.0)?));
        let create = || {
            fs::create_dir_all(folder)?;
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            draft.write_all(text.as_bytes())?;
            disk::sync(draft.as_file())?;
            draft.persist_noclobber(path)?;
            disk::sync_folder(folder)
        };
        match create() {
            Ok(()) => Ok((key, true)),
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Ok((Self::read(path)?, false)),
            Err(cause) => Err(Error::io(path, cause.kind().into())),
        }
    }

    /// The key of a bank that was sealed with this one.
    pub fn unlock(&self, bank: &Bank<'_>) -> Result<Key> {
        let key = bank.seal().map(|seal| Seal::recover(&seal.seed, &self.key())).or_else(|| bank.open_key());

        key.filter(|key| bank.check_key(key).is_ok()).ok_or(BankError::OtherRecoveryKey.into())
    }

    pub(super) fn key(&self) -> Key {
        Key::from_bytes(self.0)
    }
}
