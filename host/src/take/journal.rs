//! A journal in a file.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use thetabox_core::{Bank, Error as CoreError, Need, Store};
use thetabox_files::disk;
use thetabox_office::results::{MemoryStore, journal_header, record_prefix};

use super::Error;
use super::error::Result;

/// One examinee's journal on disk, locked against every other process for as long as it is open.
#[derive(Debug)]
pub(super) struct FileStore {
    path: PathBuf,
    file: File,
    read: MemoryStore,
    failure: Option<io::Error>,
}

impl FileStore {
    /// The file for `examinee` in `folder`. The name is safe on any system, whatever the id holds.
    pub fn path(folder: &Path, bank: &Bank<'_>, examinee: &str) -> PathBuf {
        let escaped = examinee.trim().bytes().map(|byte| match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'-' => char::from(byte).to_string(),
            _ => format!("_{byte:02x}"),
        });
        folder.join(format!("{:016x}-{}.journal", bank.fingerprint(), escaped.collect::<String>()))
    }

    pub fn open(path: PathBuf, bank: &Bank<'_>) -> Result<Self> {
        let folder = disk::folder_of(&path);
        let failed =
            |cause| Error::file(&path, format!("{cause}; name a folder that can be written with --journal"));
        fs::create_dir_all(folder).map_err(failed)?;
        let mut file = File::options().read(true).append(true).create(true).open(&path).map_err(failed)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => {
                Error::file(&path, "this examinee is already sitting the exam in another terminal")
            }
            TryLockError::Error(cause) => failed(cause),
        })?;
        let (header, mut contents) = (journal_header(bank.fingerprint())?, Vec::new());
        file.read_to_end(&mut contents).map_err(failed)?;
        if let Some(unwritten) = header.strip_prefix(&contents[..]) {
            file.write_all(unwritten).and_then(|()| disk::sync(&file)).map_err(failed)?;
            [folder, disk::folder_of(folder)].into_iter().try_for_each(disk::sync_folder).map_err(failed)?;
            contents = header;
        }
        let (read, _) = MemoryStore::parse(&contents).map_err(|error| Error::file(&path, error))?;
        Ok(Self { path, file, read, failure: None })
    }

    /// Moves the journal, still locked, to a name that no other has.
    pub fn rename(&mut self, path: PathBuf) -> Result<()> {
        fs::rename(&self.path, &path).map_err(|cause| Error::io(&path, cause))?;
        self.path = path;
        Ok(())
    }

    /// The system's own words for a kiosk's [`CoreError::Storage`].
    pub fn explain(&mut self, error: CoreError) -> Error {
        let advice = "the answers so far are safe, and the same command resumes the exam";
        self.failure
            .take()
            .map_or(error.into(), |cause| Error::file(&self.path, format!("{cause}; {advice}")))
    }
}

impl Drop for FileStore {
    /// Closing would leave the lock with any process that another thread has just forked.
    fn drop(&mut self) {
        self.file.unlock().ok();
    }
}

impl Store for FileStore {
    fn append(&mut self, record: &[u8]) -> Result<(), CoreError> {
        let written = self.file.write_all(&[&record_prefix(record), record].concat());
        self.failure = written.and_then(|()| disk::sync(&self.file)).err();
        if self.failure.is_some() {
            Err(CoreError::Storage("the disk refused a write"))
        } else {
            self.read.append(record)
        }
    }

    fn scan(&mut self, buffer: &mut [u8], visit: &mut dyn FnMut(&mut [u8])) -> Result<(), CoreError> {
        self.read.scan(buffer, visit)
    }

    /// A sitting takes a few KiB. If the disk fills even so, the exam stops and can be resumed.
    fn has_room(&mut self, _: Need) -> Result<bool, CoreError> {
        Ok(true)
    }

    /// Journals on disk are the user's to delete.
    fn erase(&mut self) -> Result<(), CoreError> {
        Err(CoreError::Storage("a journal on disk is never erased"))
    }
}
