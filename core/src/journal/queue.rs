//! Entries in pages of flash, which are added one by one and erased all together.
//!
//! The layout is that of sequential-storage's queues. That crate stops at a word that fails to read, erases pages that
//! it finds damaged, and can panic. Here reading changes nothing, and damage costs only the entries that it touches.

use core::marker::PhantomData;
use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;

use super::driver::{Driver, ERASED, Failure, WIDEST_WORD};
use super::entry::{Checksum, EntryHeader};

/// A word that a power cut barely touched reads as erased, but may not take a write. The entry then goes further on.
const WRITE_ATTEMPTS: u8 = 4;

/// Takes each sound entry, or `None` for one that is longer than the buffer.
pub(super) type Visitor<'v> = &'v mut dyn FnMut(Option<&mut [u8]>);

/// Positions count bytes from the start of its oldest page.
#[derive(Debug)]
pub(super) struct Queue<F> {
    pages: Range<u32>,
    oldest_page: u32,
    /// The position after the last entry, be it whole or torn.
    end: usize,
    flash: PhantomData<fn() -> F>,
}

impl<F: NorFlash> Queue<F> {
    const WORD: usize = Driver::<F>::WORD;
    const PAGE: usize = F::ERASE_SIZE;
    pub const HEADER: usize = EntryHeader::WIDTH.next_multiple_of(Self::WORD);
    /// A page's first word is written when it is begun, and its last when the next one is.
    pub const PAGE_ROOM: usize = Self::PAGE.saturating_sub(2 * Self::WORD);
    const LAST_WORD: usize = Self::WORD + Self::PAGE_ROOM;

    /// For pages that are known to be erased.
    pub fn empty(pages: Range<u32>) -> Self {
        Self { oldest_page: pages.start, pages, end: 0, flash: PhantomData }
    }

    /// Finds where the queue ends, and visits its entries on the way.
    pub fn open(
        flash: &mut Driver<F>,
        pages: Range<u32>,
        buffer: &mut [u8],
        visit: Visitor<'_>,
    ) -> Result<Self, Failure> {
        let mut queue = Self::empty(pages);
        queue.oldest_page = queue.find_oldest_page(flash)?;
        queue.end = queue.pages.len();
        queue.end = queue.read(flash, buffer, visit)?;
        Ok(queue)
    }

    pub fn start(&self) -> u32 {
        self.pages.start
    }

    pub fn is_empty(&self) -> bool {
        self.end == 0
    }

    /// The bytes that are left for entries and their headers.
    pub fn room(&self) -> usize {
        let pages = (self.pages.len() / Self::PAGE).saturating_sub(self.end / Self::PAGE);
        (pages * Self::PAGE_ROOM).saturating_sub((self.end % Self::PAGE).saturating_sub(Self::WORD))
    }

    /// Visits the entries in order, and returns the position after the last.
    ///
    /// Whatever is not a sound entry is passed over a word at a time. So are erased words, because a torn entry leaves
    /// some, and its header may fail only at a later boot.
    #[inline(never)]
    pub fn read(
        &self,
        flash: &mut Driver<F>,
        buffer: &mut [u8],
        visit: Visitor<'_>,
    ) -> Result<usize, Failure> {
        let mut end = 0;
        for page in (0..self.end).step_by(Self::PAGE) {
            if Self::is_unused(flash, self.address(page))? {
                continue;
            }
            let mut offset = Self::WORD;
            while Self::fits(offset, Self::HEADER) && page + offset < self.end {
                let (address, mut step) = (self.address(page + offset), Self::WORD);
                if let Some(header) = Self::read_header(flash, address)?
                    && Self::fits(offset, Self::size(header))
                {
                    end = end.max(page + offset + Self::size(header));
                    if Self::read_data(flash, address, header, buffer)? {
                        visit(buffer.get_mut(..header.length.into()));
                        step = Self::size(header);
                    }
                }
                offset += step;
            }
        }
        Ok(end)
    }

