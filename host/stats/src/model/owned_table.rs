//! The owning counterpart of the core's [`Table`].

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use thetabox_core::Table;
use thetabox_core::format::Record;

/// Fixed-width records, already encoded, so that the core can borrow them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct OwnedTable<T> {
    bytes: Vec<u8>,
    record: PhantomData<T>,
}

impl<T: Record> OwnedTable<T> {
    /// Adds a record at the end.
    pub fn push(&mut self, record: T) {
        record.put(&mut self.bytes);
    }

    /// The records as the core takes them.
    #[inline]
    pub fn view(&self) -> Table<'_, T> {
        Table::new(&self.bytes)
    }
}

impl<T: Record> FromIterator<T> for OwnedTable<T> {
    fn from_iter<I: IntoIterator<Item = T>>(records: I) -> Self {
        let mut table = Self { bytes: Vec::new(), record: PhantomData };
        records.into_iter().for_each(|record| table.push(record));
        table
    }
}
