//! A digest of a workbook's cells, which shows later whether a person has changed one.

use std::fmt;

use crc::{CRC_64_XZ, Crc};

static CRC: Crc<u64> = Crc::<u64>::new(&CRC_64_XZ);

/// Sorting the rows leaves it as it is, and so does a spreadsheet's handling of spaces and line ends.
#[derive(Default)]
pub(crate) struct CellDigest {
    /// For each row, the sum of its cells' hashes.
    sums: Vec<u64>,
}

impl CellDigest {
    /// The custom document property that holds it. Spreadsheets keep those when they save.
    pub const PROPERTY: &str = "thetabox cells";

    pub fn add_text(&mut self, row: usize, column: u16, text: &str) {
        text.split_whitespace().for_each(|word| self.add(row, column, word.as_bytes()));
    }

    pub fn add_number(&mut self, row: usize, column: u16, number: f64) {
        // Adding 0 turns −0 into 0, as a spreadsheet does.
        self.add(row, column, &(number + 0.0).to_le_bytes());
    }

    fn add(&mut self, row: usize, column: u16, bytes: &[u8]) {
        let mut digest = CRC.digest();
        digest.update(&column.to_le_bytes());
        digest.update(bytes);
        self.sums.resize(self.sums.len().max(row + 1), 0);
        self.sums[row] = self.sums[row].wrapping_add(digest.finalize());
    }
}

impl fmt::Display for CellDigest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.sums.iter().filter(|&&sum| sum != 0).map(|sum| CRC.checksum(&sum.to_le_bytes()));
        write!(formatter, "x{:016x}", rows.fold(0, u64::wrapping_add))
    }
}
