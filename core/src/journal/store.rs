//! What a device provides to keep a journal.

use crate::Error;

/// Where a [`Kiosk`](crate::Kiosk) keeps its records, which are opaque. One store serves one bank.
///
/// A store fails with [`Error::Storage`] and a few words on the cause.
/// It need not notice damage: records are authenticated and numbered.
pub trait Store {
    /// Adds a record after the others. Once this returns, no power cut can lose it.
    fn append(&mut self, record: &[u8]) -> Result<(), Error>;

    /// Keeps the elapsed time, every ten seconds. Only the latest mark matters, so it may replace the one before.
    fn save_clock(&mut self, mark: &[u8]) -> Result<(), Error> {
        self.append(mark)
    }

    /// Visits a copy in `buffer` of each record that fits it, in order; then of the latest mark, if it is kept apart.
    fn scan(&mut self, buffer: &mut [u8], visit: &mut dyn FnMut(&mut [u8])) -> Result<(), Error>;

    /// Whether these records can still be appended.
    fn has_room(&mut self, need: Need) -> Result<bool, Error>;

    /// Removes every record and mark, or after a power cut none.
    fn erase(&mut self) -> Result<(), Error>;
}

/// The most that is still to be appended to a [`Store`], clock marks aside.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Need {
    /// The number of records.
    pub records: usize,
    /// Their total length.
    pub bytes: usize,
    /// The length of the longest.
    pub largest: usize,
}

impl<S: Store + ?Sized> Store for &mut S {
    fn append(&mut self, record: &[u8]) -> Result<(), Error> {
        S::append(self, record)
    }

    fn save_clock(&mut self, mark: &[u8]) -> Result<(), Error> {
        S::save_clock(self, mark)
    }

    fn scan(&mut self, buffer: &mut [u8], visit: &mut dyn FnMut(&mut [u8])) -> Result<(), Error> {
        S::scan(self, buffer, visit)
    }

    fn has_room(&mut self, need: Need) -> Result<bool, Error> {
        S::has_room(self, need)
    }

    fn erase(&mut self) -> Result<(), Error> {
        S::erase(self)
    }
}
