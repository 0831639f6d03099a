//! A copy of the browser's journal, and the changes that the page has yet to store.

use serde::{Deserialize, Serialize};
use thetabox_core::{Error, Need, Store};

use crate::bytes::Bytes;

/// A tablet's journal, in memory.
#[derive(Default, Deserialize)]
pub struct Journal {
    pub(crate) records: Vec<Bytes>,
    pub(crate) clock: Option<Bytes>,
    /// The page stores these in one transaction before it draws anything.
    #[serde(skip)]
    pub(crate) changes: Vec<Change>,
}

#[derive(Serialize)]
#[serde(tag = "kind", content = "bytes", rename_all = "camelCase")]
pub enum Change {
    Append(Bytes),
    Clock(Bytes),
    Erase,
}

impl Store for Journal {
    fn append(&mut self, record: &[u8]) -> Result<(), Error> {
        self.records.push(Bytes(record.into()));
        self.changes.push(Change::Append(Bytes(record.into())));
        Ok(())
    }

    fn save_clock(&mut self, mark: &[u8]) -> Result<(), Error> {
        self.clock = Some(Bytes(mark.into()));
        self.changes.push(Change::Clock(Bytes(mark.into())));
        Ok(())
    }

    fn scan(&mut self, buffer: &mut [u8], visit: &mut dyn FnMut(&mut [u8])) -> Result<(), Error> {
        for Bytes(record) in self.records.iter().chain(&self.clock) {
            if let Some(copy) = buffer.get_mut(..record.len()) {
                copy.copy_from_slice(record);
                visit(copy);
            }
        }
        Ok(())
    }

    /// A browser does not tell its free space, so the page tests for room before each sitting with a trial write.
    fn has_room(&mut self, _: Need) -> Result<bool, Error> {
        Ok(true)
    }

    fn erase(&mut self) -> Result<(), Error> {
        self.records.clear();
        self.clock = None;
        self.changes.push(Change::Erase);
        Ok(())
    }
}