    /// Writes `entry` into the first run of erased words that holds it.
    #[inline(never)]
    pub fn push(&mut self, flash: &mut Driver<F>, entry: &[u8]) -> Result<(), Failure> {
        let header = EntryHeader::of(entry).ok_or(Failure::Full)?;
        let (size, mut position, mut attempts) = (Self::size(header), self.end, 0);
        while position < self.pages.len() {
            let (page, offset) = (position - position % Self::PAGE, (position % Self::PAGE).max(Self::WORD));
            let address = self.address(page + offset);
            if !Self::fits(offset, size) {
                position = page + Self::PAGE;
            } else if !flash.is_erased(address, size)? {
                position = page + offset + Self::WORD;
            } else {
                self.begin_page(flash, page)?;
                if offset > Self::WORD && Self::is_unused(flash, self.address(page))? {
                    // Its first words take no write, so no reader would look further.
                    position = page + Self::PAGE;
                    continue;
                }
                position = page + offset + size;
                (self.end, attempts) = (position, attempts + 1);
                let written = flash
                    .write(address, &header.to_bytes(), ERASED)
                    .and_then(|()| flash.write(address + Self::HEADER as u32, entry, 0));
                if written.is_ok() || attempts == WRITE_ATTEMPTS {
                    return written;
                }
            }
        }
        Err(Failure::Full)
    }

    /// A marker that takes no write is let be, as entries are found without it.
    fn begin_page(&self, flash: &mut Driver<F>, page: usize) -> Result<(), Failure> {
        for marker in [page.saturating_sub(Self::WORD), page].map(|position| self.address(position)) {
            if flash.is_erased(marker, Self::WORD)? {
                let _ = flash.write(marker, [0; WIDEST_WORD].get(..Self::WORD).unwrap_or_default(), 0);
            }
        }
        Ok(())
    }

    /// The format lets a queue go on from its last page to its first, if that was erased. The last is then closed.
    fn find_oldest_page(&self, flash: &mut Driver<F>) -> Result<u32, Failure> {
        let last = self.pages.end - Self::PAGE as u32;
        if !Self::is_unused(flash, last)? && Self::is_closed(flash, last)? {
            for page in (self.pages.start..last).step_by(Self::PAGE) {
                if !Self::is_closed(flash, page)? {
                    return Ok(page + Self::PAGE as u32);
                }
            }
        }
        Ok(self.pages.start)
    }

    fn is_unused(flash: &mut Driver<F>, page: u32) -> Result<bool, Failure> {
        flash.is_erased(page, Self::WORD + Self::HEADER)
    }

    fn is_closed(flash: &mut Driver<F>, page: u32) -> Result<bool, Failure> {
        Ok(!flash.is_erased(page + Self::LAST_WORD as u32, Self::WORD)?)
    }

    fn read_header(flash: &mut Driver<F>, address: u32) -> Result<Option<EntryHeader>, Failure> {
        let mut header = None;
        flash.read(address, EntryHeader::WIDTH, &mut |piece| {
            header = piece.first_chunk().copied().and_then(EntryHeader::from_bytes);
            true
        })?;
        Ok(header)
    }

    /// Copies as much of an entry as `buffer` holds, and returns whether all of it is sound.
    fn read_data(
        flash: &mut Driver<F>,
        address: u32,
        header: EntryHeader,
        buffer: &mut [u8],
    ) -> Result<bool, Failure> {
        let (mut checksum, mut slots) = (Checksum::new(), buffer.iter_mut());
        let is_readable = flash.read(address + Self::HEADER as u32, header.length.into(), &mut |piece| {
            checksum.update(piece);
            piece.iter().zip(&mut slots).for_each(|(&byte, slot)| *slot = byte);
            true
        })?;
        Ok(is_readable && checksum.finish() == header.checksum)
    }

    fn size(header: EntryHeader) -> usize {
        Self::HEADER + usize::from(header.length).next_multiple_of(Self::WORD)
    }

    fn fits(offset: usize, size: usize) -> bool {
        offset + size <= Self::LAST_WORD
    }

    fn address(&self, position: usize) -> u32 {
        match (position as u32).checked_sub(self.pages.end - self.oldest_page) {
            Some(wrapped) => self.pages.start + wrapped,
            None => self.oldest_page + position as u32,
        }
    }
}
