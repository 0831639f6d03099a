//! All that the kiosk needs from hardware, and the boards that provide it.

#![expect(unsafe_code, reason = "registers and flash are reached by address")]

#[cfg_attr(feature = "microbit", path = "microbit.rs")]
#[cfg_attr(feature = "mps2-an386", path = "mps2_an386.rs")]
#[cfg_attr(feature = "virt", path = "virt.rs")]
mod chosen;
#[cfg(target_arch = "arm")]
mod cortex;
mod emulator;

pub use chosen::{Hardware, entry};
pub use emulator::halt;

/// A board's serial port, clock and random source.
pub trait Board {
    /// Sends a byte on the serial port.
    fn send(&mut self, byte: u8);

    /// The next byte from the serial port, if one has come.
    fn receive(&mut self) -> Option<u8>;

    /// Saves power until a byte may have come, and for no more than a tenth of a second.
    fn sleep(&mut self);

    /// A count of microseconds, which wraps.
    fn microseconds(&mut self) -> u32;

    /// 128 bits that no other call gives, on this device or another, or `None` if the source has failed.
    fn random(&mut self) -> Option<[u8; 16]>;
}

/// The bank in flash. Its partition holds its length in four little-endian bytes, and then the file.
pub fn flashed_bank() -> Option<&'static [u8]> {
    unsafe extern "C" {
        static _bank_start: u8;
        static _bank_end: u8;
    }
    let (start, end) = ((&raw const _bank_start).addr(), (&raw const _bank_end).addr());
    // SAFETY: the memory map reserves this range of flash, and nothing writes to it while the firmware runs.
    let partition: &[u8] =
        unsafe { core::slice::from_raw_parts(core::ptr::with_exposed_provenance(start), end - start) };
    let (length, rest) = partition.split_first_chunk()?;
    rest.get(..u32::from_le_bytes(*length) as usize)
}

/// A memory-mapped register.
#[derive(Clone, Copy)]
struct Register<T = u32>(*mut T);

impl<T> Register<T> {
    /// # Safety
    ///
    /// A register of this width must be at `address`, and no value in it may make a device write to memory.
    const unsafe fn at(address: usize) -> Self {
        Self(core::ptr::with_exposed_provenance_mut(address))
    }

    fn read(self) -> T {
        // SAFETY: promised to `at`.
        unsafe { self.0.read_volatile() }
    }

    fn write(self, value: T) {
        // SAFETY: promised to `at`.
        unsafe { self.0.write_volatile(value) }
    }
}

/// Declares registers from a datasheet.
macro_rules! registers {
    ($($name:ident: $width:ty = $address:literal;)*) => {$(
        // SAFETY: the address is the datasheet's, and none of these devices has DMA.
        const $name: super::Register<$width> = unsafe { super::Register::at($address) };
    )*};
}
use registers;
