//! Memory-mapped registers.

/// A memory-mapped register. Its methods are always inlined, so that code in RAM can use them.
#[derive(Clone, Copy)]
pub struct Register<T = u32>(*mut T);

impl<T> Register<T> {
    /// # Safety
    ///
    /// A register of this width must be at `address`, and nothing written to it may change borrowed memory.
    pub const unsafe fn at(address: usize) -> Self {
        Self(core::ptr::with_exposed_provenance_mut(address))
    }

    #[inline(always)]
    pub fn read(self) -> T {
        // SAFETY: promised to `at`.
        unsafe { self.0.read_volatile() }
    }

    #[inline(always)]
    pub fn write(self, value: T) {
        // SAFETY: promised to `at`.
        unsafe { self.0.write_volatile(value) }
    }
}

/// Declares registers from a datasheet.
macro_rules! registers {
    ($($name:ident: $width:ty = $address:literal;)*) => {$(
        // SAFETY: the address is the datasheet's, and none of these devices has DMA.
        const $name: super::register::Register<$width> = unsafe { super::register::Register::at($address) };
    )*};
}
pub(super) use registers;
