//! The `EXAM` partition: a header, the bank, and the journal in the pages that follow.

use core::ptr::{with_exposed_provenance, with_exposed_provenance_mut};

use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

use super::{Board, Hardware};

/// The bank's length in four little-endian bytes, and then a provisioning line, padded with spaces.
const HEADER_BYTES: usize = 256;
const WORD: usize = size_of::<u32>();

unsafe extern "C" {
    static _exam_start: u8;
    static _exam_end: u8;
}

/// What was written to the partition before the day.
pub struct Image {
    /// The bank's file.
    pub bank: &'static [u8],
    /// A line from `thetabox provision`, or blanks if that is to come by the serial port.
    pub provisioning: &'static str,
}

impl Image {
    /// The image, if there is one.
    pub fn find() -> Option<Self> {
        let (start, end) = ((&raw const _exam_start).addr(), (&raw const _exam_end).addr());
        // SAFETY: the memory map reserves the partition, and the journal starts after these bytes.
        let bytes = |at, length| unsafe { core::slice::from_raw_parts(with_exposed_provenance(at), length) };
        let (length, line) = bytes(start, HEADER_BYTES).split_first_chunk()?;
        let length = u32::from_le_bytes(*length) as usize;
        (1..=end - start - HEADER_BYTES).contains(&length).then(|| Self {
            bank: bytes(start + HEADER_BYTES, length),
            provisioning: str::from_utf8(line).unwrap_or_default(),
        })
    }

    /// The pages after the bank, up to [`Board::JOURNAL_PAGES`] of them.
    pub fn journal(&self) -> Flash {
        let start = self.bank.as_ptr_range().end.addr().next_multiple_of(Hardware::PAGE_BYTES);
        let left = (&raw const _exam_end).addr().saturating_sub(start);
        Flash { start, length: left.min(Hardware::JOURNAL_PAGES * Hardware::PAGE_BYTES) }
    }
}

/// The journal's pages, behind the embedded-storage traits.
pub struct Flash {
    start: usize,
    length: usize,
}

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        nor_flash::check_read(self, offset, bytes.len())?;
        for (byte, address) in bytes.iter_mut().zip(self.start + offset as usize..) {
            // SAFETY: it is within the journal, as just checked.
            *byte = unsafe { with_exposed_provenance::<u8>(address).read_volatile() };
        }
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.length
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = WORD;
    const ERASE_SIZE: usize = Hardware::PAGE_BYTES;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        nor_flash::check_erase(self, from, to)?;
        for page in from as usize / Self::ERASE_SIZE..to as usize / Self::ERASE_SIZE {
            // SAFETY: it is a page of the journal, as just checked.
            unsafe {
                Hardware::erase_page(with_exposed_provenance_mut(self.start + page * Self::ERASE_SIZE))
            };
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        nor_flash::check_write(self, offset, bytes.len())?;
        let first = with_exposed_provenance_mut::<u32>(self.start + offset as usize);
        for (index, &word) in bytes.as_chunks().0.iter().enumerate() {
            // SAFETY: it is a word of the journal, as just checked.
            unsafe { Hardware::write_word(first.add(index), u32::from_ne_bytes(word)) };
        }
        Ok(())
    }
}
