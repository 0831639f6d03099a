//! A journal in a file, or in memory.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use thetabox_core::{Bank, Error as CoreError, FileKind, Need, Store, format};

use crate::{Error, Result, files};

const KIND: FileKind = FileKind::Journal;
/// Before each record: its length in two bytes, and a CRC-32 of the length and the record.
const PREFIX_LEN: usize = 6;

/// A [`Store`] that lasts only as long as the program, for reading journals and for tests.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MemoryStore {
    /// The records and clock marks, in order.
    pub records: Vec<Vec<u8>>,
}

impl MemoryStore {
    /// Reads the contents of a journal's file. Also returns its bank's fingerprint.
    pub fn parse(contents: &[u8]) -> Result<(Self, u64)> {
        let (header, mut rest) = contents.split_at(header(0)?.len().min(contents.len()));
        let bank = u64::from_le_bytes(format::open(KIND, header)?.0);
        let mut records = Vec::new();
        while let Some(([low, high, ..], after)) = rest.split_first_chunk::<PREFIX_LEN>() {
            let record = after.get(..usize::from(u16::from_le_bytes([*low, *high])));
            // A torn or damaged record is stepped over a byte at a time. The numbering shows what it cost.
            let record = record.filter(|record| rest.starts_with(&prefix(record)));
            records.extend(record.map(<[u8]>::to_vec));
            rest = &rest[record.map_or(1, |record| PREFIX_LEN + record.len())..];
        }
        Ok((Self { records }, bank))
    }
}

impl Store for MemoryStore {
    fn append(&mut self, record: &[u8]) -> Result<(), CoreError> {
        self.records.push(record.to_vec());
        Ok(())
    }

    fn scan(&mut self, buffer: &mut [u8], visit: &mut dyn FnMut(&mut [u8])) -> Result<(), CoreError> {
        for record in &self.records {
            if let Some(copy) = buffer.get_mut(..record.len()) {
                copy.copy_from_slice(record);
                visit(copy);
            }
        }
        Ok(())
    }

    fn has_room(&mut self, _: Need) -> Result<bool, CoreError> {
        Ok(true)
    }

    fn erase(&mut self) -> Result<(), CoreError> {
        self.records.clear();
        Ok(())
    }
}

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
        let folder = files::folder_of(&path);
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
        let (header, mut contents) = (header(bank.fingerprint())?, Vec::new());
        file.read_to_end(&mut contents).map_err(failed)?;
        if let Some(unwritten) = header.strip_prefix(&contents[..]) {
            file.write_all(unwritten).and_then(|()| file.sync_all()).map_err(failed)?;
            [folder, files::folder_of(folder)]
                .into_iter()
                .try_for_each(files::sync_folder)
                .map_err(failed)?;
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
        let written = self.file.write_all(&[&prefix(record), record].concat());
        self.failure = written.and_then(|()| self.file.sync_data()).err();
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

fn header(bank: u64) -> Result<Vec<u8>> {
    files::framed(KIND, &bank.to_le_bytes())
}

fn prefix(record: &[u8]) -> [u8; PREFIX_LEN] {
    let (length @ [l0, l1], mut crc) = ((record.len() as u16).to_le_bytes(), flate2::Crc::new());
    crc.update(&length);
    crc.update(record);
    let [c0, c1, c2, c3] = crc.sum().to_le_bytes();
    [l0, l1, c0, c1, c2, c3]
}
