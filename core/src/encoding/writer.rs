//! Fills a borrowed buffer.

use serde::Serialize;

/// Counts what did not fit, so that an overflow is found once, at the end, with the size needed.
pub(crate) struct Writer<'b> {
    buffer: &'b mut [u8],
    length: usize,
}

impl<'b> Writer<'b> {
    pub fn new(buffer: &'b mut [u8]) -> Self {
        Self { buffer, length: 0 }
    }

    /// Appends `value` in postcard.
    pub fn encode(&mut self, value: &impl Serialize) {
        // It fails only for sequences of unknown length, and no format has one.
        let _ = postcard::serialize_with_flavor(value, self);
    }

    /// The number of bytes written, including those that did not fit.
    pub fn len(&self) -> usize {
        self.length
    }

    /// What was written, if it all fitted.
    pub fn finish(self) -> Option<&'b mut [u8]> {
        self.buffer.get_mut(..self.length)
    }
}

impl Extend<u8> for Writer<'_> {
    fn extend<I: IntoIterator<Item = u8>>(&mut self, bytes: I) {
        for byte in bytes {
            if let Some(place) = self.buffer.get_mut(self.length) {
                *place = byte;
            }
            self.length = self.length.saturating_add(1);
        }
    }
}

impl postcard::ser_flavors::Flavor for &mut Writer<'_> {
    type Output = ();

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    #[inline(never)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.extend(bytes.iter().copied());
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}
