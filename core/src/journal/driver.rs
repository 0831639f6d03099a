//! A flash driver as the journal uses it: every write is read back, and a word may fail to read.

use core::ops::Range;

use embedded_storage::nor_flash::{NorFlash, NorFlashError, NorFlashErrorKind};

use crate::Error;

pub(super) const WIDEST_WORD: usize = 32;
pub(super) const ERASED: u8 = 0xFF;

/// Why the flash could not be used. It is one byte where an [`Error`] is many, which keeps the code small.
#[derive(Debug, Clone, Copy)]
pub(super) enum Failure {
    NotAligned,
    OutOfBounds,
    Driver,
    Worn,
    Full,
}

impl Failure {
    fn of(error: impl NorFlashError) -> Self {
        match error.kind() {
            NorFlashErrorKind::NotAligned => Self::NotAligned,
            NorFlashErrorKind::OutOfBounds => Self::OutOfBounds,
            _ => Self::Driver,
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Storage(match failure {
            Failure::NotAligned => "unaligned address",
            Failure::OutOfBounds => "address out of bounds",
            Failure::Driver => "flash driver failed",
            Failure::Worn => "flash is worn out",
            Failure::Full => "flash is full",
        })
    }
}

/// Some drivers move data by DMA, which needs aligned memory.
#[repr(align(4))]
struct Chunk([u8; WIDEST_WORD]);

#[derive(Debug)]
pub(super) struct Driver<F>(pub F);

impl<F: NorFlash> Driver<F> {
    pub const WORD: usize = if F::WRITE_SIZE > F::READ_SIZE { F::WRITE_SIZE } else { F::READ_SIZE };
    const CHUNK: usize = WIDEST_WORD - WIDEST_WORD % Self::WORD;

    /// Whether `length` bytes can all be read, and `accepts` each piece of them in turn.
    ///
    /// Flash with error correction fails to read a torn word. That is damage like any other, and no error.
    #[inline(never)]
    pub fn read(
        &mut self,
        mut address: u32,
        mut length: usize,
        accepts: &mut dyn FnMut(&[u8]) -> bool,
    ) -> Result<bool, Failure> {
        let Chunk(chunk) = &mut Chunk([0; WIDEST_WORD]);
        while length > 0 {
            let wanted = length.min(Self::CHUNK);
            let words = chunk.get_mut(..wanted.next_multiple_of(Self::WORD)).unwrap_or_default();
            // A second try keeps a glitch on a bus from passing for damage.
            match self.0.read(address, words).or_else(|_| self.0.read(address, words)).map_err(Failure::of) {
                Ok(()) if accepts(words.get(..wanted).unwrap_or_default()) => {}
                Ok(()) | Err(Failure::Driver) => return Ok(false),
                Err(failure) => return Err(failure),
            }
            (address, length) = (address + wanted as u32, length - wanted);
        }
        Ok(true)
    }

    pub fn is_erased(&mut self, address: u32, length: usize) -> Result<bool, Failure> {
        self.read(address, length, &mut |piece| piece.iter().all(|&byte| byte == ERASED))
    }

    /// Fills the last word up with `padding`. Worn flash takes a write without complaint, so it is read back.
    #[inline(never)]
    pub fn write(&mut self, address: u32, bytes: &[u8], padding: u8) -> Result<(), Failure> {
        let (words, rest) = bytes.split_at(bytes.len() - bytes.len() % Self::WORD);
        if !words.is_empty() {
            self.0.write(address, words).map_err(Failure::of)?;
        }
        if !rest.is_empty() {
            let Chunk(last) = &mut Chunk([padding; WIDEST_WORD]);
            last.iter_mut().zip(rest).for_each(|(slot, &byte)| *slot = byte);
            let last = last.get(..Self::WORD).unwrap_or_default();
            self.0.write(address + words.len() as u32, last).map_err(Failure::of)?;
        }
        let mut written = bytes.iter();
        let is_kept = self
            .read(address, bytes.len(), &mut |piece| piece.iter().all(|byte| written.next() == Some(byte)))?;
        if is_kept { Ok(()) } else { Err(Failure::Worn) }
    }

    pub fn erase(&mut self, pages: Range<u32>) -> Result<(), Failure> {
        self.0.erase(pages.start, pages.end).map_err(Failure::of)
    }
}
