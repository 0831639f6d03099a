//! What a port to another board implements.

/// What [`Board::receive`] gives where input was lost. UTF-8 has no such byte.
pub const LOST: u8 = 0xFF;

/// A board's serial port, clock, random source and flash, and what its memory allows.
pub trait Board {
    /// The bytes that flash erases at once.
    const PAGE_BYTES: usize;
    /// The most pages that the journal takes. Looking a sitting up reads them all.
    const JOURNAL_PAGES: usize;
    /// RAM for one record, and one question or result.
    const WORKSPACE_BYTES: usize = 16 * 1024;
    /// The widest network that can score by fold-in, at 20 bytes of stack a unit. 0 leaves out its code.
    const NETWORK_WIDTH: usize = 64;

    /// Sends a byte on the serial port.
    fn send(&mut self, byte: u8);

    /// The next byte from the serial port, if one has come. Bytes must be kept while the kiosk is busy, as an
    /// [`Inbox`](super::Inbox) does, and [`LOST`] must stand for any that were not.
    fn receive(&mut self) -> Option<u8>;

    /// Saves power until a byte may have come, and for no more than a tenth of a second.
    fn sleep(&mut self);

    /// A count of microseconds, which wraps.
    fn microseconds(&mut self) -> u32;

    /// 128 bits that no other call gives, on this device or another, or `None` if the source has failed.
    fn random(&mut self) -> Option<[u8; 16]>;

    /// Sets every bit of a page of flash, and waits until that is done.
    ///
    /// # Safety
    ///
    /// `page` must be the start of a page that nothing borrows.
    unsafe fn erase_page(page: *mut u32);

    /// Programs an erased word of flash, and waits until that is done. The journal reads it back.
    ///
    /// # Safety
    ///
    /// `word` must be a word of flash that nothing borrows.
    unsafe fn write_word(word: *mut u32, value: u32);
}
