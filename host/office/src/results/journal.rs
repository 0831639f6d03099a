//! The bytes of a journal's file, and a journal held in memory.

use crc::{CRC_32_ISO_HDLC, Crc};
use thetabox_core::{Error as CoreError, FileKind, Need, Store, format};
use thetabox_stats::model::framed;

use crate::Result;

const KIND: FileKind = FileKind::Journal;

/// Each record follows its length, in two bytes, and a CRC-32 of the length and the record.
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
        let (header, mut rest) = contents.split_at(journal_header(0)?.len().min(contents.len()));
        let bank = u64::from_le_bytes(format::open(KIND, header)?.0);
        let mut records = Vec::new();
        while let Some(([low, high, ..], after)) = rest.split_first_chunk::<PREFIX_LEN>() {
            let record = after.get(..usize::from(u16::from_le_bytes([*low, *high])));
            // A torn or damaged record is stepped over a byte at a time. The numbering shows what it cost.
            let record = record.filter(|record| rest.starts_with(&record_prefix(record)));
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

/// How the journal of the bank with this fingerprint starts.
pub fn journal_header(bank: u64) -> Result<Vec<u8>> {
    Ok(framed(KIND, &bank.to_le_bytes())?)
}

/// What stands before a record.
pub fn record_prefix(record: &[u8]) -> [u8; PREFIX_LEN] {
    static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
    let (length @ [l0, l1], mut crc) = ((record.len() as u16).to_le_bytes(), CRC.digest());
    crc.update(&length);
    crc.update(record);
    let [c0, c1, c2, c3] = crc.finalize().to_le_bytes();
    [l0, l1, c0, c1, c2, c3]
}
