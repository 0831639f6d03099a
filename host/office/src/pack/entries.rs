//! Builds a bank's lists of byte strings, and its file.

use serde::Serialize;
use thetabox_core::format::{self, BankFile, Entries, Record};
use thetabox_core::{FileKind, Table};
use thetabox_stats::model::OwnedTable;

use crate::Result;

#[derive(Default)]
pub(crate) struct OwnedEntries {
    ends: OwnedTable<u32>,
    bytes: Vec<u8>,
}

impl OwnedEntries {
    pub fn of(entries: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut owned = Self::default();
        entries.into_iter().for_each(|entry| owned.push(entry.as_ref()));
        owned
    }

    /// Appends a [`Secret`](thetabox_core::format::Secret).
    pub fn push_secret(&mut self, name: &str, body: &[u8]) {
        self.bytes.extend(encoded(&name));
        self.push(body);
    }

    pub fn view(&self) -> Entries<'_> {
        Entries { ends: self.ends.view(), bytes: Table::new(&self.bytes) }
    }

    fn push(&mut self, entry: &[u8]) {
        self.bytes.extend_from_slice(entry);
        self.ends.push(self.bytes.len() as u32);
    }
}

/// The bytes of a bank's file.
pub(crate) fn framed(file: &BankFile<'_>, version: u16) -> Result<Vec<u8>> {
    let mut bytes = vec![0; format::written_len(file)];
    format::write_as(FileKind::Bank, version, file, &mut bytes)?;
    Ok(bytes)
}

/// The bytes of a [`Table`].
pub(super) fn table<R: Record>(records: impl Iterator<Item = R>) -> Vec<u8> {
    let mut bytes = Vec::new();
    records.for_each(|record| record.put(&mut bytes));
    bytes
}

pub(crate) fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("plain data always encodes")
}
