//! The hub's copy of one tablet's journal, in a file like those of `take`.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use thetabox_files::disk::{folder_of, read_file, sync, sync_folder, write_file};
use thetabox_kiosk::link::JournalPart;

use crate::results::{MemoryStore, journal_header, record_prefix};
use crate::{Error, Result};

/// A day of essays takes less.
const LARGEST: usize = 16 << 20;
const MOST_SET_ASIDE: usize = 50;

pub struct JournalCopy {
    path: PathBuf,
    bank: u64,
    /// All of these are on the disk.
    records: Vec<Vec<u8>>,
    /// The bytes that they take there. A write that failed may have left more.
    length: usize,
    /// The latest clock mark. It is not worth a write: without it a sitting loses only the time since its last record.
    clock: Option<Vec<u8>>,
}

impl JournalCopy {
    pub fn open(path: PathBuf, bank: u64) -> Result<Self> {
        let contents = if path.exists() { read_file(&path)? } else { Vec::new() };
        // The tablet sends again whatever cannot be read.
        let records = MemoryStore::parse(&contents).unwrap_or_default().0.records;
        let whole = whole_file(bank, &records)?;
        if !records.is_empty() && whole != contents {
            write_file(&path, &whole)?;
        }
        Ok(Self {
            path,
            bank,
            length: if records.is_empty() { 0 } else { whole.len() },
            records,
            clock: None,
        })
    }

    pub fn store(&self) -> MemoryStore {
        MemoryStore { records: self.records.iter().chain(&self.clock).cloned().collect() }
    }

    /// Stores what is new in `part`. Returns how many of the tablet's records are now known to be on the disk.
    pub fn accept(&mut self, part: &JournalPart) -> Result<usize> {
        // After a gap, the tablet starts again from its first record, so that all are compared.
        let Some(own) = self.records.get(part.from..) else { return Ok(0) };
        let known = own.iter().zip(&part.records).take_while(|(own, sent)| own == sent).count();
        let new = &part.records[known..];
        if !new.is_empty() {
            if known < own.len() {
                self.fork(part.from + known)?;
            }
            self.append(new)?;
        }
        let held = part.from + part.records.len();
        if held == part.total {
            self.clock.clone_from(&part.clock);
        }
        Ok(held)
    }

    /// The tablet was erased, or lost its last records and went on. What it had before is kept under another name.
    fn fork(&mut self, shared: usize) -> Result<()> {
        let mut names =
            (1..=MOST_SET_ASIDE).map(|number| self.path.with_extension(format!("{number}.journal")));
        let aside = names.find(|name| !name.exists()).ok_or_else(|| too_much(&self.path))?;

        write_file(&aside, &whole_file(self.bank, &self.records)?)?;
        let kept = whole_file(self.bank, &self.records[..shared])?;
        write_file(&self.path, &kept)?;
        sync_folder(folder_of(&self.path)).map_err(|cause| Error::io(&self.path, cause))?;
        self.records.truncate(shared);
        (self.length, self.clock) = (kept.len(), None);
        Ok(())
    }

    fn append(&mut self, records: &[Vec<u8>]) -> Result<()> {
        let bytes = if self.length == 0 { whole_file(self.bank, records)? } else { framed(records) };
        if self.length + bytes.len() > LARGEST {
            return Err(too_much(&self.path));
        }
        let write = || {
            let mut file =
                File::options().write(true).create(self.length == 0).truncate(false).open(&self.path)?;
            if fs::metadata(&self.path)?.len() > self.length as u64 {
                file.set_len(self.length as u64)?;
            }
            file.seek(SeekFrom::Start(self.length as u64))?;
            file.write_all(&bytes)?;
            sync(&file)?;
            if self.length == 0 { sync_folder(folder_of(&self.path)) } else { Ok(()) }
        };
        write().map_err(|cause| Error::io(&self.path, cause))?;
        self.length += bytes.len();
        self.records.extend_from_slice(records);
        Ok(())
    }
}

fn whole_file(bank: u64, records: &[Vec<u8>]) -> Result<Vec<u8>> {
    Ok([journal_header(bank)?, framed(records)].concat())
}

fn framed(records: &[Vec<u8>]) -> Vec<u8> {
    records.iter().flat_map(|record| [&record_prefix(record)[..], record].concat()).collect()
}

pub fn too_much(path: &Path) -> Error {
    Error::io(path, io::Error::other("this tablet has sent more than any exam takes"))
}
